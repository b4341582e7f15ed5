"""Solves a small integer program by trying every point of a box.

It is a second opinion on the simplex and on branch and bound, so it shares no code with them or
with the checkers, and works in Python's own integers.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from math import ceil, floor, lcm, prod
from operator import mul
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.problem import Problem
from referee.verdict import Reason, Undecided

MOST_POINTS: Final = 1_000_000
# Rows can tighten each other's bounds for ever, one unit at a time.
_MOST_ROUNDS: Final = 20

Box = list[range]
BoxRule = Callable[[Problem], Box]


class Refusal(Undecided):
    """The problem cannot be enumerated."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"enumeration refuses: {cause}", Reason.UNSUPPORTED)


class _Inequality(NamedTuple):
    """`coefficients . x <= limit`."""

    coefficients: list[int]
    limit: int


def derive_box(problem: Problem) -> Box:
    """A range for each column that holds every feasible point. Raises `Refusal`."""
    if extensions := problem.extensions():
        raise Refusal(f"the problem has {' and '.join(extensions)}")
    for column in problem.columns:
        if not column.integer:
            raise Refusal(f"column {column.name} is not an integer")
    lower = [None if c.lower is None else ceil(_fraction(c.lower)) for c in problem.columns]
    upper = [None if c.upper is None else floor(_fraction(c.upper)) for c in problem.columns]
    inequalities = _inequalities(problem)
    for _ in range(_MOST_ROUNDS):
        if not sum(_tighten(inequality, lower, upper) for inequality in inequalities):
            break
    sides = list(zip(lower, upper, strict=True))
    if any(low is not None and high is not None and low > high for low, high in sides):
        return [range(0)] * len(sides)
    box = []
    for column, (low, high) in zip(problem.columns, sides, strict=True):
        if low is None or high is None:
            side = "lower" if low is None else "upper"
            raise Refusal(f"no {side} bound on {column.name} follows from the constraints")
        box.append(range(low, high + 1))
    if prod(side.stop - side.start for side in box) > MOST_POINTS:
        raise Refusal(f"the box holds more than {MOST_POINTS:,} points")
    return box


def best_point(problem: Problem, box: Box) -> tuple[int, ...] | None:
    """The best feasible point of the box, or None if it has none."""
    sign = 1 if problem.maximize else -1
    gains = _whole(sign * _fraction(column.cost) for column in problem.columns)
    inequalities = _inequalities(problem)
    best, best_gain = None, 0
    for point in product(*box):
        gain = sum(map(mul, gains, point))
        if best is not None and gain <= best_gain:
            continue
        for coefficients, limit in inequalities:
            if sum(map(mul, coefficients, point)) > limit:
                break
        else:
            best, best_gain = point, gain
    return best


def _inequalities(problem: Problem) -> list[_Inequality]:
    inequalities = []
    for row in problem.rows:
        dense = [row.terms.get(j, mpq(0)) for j in range(len(problem.columns))]
        for sign, side in ((1, row.upper), (-1, row.lower)):
            if side is not None:
                *coefficients, limit = _whole(sign * _fraction(v) for v in (*dense, side))
                inequalities.append(_Inequality(coefficients, limit))
    return inequalities


def _tighten(inequality: _Inequality, lower: list[int | None], upper: list[int | None]) -> bool:
    """Bound each column by the room that the others leave it at their least."""
    least: dict[int, int | None] = {}
    for j, coefficient in enumerate(inequality.coefficients):
        if coefficient:
            bound = lower[j] if coefficient > 0 else upper[j]
            least[j] = None if bound is None else coefficient * bound
    changed = False
    for j in least:
        others = [value for k, value in least.items() if k != j and value is not None]
        if len(others) < len(least) - 1:
            continue
        coefficient, room = inequality.coefficients[j], inequality.limit - sum(others)
        low, high = lower[j], upper[j]
        if coefficient > 0 and (high is None or room // coefficient < high):
            upper[j], changed = room // coefficient, True
        if coefficient < 0 and (low is None or -(room // -coefficient) > low):
            lower[j], changed = -(room // -coefficient), True
    return changed


def _whole(values: Iterable[Fraction]) -> list[int]:
    """The values times their common denominator."""
    listed = list(values)
    denominator = lcm(*(value.denominator for value in listed))
    return [int(value * denominator) for value in listed]


def _fraction(value: mpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
