"""The plan that was judged, as records for `pandas.DataFrame`."""

from math import nan

from gmpy2 import mpq

from referee.judge.solution import displayed
from referee.linear.answer import Answer, Vector
from referee.linear.numbers import nearest_integer
from referee.linear.point import activity
from referee.linear.problem import Problem, Row
from referee.verdict import Record, Records


def records_of(problem: Problem, answer: Answer) -> Records:
    """Prices are the answer's own. Without a point there are no records."""
    if answer.point is None:
        return Records()
    point = answer.point.values
    reduced_costs = _reduced_costs(problem, answer.duals)
    columns = [
        _record(c.name, value=value, lower=c.lower, upper=c.upper, cost=c.cost, reduced_cost=rate)
        for c, value, rate in zip(problem.columns, point, reduced_costs, strict=True)
    ]
    prices = [None] * len(problem.rows) if answer.duals is None else answer.duals.values
    rows = [_row(row, point, price) for row, price in zip(problem.rows, prices, strict=True)]
    return Records(columns[: problem.own_columns()], rows)


def _reduced_costs(problem: Problem, duals: Vector | None) -> list[mpq | None]:
    if duals is None:
        return [None] * len(problem.columns)
    reduced = [column.cost for column in problem.columns]
    for row, price in zip(problem.rows, duals.values, strict=True):
        for j, coefficient in row.terms.items():
            reduced[j] -= coefficient * price
    return list(reduced)


def _row(row: Row, point: list[mpq], price: mpq | None) -> Record:
    """The slack is the distance to the nearer limit, which is negative beyond it."""
    value = activity(row, point)
    margins = [] if row.lower is None else [value - row.lower]
    margins += [] if row.upper is None else [row.upper - value]
    is_off = row.indicator and nearest_integer(point[row.indicator[0]]) != row.indicator[1]
    slack = None if is_off else min(margins, default=None)
    return _record(
        row.name, value=value, lower=row.lower, upper=row.upper, slack=slack, price=price
    )


def _record(name: str, **numbers: mpq | None) -> Record:
    """A missing number is NaN, so that pandas keeps its column numeric."""
    cells = {key: nan if value is None else displayed(value) for key, value in numbers.items()}
    return {"name": name, **cells}
