"""Shares the time between our prover and the other solvers, whose answers make it better plans.

Our prover starts alone, on everything. If that takes long, z3 and cvc5 look for a model, a core
and quantifier instances, and the prover starts again from what they find.
"""

from collections.abc import Callable
from contextlib import ExitStack
from math import inf
from time import monotonic, sleep
from typing import TYPE_CHECKING, Final, NamedTuple

from referee.limits import Deadline, Limits, TimeLimit
from referee.provers.smt.hints import usable
from referee.provers.smt.search import Certificate, Plan, Search
from referee.smt.syntax.scopes import Query
from referee.verdict import Reason, Undecided

if TYPE_CHECKING:
    from referee.provers.smt.references import Opinion, References

BUILTIN: Final = "builtin"
_POLL_SECONDS: Final = 0.01
_HEAD_START_SECONDS: Final = 0.7
_PATIENCE_SECONDS: Final = 1.2
"""How long one solver works alone, before the next starts too."""
_MUCH_SMALLER: Final = 0.6
_MANY_ASSERTIONS: Final = 100
"""Among more than this, our prover alone will not find the few that matter."""
_AT_ONCE: Final = 0.0


class Stalled(NamedTuple):
    """Why there is neither a certificate nor a model."""

    obstacle: Undecided | None
    agreeing: list[str]
    missing: list[str]
    notes: list[str]


class _Modelled(Exception):
    """The judge has accepted a model."""


class _Superseded(Exception):
    """A better plan is waiting."""


class _Watched(Deadline):
    """A deadline that also gives `glance` a turn now and then."""

    def __init__(self, deadline: Deadline, glance: Callable[[], None]) -> None:
        super().__init__(deadline.remaining())
        self._deadline = deadline
        self._glance = glance
        self._next = 0.0

    def check(self) -> None:
        if monotonic() >= self._next:
            self._deadline.check()
            self._glance()
            self._next = monotonic() + _POLL_SECONDS


class Inquiry:
    def __init__(
        self,
        query: Query,
        limits: Limits,
        deadline: Deadline,
        objection: Callable[[str, str], str],
        progress: Callable[[str], None] | None,
    ) -> None:
        """`objection` gets a model and its finder, and says what is wrong with it, if anything."""
        self._query = query
        self._limits = limits
        self._deadline = deadline
        self._objection = objection
        self._progress = progress
        self._cleanup = ExitStack()
        self._watched = _Watched(deadline, self._glance)
        self._start = monotonic()
        self._shown = 0
        self._references: References | None = None
        self._plans: list[Plan] = []
        self._postponed: list[Plan] = []
        self._instances: list[str] = []
        self._has_core = self._fell_short = False
        """Whether some solver's instances have been found to suffice, and not to suffice."""
        self._search: Search | None = None
        self._is_first = True
        self._yields_at = inf
        """When the running search makes way for a plan that waits."""
        self._stalled = Stalled(None, [], [], [])

    def run(self, hints: list[str]) -> str | Stalled | None:
        """A certificate that has yet to be checked, or None if a model was accepted."""
        self._instances = hints
        try:
            with self._cleanup:
                return self._follow(Plan(hints, None), first=True) or self._consult()
        except _Modelled:
            return None
        except TimeLimit as limit:
            if self._search is not None:
                self._stalled.missing[:] = self._search.pending()
            if self._search is not None or not self._stalled.agreeing:
                return self._stalled._replace(obstacle=limit)
            return self._stalled

    def _follow(self, plan: Plan, first: bool = False) -> str | None:
        self._search = Search(self._query, plan, self._limits, self._watched)
        self._is_first = first
        self._yields_at = _AT_ONCE if first else monotonic() + self._deadline.remaining() / 2
        try:
            result = self._search.run()
        except TimeLimit:
            raise
        except Undecided as obstacle:
            self._stalled = self._stalled._replace(obstacle=obstacle)
            self._stalled.missing[:] = [str(obstacle)]
            result = None
        except _Superseded:
            self._postponed += [plan] if first else []
            result = None
        self._search = None
        if isinstance(result, Certificate):
            return result.text
        if result is not None:
            self._stalled.missing[:] = result.gaps
            if result.obstacle is not None:
                self._stalled = self._stalled._replace(obstacle=result.obstacle)
            if plan.positions is None and not self._objection(result.text, BUILTIN):
                raise _Modelled
        return None

    def _consult(self) -> str | Stalled:
        references = self._open()
        if not references.installed:
            note = "z3 or cvc5 could find a model or instances; neither is installed"
            self._stalled.notes.append(note)
        if references.needs_instances:
            self._postponed = [Plan(self._with_trivial(self._instances), None)]
        while references.is_busy or self._plans or self._postponed:
            late = monotonic() - self._start > self._deadline.remaining()
            late &= len(self._query.assertions) <= _MANY_ASSERTIONS or not self._stalled.agreeing
            if not self._plans and self._postponed and (late or not references.is_busy):
                self._plans.append(self._postponed.pop())
            if not self._plans:
                self._watched.check()
                sleep(_POLL_SECONDS / 2)
            elif certificate := self._follow(self._plans.pop(0)):
                return certificate
        return self._stalled

    def _with_trivial(self, instances: list[str]) -> list[str]:
        trivial = usable(self._open().trivial_instances(), self._query, self._limits)
        return list(dict.fromkeys(instances + trivial))

    def _open(self) -> "References":
        from referee.provers.smt.references import References

        if self._references is None:
            self._references = References(self._query, self._deadline, self._cleanup)
            if self._references.left_out and self._stalled.obstacle is None:
                obstacle = Undecided(self._references.left_out, Reason.UNSUPPORTED)
                self._stalled = self._stalled._replace(obstacle=obstacle)
        return self._references

    def _glance(self) -> None:
        elapsed = monotonic() - self._start
        if self._progress is not None and int(elapsed) > self._shown:
            self._shown = int(elapsed)
            self._progress(f"query {self._query.number}: searching, {self._shown} s")
        if self._references is None and elapsed < self._head_start():
            return
        references = self._open()
        if self._wants_another(references):
            references.start_next()
        for opinion in references.opinions():
            self._hear(opinion)
        if self._search is None or monotonic() < self._yields_at:
            return
        # Without instances, a search seldom ends well. It can wait until there is no better.
        if references.needs_instances and not self._search.plan.instances and self._is_first:
            self._stalled.missing[:] = ["instances of the quantifiers"]
            raise _Superseded
        if self._plans:
            raise _Superseded

    def _head_start(self) -> float:
        search = self._search
        return _HEAD_START_SECONDS / (3 if search is not None and search.has_quantifiers else 1)

    def _wants_another(self, references: "References") -> bool:
        """Each solver takes time from the others, so a second must have something to add."""
        if not references.waiting:
            return False
        if self._stalled.agreeing and not references.needs_instances:
            return self._search is None and not self._plans and not self._postponed
        if references.running and self._search is not None and not references.needs_instances:
            # It could only add a model, so our own search has the first half of the time.
            return monotonic() - self._start > self._deadline.remaining()
        if self._has_core and (self._search is not None or self._plans):
            return references.seconds > 3 * _PATIENCE_SECONDS
        return not references.running or self._fell_short or references.seconds > _PATIENCE_SECONDS

    def _hear(self, opinion: "Opinion") -> None:
        notes, solver = self._stalled.notes, opinion.solver
        if opinion.status == "sat":
            objection = self._objection(opinion.text, solver)
            if not objection:
                raise _Modelled
            notes.append(f"{solver} answers sat, but its model is not verified: {objection}")
        elif opinion.status == "unsat":
            if solver not in self._stalled.agreeing:
                self._stalled.agreeing.append(solver)
                notes.append(f"{solver} answers unsat, which is no proof")
            self._plan(opinion)
        elif opinion.status == "failed":
            notes.append(f"{solver} failed: {opinion.text}")
        else:
            notes.append(f"{solver} answers {opinion.status}")

    def _plan(self, opinion: "Opinion") -> None:
        references, core = self._open(), opinion.core
        if not references.needs_instances:
            # Starting again loses the work so far, so a late core must save more.
            left = self._deadline.remaining()
            worth = _MUCH_SMALLER / (1 + 4 * (monotonic() - self._start) / max(left, 1.0))
            if core and len(core) < worth * len(self._query.assertions):
                self._plans.insert(0, Plan([], core))
        elif opinion.instances is not None:
            instances = usable(opinion.instances, self._query, self._limits)
            if core is not None:
                self._has_core = True
                self._plans.insert(0, Plan(instances, core))
                if self._search is not None and self._search.plan.positions is None:
                    self._yields_at = _AT_ONCE
                return
            # These do not suffice as they are, but they may with others.
            self._fell_short = True
            self._instances = self._with_trivial(self._instances + instances)
            self._plans.append(Plan(self._instances, None))
