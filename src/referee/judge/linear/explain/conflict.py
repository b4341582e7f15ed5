"""An irreducible conflict: members that cannot hold together, though any fewer can."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.members import (
    Excerpt,
    Member,
    columns_of,
    limit_of,
    members_of,
    with_bounds,
)
from referee.judge.linear.explain.needs import is_circuit, rotate
from referee.judge.linear.explain.variants import attempt, relaxed, share
from referee.judge.linear.rounding import fitting_point
from referee.judge.options import Options
from referee.limits import TimeLimit
from referee.linear.problem import ZERO, Problem
from referee.linear.vipr.checker import Certified
from referee.linear.widening import Widening
from referee.verdict import Undecided

MANY_ROWS: Final = 150
"""Past this, floating point says where to look, and only that part is solved exactly."""


class Conflict(NamedTuple):
    """The members are proved infeasible. Each one in `needed` is proved to be indispensable.

    `ends` gives, where it is known, the limit at which one member alone stops the conflict.
    """

    members: list[Member]
    needed: set[Member]
    ends: dict[Member, mpq]
    needs_integers: bool = False
    """False if it is proved to stand in real numbers too."""

    @property
    def is_irreducible(self) -> bool:
        return self.needed.issuperset(self.members)


def linear_conflict(problem: Problem, options: Options) -> Conflict | None:
    """A conflict that shows even in real numbers, and without the conditions, if there is one."""
    loose = relaxed(problem)
    members = members_of(loose)
    if len(problem.rows) > MANY_ROWS:
        from referee.provers.linear.explain.suspects import linear_suspects

        owners = linear_suspects(loose.copy(), share(options, 1 / 2).deadline)
        members = members if owners is None else list(with_bounds(loose, owners))
    excerpt = Excerpt(loose, members)
    facts = attempt(excerpt.problem, share(options, 1 / 2)) if members else None
    if facts is None or not facts.infeasible:
        return None
    facts.premises = [excerpt.owners[k] for k in facts.premises]
    facts.multipliers = [(excerpt.owners[k], weight) for k, weight in facts.multipliers]
    return conflict_of(problem, facts, options)


def local_conflict(problem: Problem, options: Options) -> Conflict | None:
    """A conflict of integers or conditions that shows without an exact search of the whole."""
    from referee.provers.linear.explain.suspects import suspects

    owners = suspects(problem.copy(), share(options, 1 / 2).deadline)
    search = _Deletion(problem, share(options, 3 / 4))
    is_found = bool(owners) and search.accepts(with_bounds(problem, owners), 2 / 3)
    return search.run() if is_found else None


def conflict_of(problem: Problem, facts: Certified, options: Options) -> Conflict:
    """Narrow a proof that the problem is infeasible, as far as time allows."""
    search = _Deletion(problem, options)
    weights = {
        member: weight
        for owner, weight in facts.multipliers
        for member in members_of(problem, [owner])
        if weight and weight * member.side >= 0
    }
    with suppress(TimeLimit):
        if _is_continuous(problem, weights) and is_circuit(problem, weights, options.deadline):
            limits = {member: limit_of(problem, member) or ZERO for member in weights}
            demand = sum(weight * limits[member] for member, weight in weights.items())
            ends = {member: limits[member] - demand / weight for member, weight in weights.items()}
            return Conflict(sorted(weights), set(weights), ends)
    search.accepts(with_bounds(problem, _cited(problem, facts)), 1 / 3)
    return search.run(set(weights))


def rounding_only(problem: Problem, conflict: Conflict, options: Options) -> Widening | None:
    """A point which shows that every conflict lies only in the last digits, if one is found."""
    try:
        if conflict.is_irreducible and len(problem.rows) > MANY_ROWS:
            excerpt = Excerpt(problem, conflict.members).problem
            if fitting_point(excerpt, share(options, 1 / 8)) is None:
                return None
        return fitting_point(problem, share(options, 1 / 2))
    except Undecided:
        return None


def _is_continuous(problem: Problem, members: Iterable[Member]) -> bool:
    columns = (problem.columns[j] for j in columns_of(problem, members))
    is_switched = any(column.semicontinuous for column in columns)
    return not is_switched and Excerpt(problem, members).problem.is_plain_lp()


def _cited(problem: Problem, facts: Certified) -> list[int]:
    """The owners that a proof seems to use. It gives the sets only in words."""
    sets = enumerate(problem.sos, len(problem.columns) + len(problem.rows))
    used = tuple(facts.conditions)
    return [*facts.premises, *(k for k, sos in sets if any(c.endswith(sos.name) for c in used))]


class _Deletion:
    """Drops members while the rest stay infeasible. It starts from the whole problem."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self._problem = problem
        self._options = options
        self._members = set(members_of(problem))
        self._needed: set[Member] = set()

    def run(self, likely: set[Member] | None = None) -> Conflict:
        """Once the rows are settled, all but the `likely` bounds are tried in one step."""
        size = len(self._problem.columns)
        with suppress(TimeLimit):
            self._drop(sorted(m for m in self._members if m.owner >= size))
            if likely:
                self.accepts({m for m in self._members if m.owner >= size or m in likely}, 1 / 5)
            self._drop(sorted(m for m in self._members if m.owner < size))
        return Conflict(sorted(self._members), self._needed, {}, self._needs_integers())

    def _needs_integers(self) -> bool:
        excerpt = Excerpt(self._problem, self._members).problem
        if not excerpt.has_integers():
            return False
        switches = {row.indicator[0] for row in excerpt.rows if row.indicator}
        for j, column in enumerate(excerpt.columns):
            column.integer = j in switches
        facts = attempt(excerpt, share(self._options, 1 / 5))
        return facts is None or not facts.infeasible

    def _drop(self, candidates: list[Member]) -> None:
        """The number tried at once doubles after a success, and halves after a failure."""
        count = 1
        while candidates := [m for m in candidates if m in self._members and m not in self._needed]:
            self._options.deadline.check()
            if self._options.progress is not None:
                self._options.progress(f"narrowing a conflict of {len(self._members):,}")
            if self.accepts(self._members.difference(candidates[:count]), 1 / 5):
                count *= 2
            elif count > 1:
                count = max(1, min(count, len(candidates)) // 2)
            else:
                del candidates[0]

    def accepts(self, members: set[Member], fraction: float) -> bool:
        """Keep only these members, if they are proved infeasible in this fraction of the time."""
        problem, excerpt = self._problem, Excerpt(self._problem, members)
        facts = attempt(excerpt.problem, share(self._options, fraction))
        if facts is None:
            return False
        if facts.point is not None and len(dropped := self._members - members) == 1:
            self._needed |= dropped
            columns = columns_of(problem, self._members)
            if not Excerpt(problem, self._members).problem.extensions():
                point = dict.fromkeys(columns, ZERO) | dict(
                    zip(excerpt.owners, facts.point, strict=False)
                )
                rotate(
                    problem,
                    self._members,
                    min(dropped),
                    point,
                    self._needed,
                    self._options.deadline,
                )
        if not facts.infeasible:
            return False
        self._members = members
        owners = (excerpt.owners[k] for k in _cited(excerpt.problem, facts))
        cited = members & with_bounds(problem, owners)
        if len(cited) < len(members):
            self.accepts(cited, fraction)
        return True
