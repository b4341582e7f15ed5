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
            return self._without_self_agreement(question, self._validators.judge(question))
        # After `unsat` it is asked first, because its model would spare us a search.
        own = self._validators.judge(question) if status == "sat" else None
        if own is not None and "model" in own.checked:
            return own
        reply = self._ask(self._reference, question)
        return replace(self._weighed(question, own, reply, self._reference), reference=reply.status)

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

    def _weighed(
        self, question: Question, own: Record | None, reply: Reply, reference: Solver
    ) -> Record:
        status, proof = question.reply.status, None
        if {status, reply.status} == {"sat", "unsat"}:
            theirs = self._validators.own(question._replace(reply=reply), prove=True).verdict
            proof = None if theirs is None else theirs.claims[0]
        if proof is not None and proof.outcome is Outcome.VERIFIED:
            if status == "unsat":
                return _model_exists(question, proof.summary, reply.text)
            summary = f"no model exists: {proof.summary}"
            return _as(
                question, Claim("model", Reason.PROVEN_UNSAT, summary, artifact=proof.artifact)
            )
        own = own or self._validators.judge(question)
        if own.failure is not None or status in own.checked:
            return own
        if proof is not None:
            summary = f"the reference answers {reply.status}, and neither answer is proved"
            name = "model" if status == "sat" else "unsat"
            return _as(
                question, Claim(name, Reason.REFERENCE_DISAGREES, summary, details=[proof.summary])
            )
        if reply.status == status == "unsat" and reference.identity != self._solver.identity:
            summary = "there is no certificate, and the reference answers unsat too"
            return _as(
                question, Claim("unsat", Reason.REFERENCE_AGREES, summary, details=[own.detail])
            )
        # The user allowed the agreement of this reference, and of no other solver.
        why = (
            "is the solver itself"
            if reply.status == status
            else f"gave no decision ({reply.status})"
        )
        return _no_evidence(question, own, f"the reference {why}")

    def _without_self_agreement(self, question: Question, record: Record) -> Record:
        """Our search for evidence consults solvers too, and one may be the solver under test."""
        decisive = None if record.verdict is None else record.verdict.decisive
        if decisive is None or decisive.reason is not Reason.REFERENCE_AGREES:
            return record
        if set(decisive.facts.get("agreeing", ())) - {self._solver.identity}:
            return record
        return _no_evidence(question, record, "only the solver itself answers so")


def _as(question: Question, claim: Claim) -> Record:
    return question.decided(Verdict([claim]))


def _no_evidence(question: Question, record: Record, why: str) -> Record:
    if record.reason is not Reason.REFERENCE_AGREES:
        return record
    return _as(question, Claim("unsat", Reason.NO_EVIDENCE, f"there is no certificate, and {why}"))


def _model_exists(question: Question, how: str, witness: str) -> Record:
    claim = Claim(
        "unsat",
        Reason.MODEL_EXISTS,
        f"there is a model: {how}",
        details=witness.splitlines()[:_LINES_SHOWN],
        facts={"model": witness},
        artifact=Artifact(".rsmt2", witness),
    )
    return replace(_as(question, claim), witness=witness)
