"""Bounds that stop an unbounded objective."""

from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.members import Member, Side
from referee.judge.linear.explain.mend import Moves, moved
from referee.judge.linear.explain.variants import attempt, is_optimum, relaxed, share
from referee.judge.options import Options
from referee.linear.numbers import magnitude, scaled
from referee.linear.problem import ONE, ZERO, Problem

_MOST_TRIALS: Final = 20


class Stop(NamedTuple):
    """With these new bounds the problem still has a point, and none is better than `bound`."""

    bounds: Moves
    bound: mpq
    is_optimum: bool


def stopping_bounds(problem: Problem, point: list[mpq], options: Options) -> Stop | None:
    """Each bound is a power of ten that leaves the feasible `point` inside."""
    bounds: Moves = {}
    for member in _escapes(problem, share(options, 1 / 3)):
        reach = max(abs(point[member.owner]), mpq(100))
        bounds[member] = -member.side * scaled(1, magnitude(reach) + 1)
    stop = _stop(problem, bounds, point, share(options, 1 / 2))
    # Where directions tie, one bound can do the work of several.
    for member in list(bounds)[:_MOST_TRIALS]:
        if stop is not None and len(stop.bounds) > 1:
            fewer = {other: limit for other, limit in stop.bounds.items() if other != member}
            stop = _stop(problem, fewer, point, share(options, 1 / 4)) or stop
    return stop


def _stop(problem: Problem, bounds: Moves, point: list[mpq], options: Options) -> Stop | None:
    facts = attempt(moved(problem, bounds), options, point)
    if facts is None or facts.bound is None:
        return None
    return Stop(bounds, facts.bound, is_optimum(facts))


def _escapes(problem: Problem, options: Options) -> list[Member]:
    """The missing bounds that carry a price when directions are kept inside a unit box.

    By duality, no direction improves once those are closed.
    """
    cone = relaxed(problem)
    for row in cone.rows:
        row.lower, row.upper = (None if side is None else ZERO for side in (row.lower, row.upper))
    for column in cone.columns:
        column.lower = -ONE if column.lower is None else ZERO
        column.upper = ONE if column.upper is None else ZERO
    facts = attempt(cone, options)
    if facts is None or facts.point is None:
        return []
    point = facts.point
    priced = {owner for owner, weight in facts.multipliers if weight and owner < len(point)}
    return [
        Member(j, Side.UPPER if point[j] > 0 else Side.LOWER) for j in sorted(priced) if point[j]
    ]
