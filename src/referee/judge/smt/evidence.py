"""Settles a query: the provers suggest a certificate or a model, and the checkers decide.

The provers get a copy of the query, and only text comes back from them.
"""

from typing import NamedTuple

from referee.judge.options import Options
from referee.judge.smt.model import judge_model
from referee.judge.smt.replay import describe
from referee.limits import Deadline, TimeLimit
from referee.provers.smt.hints import read_hints
from referee.provers.smt.inquiry import BUILTIN, Inquiry, Stalled
from referee.smt.refutation.checker import check_certificate
from referee.smt.refutation.statement import InvalidCertificate
from referee.smt.syntax.copies import copy_of
from referee.smt.syntax.scopes import Assertion, Query
from referee.source import Source
from referee.verdict import Artifact, Claim, InputError, Outcome, Reason, Undecided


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


class Unsettled(Undecided):
    """The message has a line for each thing that was tried."""

    def __init__(self, stalled: Stalled) -> None:
        self.facts = {"agreeing": stalled.agreeing, "missing": stalled.missing}
        """The other solvers that answer unsat, and what our prover lacked."""
        reason = stalled.obstacle.reason if stalled.obstacle else Reason.NO_EVIDENCE
        summary = str(stalled.obstacle or "found neither a certificate nor a model")
        if stalled.agreeing and not isinstance(stalled.obstacle, TimeLimit):
            reason = Reason.REFERENCE_AGREES
            summary = "another solver agrees, but the built-in prover found no certificate"
        missing = [f"missing: {'; '.join(stalled.missing)}"] if stalled.missing else []
        super().__init__("\n".join([summary, *missing, *stalled.notes]), reason)


def settle(query: Query, options: Options) -> Certified | Satisfied:
    """Raises `Undecided`."""
    copy, deadline = copy_of(query), options.search_deadline()
    instances = [] if options.hints is None else read_hints(options.hints, copy)
    verified: list[Satisfied] = []

    def objection(model: str, finder: str) -> str:
        claim = _judge_candidate(
            query, Source(f"{finder}'s model", model), finder, options, deadline
        )
        if claim.outcome is not Outcome.VERIFIED:
            return claim.summary or "it is not verified"
        verified.append(Satisfied(model, finder, claim))
        return ""

    found = Inquiry(copy, options.limits, deadline, objection, options.progress).run(instances)
    if verified:
        return verified[0]
    if isinstance(found, str):
        return _certified(query, found, options)
    raise Unsettled(found or Stalled(None, [], [], []))


def _judge_candidate(
    query: Query, model: Source, finder: str, options: Options, deadline: Deadline
) -> Claim:
    # Our own prover's candidates are many and often wrong, so they are worth no search.
    options = options._replace(deadline=deadline, prove=options.prove and finder != BUILTIN)
    try:
        return judge_model(query, model, options)
    except InputError as error:
        return Claim("model", Reason.UNREADABLE_INPUT, str(error))


def _certified(query: Query, certificate: str, options: Options) -> Certified:
    # The problem passed the limit on size, and its certificate is ours.
    limits = options.limits._replace(max_size=max(len(certificate), options.limits.max_size))
    try:
        source = Source("certificate", certificate, limits, options.deadline)
        refutation = check_certificate(query, source)
    except (InvalidCertificate, InputError) as error:
        message = f"the checker rejected the prover's certificate, which is a bug: {error}"
        raise Undecided(message, Reason.NO_EVIDENCE) from error
    claim = describe("unsat", query, refutation)
    claim.artifact = Artifact(".cert", certificate)
    return Certified(claim, [query.assertions[index] for index in refutation.core])
