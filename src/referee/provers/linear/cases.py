"""Looks for good points of problems with SOS, indicators or semi-continuous columns.

Each of those is a choice between two plain problems. VIPR cannot state such a choice, so this
search proves no bound: only its points count, and they are checked like any other.
"""

from collections.abc import Iterator

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.point import activity, objective_value
from referee.linear.problem import ONE, ZERO, Column, Problem, Row
from referee.provers.linear.search import Search

# Where a case is unbounded, the point is taken this many steps along the ray.
_FAR = 10**9


def improving_points(problem: Problem, deadline: Deadline) -> Iterator[list[mpq]]:
    """Ever better points, until there are no more or the deadline passes."""
    sign = -1 if problem.maximize else 1
    best = None
    cases = [_relaxed(problem)]
    while cases:
        deadline.check()
        case = cases.pop()
        result = Search(case, deadline).run()
        point = result.point
        if point is None:
            continue
        if result.ray is not None:
            point = [start + _FAR * rate for start, rate in zip(point, result.ray, strict=True)]
        cost = sign * objective_value(problem, point)
        if best is not None and cost >= best and result.ray is None:
            continue
        if choices := _choices(problem, case, point):
            cases += choices
        elif best is None or cost < best:
            best = cost
            yield point


def _relaxed(problem: Problem) -> Problem:
    relaxed = problem.copy()
    relaxed.sos = []
    relaxed.rows = [row for row in relaxed.rows if row.indicator is None]
    for column in relaxed.columns:
        if column.semicontinuous:
            column.semicontinuous = False
            column.lower = None if column.lower is None else min(column.lower, ZERO)
            column.upper = None if column.upper is None else max(column.upper, ZERO)
    return relaxed


def _choices(problem: Problem, case: Problem, point: list[mpq]) -> list[Problem]:
    """Two cases that both exclude the point; none if it is feasible."""
    for j, column in enumerate(problem.columns):
        if column.semicontinuous and point[j] and not _is_within(point[j], column):
            return [
                _bounded(case, [j], ZERO, ZERO),
                _bounded(case, [j], column.lower, column.upper),
            ]
    for row in problem.rows:
        if row.indicator is not None:
            j, trigger = row.indicator
            if point[j] == trigger and not _is_within(activity(row, point), row):
                binding = case.copy()
                binding.rows.append(Row(row.name, row.terms, row.lower, row.upper))
                return [binding, _bounded(case, [j], ONE - trigger, ONE - trigger)]
    for sos in problem.sos:
        members = sos.members()
        used = [place for place, j in enumerate(members) if point[j]]
        if used and used[-1] - used[0] >= sos.kind:
            parts = (members[: used[0] + 1], members[used[0] + sos.kind :])
            return [_bounded(case, part, ZERO, ZERO) for part in parts]
    return []


def _is_within(value: mpq, limits: Column | Row) -> bool:
    is_above = limits.lower is None or value >= limits.lower
    return bool(is_above and (limits.upper is None or value <= limits.upper))


def _bounded(case: Problem, columns: list[int], lower: mpq | None, upper: mpq | None) -> Problem:
    narrowed = case.copy()
    narrowed.rows += [Row("case", {j: ONE}, lower, upper) for j in columns]
    return narrowed
