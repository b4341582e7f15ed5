"""A problem as a list of demands that can be kept, dropped or moved one at a time."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Sos, Terms


class Side(IntEnum):
    """The value is the sign of a multiplier that leans on this side."""

    LOWER = 1
    WHOLE = 0
    """An equation, a set or a semi-continuous column, which is kept or dropped as one."""
    UPPER = -1


class Member(NamedTuple):
    """One demand. `owner` counts the columns, then the rows, then the sets."""

    owner: int
    side: Side


def owner_of(problem: Problem, owner: int) -> Column | Row | Sos:
    if owner < len(problem.columns):
        return problem.columns[owner]
    place = owner - len(problem.columns)
    return (
        problem.rows[place] if place < len(problem.rows) else problem.sos[place - len(problem.rows)]
    )


def terms_of(problem: Problem, owner: int) -> Terms:
    item = owner_of(problem, owner)
    if isinstance(item, Column):
        return {owner: ONE}
    terms = item.terms if isinstance(item, Row) else item.weights
    return terms if isinstance(item, Sos) else {j: a for j, a in terms.items() if a}


def limit_of(problem: Problem, member: Member) -> mpq | None:
    item = owner_of(problem, member.owner)
    if isinstance(item, Sos) or (isinstance(item, Column) and item.semicontinuous):
        return None
    return item.upper if member.side is Side.UPPER else item.lower


def sides_of(problem: Problem, member: Member) -> list[Member]:
    """The limits of a member that can move: an equation has two, and a set has none."""
    if member.side is not Side.WHOLE:
        return [member]
    sides = () if limit_of(problem, member) is None else (Side.LOWER, Side.UPPER)
    return [Member(member.owner, side) for side in sides]


def members_of(problem: Problem, owners: Iterable[int] | None = None) -> list[Member]:
    """The demands of these owners, or of all."""
    if owners is None:
        owners = range(len(problem.columns) + len(problem.rows) + len(problem.sos))
    members = []
    for owner in owners:
        item = owner_of(problem, owner)
        if isinstance(item, Sos) or (isinstance(item, Column) and item.semicontinuous):
            sides = [Side.WHOLE]
        else:
            limits = {Side.LOWER: item.lower, Side.UPPER: item.upper}
            sides = [side for side, limit in limits.items() if limit is not None]
            sides = [Side.WHOLE] if sides and item.lower == item.upper else sides
        members += [Member(owner, side) for side in sides]
    return members


def limits_of(problem: Problem) -> list[Member]:
    return [side for member in members_of(problem) for side in sides_of(problem, member)]


def columns_of(problem: Problem, members: Iterable[Member]) -> list[int]:
    used: set[int] = set()
    for owner, _ in members:
        used.update(terms_of(problem, owner))
        if isinstance(row := owner_of(problem, owner), Row):
            used.update(j for pair in row.products or () for j in pair)
            used.update(row.indicator[:1] if row.indicator else ())
    return sorted(used)


def with_bounds(problem: Problem, owners: Iterable[int]) -> set[Member]:
    """With every bound at hand, fewer rows are needed, and rows are what a reader must study."""
    members = members_of(problem, set(owners))
    return {*members, *members_of(problem, columns_of(problem, members))}


class Excerpt:
    """The problem of only some members, over only their columns, with no objective.

    Integer columns stay integer, and the switch of an indicator stays between 0 and 1.
    `owners[k]` is the original number of the excerpt's owner k.
    """

    def __init__(self, whole: Problem, members: Iterable[Member]) -> None:
        sides: dict[int, list[Side]] = {}
        for owner, side in sorted(members):
            sides.setdefault(owner, []).append(side)
        self.owners = columns_of(whole, (Member(owner, Side.WHOLE) for owner in sides))
        self._columns = whole.columns
        self._place = {j: k for k, j in enumerate(self.owners)}
        self.problem = Problem(
            [_column(whole.columns[j], sides.get(j, [])) for j in self.owners], []
        )
        for owner, kept in sides.items():
            item = owner_of(whole, owner)
            if isinstance(item, Row):
                self.problem.rows.append(self._row(item, kept))
            elif isinstance(item, Sos):
                self.problem.sos.append(Sos(item.name, item.kind, self._moved(item.weights)))
        self.owners += [owner for owner in sides if owner >= len(whole.columns)]

    def _moved(self, terms: Terms) -> Terms:
        return {self._place[j]: a for j, a in terms.items() if j in self._place}

    def _row(self, row: Row, kept: list[Side]) -> Row:
        place = self._place
        twin = Row(row.name, self._moved(row.terms), *_limits(row, kept))
        twin.products = {(place[i], place[j]): a for (i, j), a in (row.products or {}).items()}
        if row.indicator is not None:
            twin.indicator = (place[row.indicator[0]], row.indicator[1])
            switch, own = self.problem.columns[twin.indicator[0]], self._columns[row.indicator[0]]
            if switch.lower is None and own.lower is not None:
                switch.lower = min(own.lower, ZERO)
            if switch.upper is None and own.upper is not None:
                switch.upper = max(own.upper, ONE)
        return twin


def _column(column: Column, kept: list[Side]) -> Column:
    is_switched = column.semicontinuous and bool(kept)
    return Column(column.name, *_limits(column, kept), ZERO, column.integer, is_switched)


def _limits(item: Column | Row, kept: list[Side]) -> tuple[mpq | None, mpq | None]:
    if Side.WHOLE in kept:
        return item.lower, item.upper
    return item.lower if Side.LOWER in kept else None, item.upper if Side.UPPER in kept else None
