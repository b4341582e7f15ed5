"""An exactly feasible point from a nearly feasible one."""

from collections.abc import Sequence
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.flat import flatten
from referee.linear.numbers import nearest_integer
from referee.linear.point import is_feasible
from referee.linear.problem import ZERO, Column, Problem, Row
from referee.linear.vipr.sums import value_at
from referee.provers.linear.model import Model
from referee.provers.linear.result import solve_lp

# Up to this many rows times columns, the best completion is cheap.
_SMALL: Final = 40_000


def complete(problem: Problem, values: Sequence[mpq], deadline: Deadline) -> list[mpq] | None:
    """It has the integers at `values`, rounded, and each condition in its nearest case."""
    point = [
        nearest_integer(value) if column.integer else value
        for column, value in zip(problem.columns, values, strict=True)
    ]
    free = [j for j, column in enumerate(problem.columns) if not column.integer]
    rest = _continuous_part(problem, point, free)
    is_small = len(rest.rows) * len(free) <= _SMALL and not problem.products
    if not is_small and is_feasible(problem, point, deadline):
        return point
    found = None if is_small else _nearby(rest, [point[j] for j in free], deadline)
    if free and found is None:
        found = solve_lp(Model(rest), deadline).point
    for j, value in zip(free, found or (), strict=False):
        point[j] = value
    return point if is_feasible(problem, point, deadline) else None


def _nearby(problem: Problem, point: list[mpq], deadline: Deadline) -> list[mpq] | None:
    from referee.provers.linear.repair import repaired
    from referee.provers.linear.system import System

    return repaired(System.of_flat(flatten(problem, deadline)), point, deadline)


def _continuous_part(problem: Problem, point: list[mpq], free: list[int]) -> Problem:
    """The LP that remains. A column's bounds are rows where they may clash with a condition."""
    place = {j: k for k, j in enumerate(free)}
    fixed = [ZERO if j in place else value for j, value in enumerate(point)]
    columns = [_in_case(problem.columns[j], point[j]) for j in free]
    rows = []
    for row in problem.rows:
        terms = {place[j]: value for j, value in row.terms.items() if j in place}
        if terms and (row.indicator is None or point[row.indicator[0]] == row.indicator[1]):
            shift = value_at(row.terms, fixed)
            lower, upper = (
                None if side is None else side - shift for side in (row.lower, row.upper)
            )
            rows.append(Row(row.name, terms, lower, upper))
    for sos in problem.sos:
        members = sos.members()
        sizes = [abs(point[j]) for j in members]
        first = max(range(len(members)), key=lambda k: sum(sizes[k : k + sos.kind]), default=0)
        unused = members[:first] + members[first + sos.kind :]
        rows += [Row(sos.name, {place[j]: mpq(1)}, ZERO, ZERO) for j in unused if j in place]
    return Problem(columns, rows, problem.maximize)


def _in_case(column: Column, value: mpq) -> Column:
    lower, upper = column.lower, column.upper
    if column.semicontinuous:
        above = ZERO if upper is None else value - upper
        if abs(value) < max(ZERO if lower is None else lower - value, above):
            lower = upper = ZERO
    return Column(column.name, lower, upper, column.cost)
