"""An irreducible conflict: members that cannot hold together, though any fewer can."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.members import (
    Excerpt,
    Member,
    columns_of,
    limit_of,
    members_of,
)
from referee.judge.linear.explain.needs import is_circuit, rotate
from referee.judge.linear.explain.variants import attempt, relaxed, share, with_objective
from referee.judge.linear.rounding import fitting_point
from referee.judge.options import Options
from referee.limits import TimeLimit
from referee.linear.problem import ZERO, Problem
from referee.linear.vipr.checker import Certified
from referee.linear.widening import Widening
from referee.verdict import Undecided


class Conflict(NamedTuple):
    """The members are proved infeasible. Each one in `needed` is proved to be indispensable.

    `ends` gives, where it is known, the limit at which one member alone stops the conflict.
    """

    members: list[Member]
    needed: set[Member]
    ends: dict[Member, mpq]

    @property
    def is_irreducible(self) -> bool:
        return self.needed.issuperset(self.members)


def quick_conflict(problem: Problem, options: Options) -> Conflict | None:
    """A conflict that shows without a search of the whole problem, if there is one."""
    facts = attempt(with_objective(relaxed(problem), {}), share(options, 1 / 2))
    if facts is not None and facts.infeasible:
        return conflict_of(problem, facts, options)
    if not problem.has_integers():
        return None
    from referee.provers.linear.explain.suspects import suspect_rows

    rows = suspect_rows(problem.copy(), share(options, 1 / 2).deadline)
    search = _Deletion(problem, options)
    size = len(problem.columns)
    if rows and search.accepts(_with_bounds(problem, (size + i for i in rows)), 1 / 3):
        return search.run()
    return None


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
    search.accepts(_with_bounds(problem, facts.premises), 1 / 3)
    return search.run()


def rounding_only(problem: Problem, options: Options) -> Widening | None:
    """A point which shows that a conflict lies only in the last digits, if one is found."""
    try:
        return fitting_point(problem, share(options, 1 / 2))
    except Undecided:
        return None


def _is_continuous(problem: Problem, members: Iterable[Member]) -> bool:
    columns = (problem.columns[j] for j in columns_of(problem, members))
    is_switched = any(column.semicontinuous for column in columns)
    return not is_switched and Excerpt(problem, members).problem.is_plain_lp()


def _with_bounds(problem: Problem, owners: Iterable[int]) -> set[Member]:
    """With every bound at hand, fewer rows are needed, and rows are what a reader must study."""
    members = members_of(problem, set(owners))
    return {*members, *members_of(problem, columns_of(problem, members))}


class _Deletion:
    """Drops members while the rest stay infeasible. It starts from the whole problem."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self._problem = problem
        self._options = options
        self._members = set(members_of(problem))
        self._needed: set[Member] = set()

    def run(self) -> Conflict:
        size = len(self._problem.columns)
        with suppress(TimeLimit):
            self._drop(sorted(m for m in self._members if m.owner >= size))
            self._drop(sorted(m for m in self._members if m.owner < size))
        return Conflict(sorted(self._members), self._needed, {})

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
        cited = members & _with_bounds(problem, (excerpt.owners[k] for k in facts.premises))
        if len(cited) < len(members):
            self.accepts(cited, fraction)
        return True
