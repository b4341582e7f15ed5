"""Settles a query: the provers suggest a certificate or a model, and the checkers decide."""

from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic, sleep
from typing import TYPE_CHECKING, Final, NamedTuple

from referee.judge.options import Options
from referee.judge.smt.model import judge_model
from referee.judge.smt.replay import describe
from referee.limits import Deadline, TimeLimit
from referee.provers.smt.hints import read_hints, usable
from referee.provers.smt.search import Candidate, search
from referee.smt.refutation.checker import check_certificate
from referee.smt.refutation.rules import InvalidCertificate
from referee.smt.syntax.scopes import Assertion, Query
from referee.source import Source
from referee.verdict import Artifact, Claim, InputError, Outcome, Reason, Undecided

if TYPE_CHECKING:
    from referee.provers.smt.references import Opinion, References

_POLL_SECONDS: Final = 0.01
_HEAD_START_SECONDS: Final = 1.0
"""How long our prover works alone, before another solver starts to look for a model."""


class Certified(NamedTuple):
    """A certificate was checked. `claim` says so, and holds it."""

    claim: Claim
    core: list[Assertion]


class Satisfied(NamedTuple):
    """A model was verified."""

    model: str
    finder: str
    check: Claim

    @property
    def artifact(self) -> Artifact:
        return Artifact(".rsmt2", f"sat\n{self.model}")


def settle(query: Query, options: Options) -> Certified | Satisfied:
    """Raises `Undecided`, whose message has a line for each thing that was tried."""
    instances = [] if options.hints is None else read_hints(options.hints, query)
    with ExitStack() as cleanup:
        found = _Inquiry(query, options, cleanup).run(instances)
    if isinstance(found, Satisfied):
        return found
    # The problem passed the limit on size, and its certificate is ours.
    limits = options.limits._replace(max_size=len(found))
    try:
        refutation = check_certificate(
            query, Source("certificate", found, limits, options.deadline)
        )
    except InvalidCertificate as error:
        message = f"the checker rejected the prover's certificate, which is a bug: {error}"
        raise Undecided(message, Reason.NO_EVIDENCE) from error
    claim = describe("unsat", query, refutation)
    claim.artifact = Artifact(".cert", found)
    return Certified(claim, [query.assertions[index] for index in refutation.core])


class _Overtaken(Exception):
    def __init__(self, model: Satisfied) -> None:
        self.model = model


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


class _Inquiry:
    def __init__(self, query: Query, options: Options, cleanup: ExitStack) -> None:
        self._query = query
        self._options = options
        self._cleanup = cleanup
        self._deadline = options.search_deadline()
        self._watched = _Watched(self._deadline, self._glance)
        self._start = monotonic()
        self._shown = 0
        self._references: References | None = None
        self._obstacle: Undecided | None = None
        """What stopped our prover, or kept the query from the other solvers."""
        self._unprintable = False
        self._agreeing: list[str] = []
        self._fresh_instances: list[list[str]] = []
        self._notes: list[str] = []

    def run(self, instances: list[str]) -> str | Satisfied:
        """A certificate that has yet to be checked, or a verified model."""
        prover_gave_up = False
        try:
            found = self._prove(instances)
            prover_gave_up = True
            found = found or self._consult(instances)
        except _Overtaken as overtaken:
            return overtaken.model
        except TimeLimit as limit:
            if not (prover_gave_up and self._agreeing):
                self._obstacle = limit
            found = None
        if found is None:
            raise self._undecided()
        return found

    def _prove(self, instances: list[str]) -> str | Satisfied | None:
        try:
            result = search(self._query, instances, self._options.limits, self._watched)
        except TimeLimit:
            raise
        except Undecided as obstacle:
            self._obstacle = obstacle
            return None
        if not isinstance(result, Candidate):
            return result.text
        return None if instances and self._references else self._verify(result.text, "builtin")

    def _consult(self, instances: list[str]) -> str | Satisfied | None:
        references = self._open_references()
        if references is None:
            return None
        if not references.waiting and not references.running and not self._notes:
            self._notes.append("z3 or cvc5 could find a model or instances; neither is installed")
        while references.waiting:
            references.start_next()
        self._fresh_instances.append(references.skolemized.trivial_instances())
        while references.running or self._fresh_instances:
            fresh = self._fresh_instances.pop(0) if self._fresh_instances else []
            if fresh:
                instances = usable(instances + fresh, self._query, self._options.limits)
                if found := self._prove(instances):
                    return found
            else:
                sleep(_POLL_SECONDS / 2)
                self._watched.check()
        return None

    def _open_references(self) -> "References | None":
        from referee.provers.smt.references import References

        if self._references is None and not self._unprintable:
            try:
                self._references = References(self._query, self._deadline, self._cleanup)
            except Undecided as obstacle:
                self._obstacle, self._unprintable = obstacle, True
        return self._references

    def _glance(self) -> None:
        elapsed = monotonic() - self._start
        if self._options.progress is not None and int(elapsed) > self._shown:
            self._shown = int(elapsed)
            self._options.progress(f"query {self._query.number}: searching, {self._shown} s")
        references = self._open_references() if elapsed > _HEAD_START_SECONDS else self._references
        if references is None:
            return
        half_time = elapsed > self._deadline.remaining()
        if references.waiting and (half_time or not references.running):
            references.start_next()
        for opinion in references.finished():
            self._hear(opinion)

    def _hear(self, opinion: "Opinion") -> None:
        if opinion.status == "sat":
            if model := self._verify(opinion.text, opinion.solver):
                raise _Overtaken(model)
        elif opinion.status == "unsat":
            self._agreeing.append(opinion.solver)
            self._notes.append(f"{opinion.solver} answers unsat, which is no proof")
            self._fresh_instances.append(opinion.instances)
        elif opinion.status == "failed":
            self._notes.append(f"{opinion.solver} failed: {opinion.text}")
        else:
            self._notes.append(f"{opinion.solver} answers {opinion.status}")

    def _verify(self, model: str, finder: str) -> Satisfied | None:
        options = self._options._replace(deadline=self._deadline)
        try:
            claim = judge_model(self._query, Source(f"{finder}'s model", model), options)
        except InputError as error:
            claim = Claim("model", Reason.UNREADABLE_INPUT, str(error))
        if claim.outcome is Outcome.VERIFIED:
            return Satisfied(model, finder, claim)
        if finder != "builtin":
            self._notes.append(
                f"{finder} answers sat, but its model is not verified: {claim.summary}"
            )
        return None

    def _undecided(self) -> Undecided:
        reason: Reason | None
        if self._agreeing and not isinstance(self._obstacle, TimeLimit):
            reason = Reason.REFERENCE_AGREES
            summary = "another solver agrees, but the built-in prover found no certificate"
        elif self._obstacle is not None:
            reason, summary = self._obstacle.reason, str(self._obstacle)
        else:
            reason, summary = Reason.NO_EVIDENCE, "found neither a certificate nor a model"
        return Undecided("\n".join([summary, *self._notes]), reason)
