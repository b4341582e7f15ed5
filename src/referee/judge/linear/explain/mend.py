"""The smallest change of limits, by the sum of their moves, that makes a problem feasible."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.conflict import MANY_ROWS, Conflict
from referee.judge.linear.explain.members import (
    Excerpt,
    Member,
    Side,
    limit_of,
    limits_of,
    owner_of,
    with_bounds,
)
from referee.judge.linear.explain.variants import (
    attempt,
    fresh_names,
    point_near,
    share,
    with_objective,
)
from referee.judge.options import Options
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Sos

_LARGEST_REGION: Final = 2000
_SPARE: Final = 1e-6
_HUGE: Final = mpq(10**30)
Moves = dict[Member, mpq]
"""The new limit of each member that moves."""


class Mend(NamedTuple):
    """`moves` are proved to make the problem feasible, and no mend moves less than `least`."""

    moves: Moves | None
    least: mpq | None = None
    is_impossible: bool = False
    is_local: bool = False
    """The moves are only proved to end the conflict, and the problem may have others."""


def smallest_mend(
    problem: Problem, conflict: Conflict, free: set[Member], options: Options
) -> Mend:
    """The conflict is tried alone first: it is small, and no mend of the whole can cost less."""
    local = _within(problem, conflict.members, free, share(options, 1 / 4))
    if local.is_impossible:
        return local
    best = Mend(None, local.least)
    for mend in _tries(problem, conflict, local, free, options):
        if mend.is_impossible:
            return mend
        least = max((x for x in (best.least, mend.least) if x is not None), default=None)
        found = (moves for moves in (best.moves, mend.moves) if moves is not None)
        best = Mend(min(found, key=partial(total_move, problem), default=None), least)
        if is_least(problem, best):
            break
    return best if best.moves is not None else local._replace(least=best.least, is_local=True)


def is_least(problem: Problem, mend: Mend) -> bool:
    if mend.moves is None or mend.least is None or mend.is_local:
        return False
    return bool(total_move(problem, mend.moves) == mend.least)


def _tries(
    problem: Problem, conflict: Conflict, local: Mend, free: set[Member], options: Options
) -> Iterator[Mend]:
    """Mends of the whole problem, the quickest first."""
    if len(problem.rows) > MANY_ROWS:
        owners = {member.owner for member in conflict.members}
        near = {member for member in free if member.owner in owners}
        yield _guided(problem, conflict, near, free, local.least, share(options, 1 / 2))
        yield _guided(problem, conflict, free, free, local.least, share(options, 3 / 4))
    if local.moves is not None:
        facts = attempt(with_objective(moved(problem, local.moves), {}), share(options, 1 / 2))
        if facts is not None and facts.point is not None:
            yield local
    if not options.deadline.expired():
        yield _cheapest(problem, free, options)


def _guided(
    problem: Problem,
    conflict: Conflict,
    tried: set[Member],
    free: set[Member],
    enough: mpq | None,
    options: Options,
) -> Mend:
    """Floating point says which of `tried` to move, and which rows decide by how much."""
    from referee.provers.linear.explain.elastic import guess_mend

    if options.deadline.expired():
        return Mend(None)
    deadline = share(options, 3 / 5).deadline
    guess = guess_mend(problem.copy(), sorted(tried), float(min(enough or ZERO, _HUGE)), deadline)
    if guess is None:
        return Mend(None)
    misses = {Member(owner, Side(sign)): miss for (owner, sign), miss in guess.misses.items()}
    owners = guess.priced | {member.owner for member in (*conflict.members, *misses)}
    region = with_bounds(problem, owners)
    # Where the region does not settle the amounts, the guessed ones are rounded.
    nearest, outward = (
        {
            member: (limit_of(problem, member) or ZERO) - member.side * mpq(f"{spare * miss:.8g}")
            for member, miss in misses.items()
        }
        for spare in (1, 1 + _SPARE)
    )
    exact = None
    if len(owners) <= _LARGEST_REGION:
        exact = _within(problem, region, set(misses), share(options, 1 / 3)).moves
    choices = (moves for moves in (exact, nearest, outward) if moves is not None)
    moves = next((m for m in choices if _mends(problem, m, guess.point, options)), None)
    if moves is not None and total_move(problem, moves) == enough:
        return Mend(moves)
    return Mend(moves, _within(problem, region, free, options).least)


def _mends(problem: Problem, moves: Moves, near: list[mpq], options: Options) -> bool:
    mended = with_objective(moved(problem, moves), {})
    return point_near(mended, near, options) is not None


def _within(
    problem: Problem, members: Iterable[Member], free: set[Member], options: Options
) -> Mend:
    """The smallest mend of only these members."""
    excerpt = Excerpt(problem, members)
    outer = {m: Member(excerpt.owners[m.owner], m.side) for m in limits_of(excerpt.problem)}
    mend = _cheapest(excerpt.problem, [m for m in outer if outer[m] in free], options)
    if mend.moves is None:
        return mend
    return mend._replace(moves={outer[member]: limit for member, limit in mend.moves.items()})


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
