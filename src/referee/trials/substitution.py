"""Puts a point into a problem, line by line, so that a person can follow the arithmetic."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gmpy2 import mpq

from referee.linear.numbers import exact_text
from referee.linear.point import activity, objective_value
from referee.linear.problem import ZERO, Problem, Terms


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


def substitute(problem: Problem, point: list[mpq]) -> list[Line]:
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
