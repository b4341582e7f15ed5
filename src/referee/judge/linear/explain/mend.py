"""The smallest change of limits, by the sum of their moves, that makes a problem feasible."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.conflict import Conflict
from referee.judge.linear.explain.members import (
    Excerpt,
    Member,
    Side,
    limit_of,
    members_of,
    owner_of,
    sides_of,
)
from referee.judge.linear.explain.variants import attempt, fresh_names, share, with_objective
from referee.judge.options import Options
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Sos
from referee.verdict import UsageError

Moves = dict[Member, mpq]
"""The new limit of each member that moves."""


class Mend(NamedTuple):
    """`moves` are proved to make the problem feasible, and no mend moves less than `least`."""

    moves: Moves | None
    least: mpq | None = None
    is_impossible: bool = False


def movable(problem: Problem, patterns: Sequence[str]) -> set[Member]:
    """The limits of the rows and columns that are named, where `*` stands for any text.

    With no names, all may move but the bounds that only say what kind a column is: a bound of
    zero, and those of a binary.
    """
    members = _limits(problem)
    switches = {row.indicator[0] for row in problem.rows if row.indicator is not None}
    size = len(problem.columns)
    added = {
        *range(problem.own_columns(), size),
        *range(size + problem.own_rows(), size + len(problem.rows)),
    }
    members = [m for m in members if m.owner not in switches and m.owner not in added]
    if not patterns:
        return {m for m in members if not _is_kind(problem, m)}
    chosen: set[Member] = set()
    for pattern in patterns:
        fits = re.compile(
            ".*?".join(map(re.escape, re.split(r"\*+", pattern))), re.DOTALL
        ).fullmatch
        named = {m for m in members if fits(owner_of(problem, m.owner).name)}
        if not named:
            raise UsageError(
                f"{pattern!r} cannot move: no row or column with a limit has that name"
            )
        chosen |= named
    return chosen


def _limits(problem: Problem) -> list[Member]:
    return [side for member in members_of(problem) for side in sides_of(problem, member)]


def _is_kind(problem: Problem, member: Member) -> bool:
    item = owner_of(problem, member.owner)
    if not isinstance(item, Column):
        return False
    return limit_of(problem, member) == 0 or (item.integer and (item.lower, item.upper) == (0, 1))


def smallest_mend(
    problem: Problem, conflict: Conflict, free: set[Member], options: Options
) -> Mend:
    """The conflict is tried alone first: it is small, and no mend of the whole can cost less."""
    excerpt = Excerpt(problem, conflict.members)
    inner = {
        Member(k, side): Member(owner, side)
        for k, owner in enumerate(excerpt.owners)
        for side in Side
    }
    inner_free = {m for m in _limits(excerpt.problem) if inner[m] in free}
    local = _cheapest(excerpt.problem, inner_free, share(options, 1 / 4))
    if local.is_impossible:
        return local
    if local.moves is not None:
        moves = {inner[member]: limit for member, limit in local.moves.items()}
        if total_move(problem, moves) == local.least:
            facts = attempt(with_objective(moved(problem, moves), {}), share(options, 1 / 2))
            if facts is not None and facts.point is not None:
                return Mend(moves, local.least)
    whole = _cheapest(problem, free, options)
    bounds = [least for least in (local.least, whole.least) if least is not None]
    return whole._replace(least=max(bounds, default=None))


def total_move(problem: Problem, moves: Moves) -> mpq:
    return sum((abs(new - (limit_of(problem, m) or ZERO)) for m, new in moves.items()), ZERO)


def moved(problem: Problem, moves: Moves) -> Problem:
    twin = problem.copy()
    for member, limit in moves.items():
        _set_limit(twin, member, limit)
    return twin


def _set_limit(problem: Problem, member: Member, limit: mpq | None) -> None:
    item = owner_of(problem, member.owner)
    if isinstance(item, Sos):
        raise TypeError("a set has no limit")
    if member.side is Side.LOWER:
        item.lower = limit
    else:
        item.upper = limit


def _cheapest(problem: Problem, free: Iterable[Member], options: Options) -> Mend:
    """Each limit that may move gets a row of its own, with a column that pays for the miss."""
    members = sorted(free)
    elastic = with_objective(problem, {})
    size = len(problem.columns)
    for member in members:
        _set_limit(elastic, member, None)
    for member, name in zip(members, fresh_names(problem), strict=False):
        item, limit = owner_of(problem, member.owner), limit_of(problem, member)
        row = item.copy() if isinstance(item, Row) else Row(item.name, {member.owner: ONE})
        row.terms[elastic.add_column(Column(name, cost=ONE))] = mpq(int(member.side))
        row.lower, row.upper = (limit, None) if member.side is Side.LOWER else (None, limit)
        elastic.rows.append(row)
    elastic.rows = [row for row in elastic.rows if (row.lower, row.upper) != (None, None)]
    facts = attempt(elastic, options)
    if facts is None or facts.infeasible:
        return Mend(None, is_impossible=facts is not None)
    if facts.point is None:
        return Mend(None, facts.bound)
    misses = zip(members, facts.point[size:], strict=True)
    moves = {m: (limit_of(problem, m) or ZERO) - m.side * miss for m, miss in misses if miss}
    return Mend(moves, facts.bound)
