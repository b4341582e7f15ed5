"""A dispute with enumeration: each side's point, put into the problem line by line."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple, Self

from gmpy2 import mpq

from referee.linear.answer import Status
from referee.linear.numbers import exact_text
from referee.linear.point import activity, objective_value
from referee.linear.problem import ZERO, Problem, Terms
from referee.verdict import Claim


class Line(NamedTuple):
    kind: str
    """"objective", "row", "bound" or "integrality"."""
    name: str
    arithmetic: str
    value: mpq
    demand: str
    holds: bool

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "value": exact_text(self.value)}

    def __str__(self) -> str:
        text = f"{self.kind} {self.name}: {self.arithmetic} = {exact_text(self.value)}"
        if not self.demand:
            return text
        return f"{text}, must be {self.demand}: {'holds' if self.holds else 'FAILS'}"


class Direction(StrEnum):
    """How the solver's answer differs from the oracle's."""

    UNDERSTATED = "understated"
    OVERSTATED = "overstated"
    OTHER_STATUS = "other-status"
    OTHER_POINT = "other-point"


class Position(NamedTuple):
    """What one side says, with its point substituted."""

    side: str
    status: Status
    point: dict[str, mpq] | None
    value: mpq | None
    lines: list[Line]

    @classmethod
    def of(cls, side: str, problem: Problem, status: Status, point: list[mpq] | None) -> Self:
        if point is None:
            return cls(side, status, None, None, [])
        named = {column.name: x for column, x in zip(problem.columns, point, strict=True)}
        return cls(
            side, status, named, objective_value(problem, point), _substitute(problem, point)
        )

    def describe(self) -> Iterator[str]:
        says = f"the {self.side} says {self.status}"
        if self.point is None:
            yield says
            return
        yield f"{says}, at " + ", ".join(f"{n} = {exact_text(x)}" for n, x in self.point.items())
        yield from (f"  {line}" for line in self.lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "value": None if self.value is None else exact_text(self.value),
            "point": self.point and {name: exact_text(x) for name, x in self.point.items()},
            "feasible": self.point is not None and all(line.holds for line in self.lines),
            "lines": [line.to_json() for line in self.lines],
        }


class Settlement(NamedTuple):
    solver: Position
    oracle: Position
    direction: Direction
    convictions: dict[str, Claim]
    """The refuted claim of each side that has one."""

    @property
    def summary(self) -> str:
        convictions = [f"the {s} is convicted: {c.summary}" for s, c in self.convictions.items()]
        return "; ".join(convictions) or (
            f"the solver says {self.solver.status} and the oracle {self.oracle.status},"
            " and neither is refuted"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "agreed": False,
            "direction": self.direction,
            "convicted": list(self.convictions),
            "summary": self.summary,
            "sides": {position.side: position.to_json() for position in (self.solver, self.oracle)},
        }

    def __str__(self) -> str:
        return "\n".join([self.summary, "", *self.solver.describe(), *self.oracle.describe()])


def _substitute(problem: Problem, point: list[mpq]) -> list[Line]:
    """The objective, every row, and each bound or integrality that the point breaks."""
    costs = {j: column.cost for j, column in enumerate(problem.columns)}
    arithmetic = _arithmetic(costs, point, problem.constant)
    value = objective_value(problem, point)
    lines = [Line("objective", problem.objective_name, arithmetic, value, "", True)]
    for row in problem.rows:
        arithmetic, value = _arithmetic(row.terms, point), activity(row, point)
        lines.append(_between("row", row.name, arithmetic, value, row.lower, row.upper))
    return lines + [line for line in _columns(problem, point) if not line.holds]


def _columns(problem: Problem, point: list[mpq]) -> Iterator[Line]:
    for column, value in zip(problem.columns, point, strict=True):
        name = column.name
        yield _between("bound", name, name, value, column.lower, column.upper)
        if column.integer:
            yield Line("integrality", name, name, value, "an integer", value.denominator == 1)


def _between(
    kind: str, name: str, arithmetic: str, value: mpq, lower: mpq | None, upper: mpq | None
) -> Line:
    sides = [("=", lower)] if lower == upper else [(">=", lower), ("<=", upper)]
    demand = " and ".join(f"{word} {exact_text(side)}" for word, side in sides if side is not None)
    holds = (lower is None or value >= lower) and (upper is None or value <= upper)
    return Line(kind, name, arithmetic, value, demand, holds)


def _arithmetic(terms: Terms, point: list[mpq], constant: mpq = ZERO) -> str:
    parts = [f"{exact_text(value)}*{_factor(point[j])}" for j, value in terms.items() if value]
    parts += [exact_text(constant)] if constant or not parts else []
    return " + ".join(parts).replace("+ -", "- ")


def _factor(value: mpq) -> str:
    is_plain = value >= 0 and value.denominator == 1
    return exact_text(value) if is_plain else f"({exact_text(value)})"
