"""A second opinion on a query: a model that we were given, or another solver's answer.

Agreement is only ever `undecided`. In a disagreement, a verified model or a certificate decides,
since the second opinion may be the wrong one.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from referee.judge.check import judge
from referee.judge.options import Options
from referee.smt.syntax.scopes import Query
from referee.solvers.output import Reply
from referee.solvers.script import SplitScript
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.record import WITNESS_FILE, Record
from referee.trials.validators import Question, Validators
from referee.verdict import Artifact, Claim, InputError, Outcome, Reason, Verdict

_LINES_SHOWN = 20


def verified_models(witness: Source, problem: Source, options: Options) -> list[Claim]:
    verdict = judge(problem, witness, options._replace(prove=False, claim="sat"))
    return [each for each in verdict.claims if each.claim == "model" and each.reason is None]


class SecondOpinion:
    def __init__(
        self,
        solver: Solver,
        reference: Solver | None,
        witnesses: tuple[str, ...],
        problem: Source,
        validators: Validators,
    ) -> None:
        self._solver = solver
        self._reference = reference
        self._witnesses = witnesses
        self._problem = problem
        self._validators = validators

    def judge(self, question: Question) -> Record:
        """The validators' record, unless a second opinion shows more."""
        status, number = question.reply.status, question.record.query or 1
        if status == "unsat" and number in self._models:
            return _model_exists(question, *self._models[number])
        # A reference gets the assertions alone, and so answers another question than an optimiser.
        optimizes = isinstance(question.query, Query) and question.query.optimization is not None
        if self._reference is None or optimizes:
            return self._validated(question)
        # After `unsat` it is asked first, because its model would spare us a search.
        own = self._validated(question) if status == "sat" else None
        if own is not None and "model" in own.checked:
            return own
        reply = self._ask(self._reference, question)
        is_independent = self._reference.identity != self._solver.identity
        return replace(self._weighed(question, own, reply, is_independent), reference=reply.status)

    @cached_property
    def _models(self) -> dict[int, tuple[str, str]]:
        """For each query that a witness satisfies: how that was checked, and the witness."""
        found: dict[int, tuple[str, str]] = {}
        for witness in self._witnesses:
            # A step of shrinking can leave a witness behind. The search may still find a model.
            with suppress(InputError), self._validators.allowance as allowance:
                options = self._validators.judging.options(allowance)
                for model in verified_models(Source(WITNESS_FILE, witness), self._problem, options):
                    found.setdefault(model.query or 1, (model.summary, witness))
        return found

    def _ask(self, reference: Solver, question: Question) -> Reply:
        """Where it gives no answer, the status is the reason."""
        query = Source("query.smt2", question.flattened(), self._problem.limits)
        output = reference.ask_smt(SplitScript.of(query))
        return output.replies[0] if output.breakdown is None else Reply.of(output.breakdown.reason)

    def _validated(self, question: Question) -> Record:
        """Our search for evidence consults solvers too, and one may be the solver under test."""
        record = self._validators.judge(question)
        for claim in () if record.verdict is None else record.verdict.claims:
            if claim.reason is not Reason.REFERENCE_AGREES:
                continue
            # Where the user names a reference, the gate allows its agreement and no other's.
            if self._reference or set(claim.facts.get("agreeing", ())) <= {self._solver.identity}:
                claim.reason = Reason.NO_EVIDENCE
                claim.summary = "there is no certificate, and no other solver's agreement counts"
                record = _amended(question, record)
        return record

    def _weighed(
        self, question: Question, own: Record | None, reply: Reply, is_independent: bool
    ) -> Record:
        status, proof = question.reply.status, None
        name = "model" if status == "sat" else "unsat"
        if {status, reply.status} == {"sat", "unsat"}:
            theirs = self._validators.own(question._replace(reply=reply), prove=True).verdict
            proof = None if theirs is None else theirs.claims[0]
        if proof is not None and proof.outcome is Outcome.VERIFIED:
            if status == "unsat":
                return _model_exists(question, proof.summary, reply.text)
            summary = f"no model exists: {proof.summary}"
            claim = Claim(name, Reason.PROVEN_UNSAT, summary, artifact=proof.artifact)
            return question.decided(Verdict([claim]))
        own = own or self._validated(question)
        if own.failure is not None or name in own.checked:
            return own
        if proof is not None:
            summary = f"the reference answers {reply.status}, and neither answer is proved"
            claim = Claim(name, Reason.REFERENCE_DISAGREES, summary, details=[proof.summary])
        elif reply.status == status == "unsat" and is_independent:
            summary = "there is no certificate, and the reference answers unsat too"
            claim = Claim(name, Reason.REFERENCE_AGREES, summary, details=[own.detail])
        else:
            return own
        return _amended(question, own, claim)


def _amended(question: Question, record: Record, first: Claim | None = None) -> Record:
    """Decides `record` again, perhaps with another claim about the status."""
    assert record.verdict is not None
    claims, left_out = list(record.verdict.claims), record.not_checked
    if first is not None:
        others = [claim for claim in claims if claim.claim != first.claim]
        # The first undecided claim gives the reason, and an unproved core must not pass as agreed.
        claims = [*others, first] if first.reason is Reason.REFERENCE_AGREES else [first, *others]
        left_out = tuple(name for name in left_out if name != first.claim)
    return question.decided(Verdict(claims, not_checked=left_out), record.validator)


def _model_exists(question: Question, how: str, witness: str) -> Record:
    claim = Claim(
        "unsat",
        Reason.MODEL_EXISTS,
        f"there is a model: {how}",
        details=witness.splitlines()[:_LINES_SHOWN],
        facts={"model": witness},
        artifact=Artifact(".rsmt2", witness),
    )
    return replace(question.decided(Verdict([claim])), witness=witness)
