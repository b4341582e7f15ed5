"""A problem being drawn at random around a planted point."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Final

from gmpy2 import mpq

from referee.linear.problem import Column, Problem, Row

Coefficient = Callable[[Random], int]
_NEARBY: Final = 12


def small(random: Random) -> int:
    return random.choice((-1, 1)) * random.randint(1, 9)


class Sketch:
    """Without `integers`, every column is continuous, whatever is asked."""

    def __init__(self, random: Random, integers: bool) -> None:
        self.random = random
        self.problem = Problem(maximize=random.random() < 0.3)
        self.point: list[int] = []
        self._integers = integers

    def add_column(
        self, lower: int | None, upper: int | None, integer: bool = True, cost: int | None = None
    ) -> int:
        """Its planted value lies within its bounds, and is small."""
        low = -_NEARBY if lower is None else max(lower, -_NEARBY)
        high = low + 2 * _NEARBY if upper is None else min(upper, low + 2 * _NEARBY)
        self.point.append(self.random.randint(low, high))
        column = Column(
            f"x{len(self.problem.columns)}",
            _side(lower),
            _side(upper),
            mpq(self.random.randint(-9, 9) if cost is None else cost),
            integer and self._integers,
        )
        return self.problem.add_column(column)

    def add_switch(self) -> int:
        """A binary column, even where the others are continuous."""
        column = self.add_column(0, 1)
        self.problem.columns[column].integer = True
        return column

    def terms(self, coefficient: Coefficient = small, most: int = 12) -> dict[int, int]:
        size = min(most, len(self.point))
        count = self.random.randint(1 if self.random.random() < 0.15 else min(2, size), size)
        chosen = sorted(self.random.sample(range(len(self.point)), count))
        return {j: coefficient(self.random) for j in chosen}

    def activity(self, terms: Mapping[int, int]) -> int:
        return sum(value * self.point[j] for j, value in terms.items())

    def add_row(self, terms: Mapping[int, int], lower: int | None, upper: int | None) -> None:
        exact = {j: mpq(value) for j, value in terms.items()}
        name = f"r{len(self.problem.rows)}"
        self.problem.rows.append(Row(name, exact, _side(lower), _side(upper)))

    def add_around(
        self, terms: Mapping[int, int], equalities: float = 0.1, slack: tuple[int, int] = (-1, 6)
    ) -> None:
        """A row that the planted point meets with some slack. With less than none, it misses."""
        activity, room = self.activity(terms), self.random.randint(*slack)
        if self.random.random() < equalities:
            self.add_row(terms, activity, activity)
        elif self.random.random() < 0.5:
            self.add_row(terms, None, activity + room)
        else:
            self.add_row(terms, activity - room, None)


def _side(value: int | None) -> mpq | None:
    return None if value is None else mpq(value)
