"""The feasible plan that is nearest to a broken one, by the sum of the columns' changes."""

from typing import NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.variants import (
    attempt,
    fresh_names,
    is_optimum,
    share,
    with_objective,
)
from referee.judge.options import Options
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, costs_of


class Nearest(NamedTuple):
    """`point` is exactly feasible, and no feasible point is nearer than `least`."""

    point: list[mpq]
    distance: mpq
    least: mpq


def nearest_plan(problem: Problem, plan: list[mpq], options: Options) -> Nearest | None:
    """Among equally near plans it prefers the one with the best linear costs."""
    size = len(problem.columns)
    measured = with_objective(problem, {})
    names = fresh_names(problem)
    own = plan[: problem.own_columns()]
    for j, value in enumerate(own):
        up, down = (measured.add_column(Column(next(names), cost=ONE)) for _ in range(2))
        measured.rows.append(Row(f"change {j}", {j: ONE, up: -ONE, down: ONE}, value, value))
    facts = attempt(measured, share(options, 3 / 4), [*plan, *[ZERO] * (2 * len(own))])
    if facts is None or facts.point is None:
        return None
    point = facts.point
    if is_optimum(facts) and (costs := costs_of(problem)):
        tied = with_objective(measured, costs, problem.maximize)
        tied.rows.append(Row("distance", costs_of(measured), upper=facts.value))
        best = attempt(tied, share(options, 1 / 2), point)
        point = point if best is None or best.point is None else best.point
    distance = sum((abs(new - old) for new, old in zip(point, own, strict=False)), ZERO)
    return Nearest(point[:size], distance, facts.bound or ZERO)
