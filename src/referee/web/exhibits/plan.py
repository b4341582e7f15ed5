"""A point of a linear problem as two tables: its columns, and its rows with their slacks."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.answer import Vector
from referee.linear.general import completed
from referee.linear.numbers import nearest_integer, short_text, to_exact
from referee.linear.point import activity, objective_value
from referee.linear.problem import Column, Problem, Row
from referee.web.exhibits.cards import MOST_SOUND, Block, Card, Figure, Line, Table, figure, table

_SLACK: Final = "Slack is the distance from a row's value to its nearer limit."
_PRICE: Final = "A price is the objective's change for each unit by which that limit rises."

Figures = Mapping[str, Mapping[str, object]]
"""Further numbers under each heading, by the name of a row or column."""


class Prices(NamedTuple):
    """They belong to the plan that they stand beside, never to another."""

    of_rows: Figures = MappingProxyType({})
    of_columns: Figures = MappingProxyType({})
    about: str = ""


class AtFault(NamedTuple):
    """The places of the rows and columns that do not hold, worst first."""

    rows: Collection[int] = ()
    columns: Collection[int] = ()
    tone: str = ""


NO_PRICES: Final = Prices()
NO_FAULT: Final = AtFault()


def plan_card(
    title: str,
    problem: Problem,
    point: list[mpq],
    prices: Prices = NO_PRICES,
    at_fault: AtFault = NO_FAULT,
) -> Card:
    better = "higher" if problem.maximize else "lower"
    text = f"Its objective is {short_text(objective_value(problem, point))}; {better} is better."
    blocks = [Block(table=_columns(problem, point, prices.of_columns, at_fault))]
    if problem.rows:
        notes = " ".join(filter(None, [_SLACK, _PRICE * bool(prices.of_rows), prices.about]))
        blocks.append(Block("", _rows(problem, point, prices.of_rows, at_fault), [notes]))
    return Card("plan", title, text, blocks)


def point_of(problem: Problem, values: Mapping[str, object]) -> list[mpq]:
    """A column that `values` leaves out is 0."""
    own = [to_exact(values.get(c.name, 0)) for c in problem.columns[: problem.own_columns()]]
    return completed(problem, Vector.exact(own)).values


def limits_text(owner: Row | Column) -> str:
    lower, upper = (None if x is None else short_text(x) for x in (owner.lower, owner.upper))
    if lower is None:
        return "free" if upper is None else f"≤ {upper}"
    if upper is None:
        return f"≥ {lower}"
    return f"= {lower}" if owner.lower == owner.upper else f"{lower} to {upper}"


def _columns(problem: Problem, point: list[mpq], further: Figures, at_fault: AtFault) -> Table:
    def line(j: int) -> Line:
        column = problem.columns[j]
        limits = "0 or " * column.semicontinuous + limits_text(column)
        figures = [figure(point[j]), *_further(further, column.name)]
        tone = at_fault.tone * (j in at_fault.columns)
        return Line(column.name, limits + ", integer" * column.integer, figures, tone)

    sound = [j for j in range(problem.own_columns()) if j not in at_fault.columns]
    zeros = [j for j in sound if not point[j]]
    order = [*at_fault.columns, *(j for j in sound if point[j]), *zeros]
    most = len(at_fault.columns) + MOST_SOUND
    return table(["Column", "Value", *further], map(line, order), len(order), len(zeros), most)


def _rows(problem: Problem, point: list[mpq], further: Figures, at_fault: AtFault) -> Table:
    def line(i: int) -> Line:
        row = problem.rows[i]
        value, limits, is_on = activity(row, point), limits_text(row), True
        if row.indicator is not None:
            switch, trigger = row.indicator
            limits += f" if {problem.columns[switch].name} = {trigger}"
            is_on = nearest_integer(point[switch]) == trigger
        slack = _slack(row, value) if is_on else None
        figures = [figure(value), slack, *_further(further, row.name)]
        return Line(row.name, limits, figures, at_fault.tone * (i in at_fault.rows))

    def has_no_price(i: int) -> bool:
        return not any(by_row.get(problem.rows[i].name) for by_row in further.values())

    sound = (i for i in range(problem.own_rows()) if i not in at_fault.rows)
    order = [*at_fault.rows, *sorted(sound, key=has_no_price)]
    most = len(at_fault.rows) + MOST_SOUND
    return table(["Row", "Value", "Slack", *further], map(line, order), len(order), most=most)


def _further(further: Figures, name: str) -> list[Figure | None]:
    return [figure(to_exact(by[name])) if name in by else None for by in further.values()]


def _slack(row: Row, value: mpq) -> Figure | None:
    """The distance to the nearer side, which is negative beyond it."""
    margins = [] if row.lower is None else [value - row.lower]
    margins += [] if row.upper is None else [row.upper - value]
    return figure(min(margins)) if margins else None
