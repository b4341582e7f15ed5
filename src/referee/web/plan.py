"""A point of a linear problem as two tables: its columns, and its rows with their slacks."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.solution import Solution
from referee.linear.numbers import decimal_text, exact_text, nearest_integer, short_text, to_exact
from referee.linear.point import activity, objective_value
from referee.linear.problem import Column, Problem, Row
from referee.linear.violation import Kind, Violation

MOST_LINES: Final = 2000
_LONGEST_NUMBER: Final = 14
_LONGEST_EXACT: Final = 200
_MOST_TERMS: Final = 12
_OF_ROWS: Final = (Kind.ROW, Kind.ROUNDED_ROW)

Figures = Mapping[str, Mapping[str, mpq]]
"""Further numbers under each heading, by the name of a row or column."""


class Figure(NamedTuple):
    text: str
    exact: str = ""
    """Every digit, where `text` is rounded and they are not too many."""


class Line(NamedTuple):
    name: str
    limits: str
    figures: list[Figure | None]
    faults: list[str]


class Table(NamedTuple):
    headings: list[str]
    lines: list[Line]
    left_out: int


class Prices(NamedTuple):
    of_rows: Figures = MappingProxyType({})
    of_columns: Figures = MappingProxyType({})
    about: str = ""
    """Whose they are, or why there are none."""


class Plan(NamedTuple):
    title: str
    objective: Figure
    maximize: bool
    columns: Table
    rows: Table
    prices: Prices


def plan_of(
    title: str,
    problem: Problem,
    point: list[mpq],
    prices: Prices | None = None,
    broken: Sequence[Violation] = (),
) -> Plan:
    prices = prices or Prices()
    columns = _columns(problem, point, prices.of_columns, broken)
    rows = _rows(problem, point, prices.of_rows, broken)
    objective = figure(objective_value(problem, point))
    return Plan(title, objective, problem.maximize, columns, rows, prices)


def relaxation_of(problem: Problem) -> Problem:
    relaxed = problem.copy()
    for column in relaxed.columns:
        column.integer = False
    return relaxed


def exact_prices(optimum: Solution) -> Prices:
    """Those of a solved LP."""
    return Prices(
        {"Price": exact_values(optimum.prices)},
        {"Reduced cost": exact_values(optimum.reduced_costs)},
    )


def exact_values(values: Mapping[str, object]) -> dict[str, mpq]:
    return {name: to_exact(value) for name, value in values.items()}


def figure(value: mpq) -> Figure:
    text = decimal_text(value)
    if text is not None and len(text) <= _LONGEST_NUMBER:
        return Figure(text)
    exact = text or exact_text(value)
    return Figure(f"≈{short_text(value, 8)}", exact if len(exact) <= _LONGEST_EXACT else "")


def _columns(
    problem: Problem, point: list[mpq], further: Figures, broken: Sequence[Violation]
) -> Table:
    faults = _faults([v for v in broken if v.kind not in (*_OF_ROWS, Kind.SOS)])
    shown = _shown(faults, [value != 0 for value in point])
    lines = []
    for j in shown:
        column = problem.columns[j]
        limits = [
            "0 or " * column.semicontinuous + _limits(column),
            *["integer"] * column.integer,
        ]
        figures = [figure(point[j]), *_further(further, column.name)]
        lines.append(Line(column.name, ", ".join(limits), figures, faults.get(j, [])))
    return Table(["Column", "Value", *further], lines, len(point) - len(shown))


def _rows(
    problem: Problem, point: list[mpq], further: Figures, broken: Sequence[Violation]
) -> Table:
    faults = _faults([violation for violation in broken if violation.kind in _OF_ROWS])
    priced = [any(by_row.get(row.name) for by_row in further.values()) for row in problem.rows]
    shown = _shown(faults, priced)
    lines = []
    for i in shown:
        row = problem.rows[i]
        value, limits, is_on = activity(row, point), _limits(row), True
        if row.indicator is not None:
            switch, trigger = row.indicator
            limits += f" if {problem.columns[switch].name} = {trigger}"
            is_on = nearest_integer(point[switch]) == trigger
        slack = _slack(row, value) if is_on else None
        notes = [*faults[i], *_substitution(problem, row, point)] if i in faults else []
        figures = [figure(value), slack, *_further(further, row.name)]
        lines.append(Line(row.name, limits, figures, notes))
    return Table(["Row", "Value", "Slack", *further], lines, len(problem.rows) - len(shown))


def _faults(broken: Sequence[Violation]) -> dict[int, list[str]]:
    faults: dict[int, list[str]] = {}
    for violation in broken[:MOST_LINES]:
        faults.setdefault(violation.index, []).append(violation.describe())
    return faults


def _shown(faults: Mapping[int, object], matters: list[bool]) -> list[int]:
    """Those at fault, worst first, and then the rest in the file's order while there is room."""
    others = sorted((k for k in range(len(matters)) if k not in faults), key=lambda k: -matters[k])
    return [*faults, *sorted(others[: MOST_LINES - len(faults)])]


def _further(further: Figures, name: str) -> list[Figure | None]:
    return [figure(values[name]) if name in values else None for values in further.values()]


def _limits(owner: Row | Column) -> str:
    lower, upper = (None if x is None else figure(x).text for x in (owner.lower, owner.upper))
    if lower is None:
        return "free" if upper is None else f"≤ {upper}"
    if upper is None:
        return f"≥ {lower}"
    return f"= {lower}" if owner.lower == owner.upper else f"{lower} to {upper}"


def _slack(row: Row, value: mpq) -> Figure | None:
    """The distance to the nearer side, which is negative beyond it."""
    margins = [] if row.lower is None else [value - row.lower]
    margins += [] if row.upper is None else [row.upper - value]
    return figure(min(margins)) if margins else None


def _substitution(problem: Problem, row: Row, point: list[mpq]) -> list[str]:
    """The row's sum written out, if a person could follow it."""
    terms = [(a, j) for j, a in row.terms.items() if a and point[j]]
    if row.products or not 0 < len(terms) <= _MOST_TERMS:
        return []
    parts = (
        f"{figure(a).text}·{figure(point[j]).text} ({problem.columns[j].name})" for a, j in terms
    )
    return [f"{' + '.join(parts)} = {figure(activity(row, point)).text}"]
