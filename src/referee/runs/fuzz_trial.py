"""One problem put to a subject: its answer, the judgement, and the identity of any failure."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Final, NamedTuple, Self

from referee.fuzz.failure import Category, Failure
from referee.fuzz.subject import Subject
from referee.judge.options import Family
from referee.runs.examination import Examined, detail_of, evidence_files, examine, recorded
from referee.runs.validation import Judgement, Judging, judge_own
from referee.runs.work import Checkpoint
from referee.solvers.answer import Answer
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import Artifact, Claim, InputError, Outcome, Reason, Verdict

if TYPE_CHECKING:
    from referee.fuzz.linear.settlement import Settlement
    from referee.linear.answer import Answer as LinearAnswer
    from referee.linear.problem import Problem

WITNESS: Final = "witness.rsmt2"
REFUSED: Final = "refused"
AGREED: Final = "agreed"
_UNPROVED: Final = (Reason.NO_EVIDENCE, Reason.TIME_LIMIT)
# It is then not known what the solver meant, so there is nothing to set against the oracle.
_UNCLEAR: Final = (Reason.AMBIGUOUS_CONVENTION, Reason.PRINTED_PRECISION)


class Hearing(NamedTuple):
    examined: Examined
    answer: Answer
    failure: Failure | None = None
    """Present exactly when the row is a finding."""
    oracle: str = ""
    """`AGREED`, `REFUSED`, or the direction in which the solver differs from it."""
    convicted: str = ""
    within_gap: bool = False
    """Whether it is verified although a slightly better point exists."""
    seconds: float = 0.0

    @property
    def evidence(self) -> str:
        return self.examined.files.get("evidence.txt", f"{self.examined.row.detail}\n")


class Trial(NamedTuple):
    subject: Subject
    judging: Judging = Judging()
    witness: str | None = None
    """An SMT answer with a model. If the model is verified, it refutes `unsat` with no search."""
    reference: Solver | None = None
    """Asked for such an answer after each `unsat`."""

    def with_arguments(self, arguments: tuple[str, ...]) -> Self:
        solver = self.subject.solver.with_arguments(*arguments)
        return self._replace(subject=self.subject._replace(solver=solver))

    def hold(
        self, problem: Source, kept_as: str = "", checkpoint: Checkpoint = lambda _: None
    ) -> Hearing:
        started = monotonic()
        hearing = self.hear(problem, self.subject.ask(problem), kept_as, checkpoint)
        return hearing._replace(seconds=monotonic() - started)

    def hear(
        self,
        problem: Source,
        answer: Answer,
        kept_as: str = "",
        checkpoint: Checkpoint = lambda _: None,
    ) -> Hearing:
        answer = answer._replace(claim=answer.claim or self.judging.claim)
        examined = self._refuted_by_witness(problem, answer) or examine(
            self.subject.solver, problem, answer, self.judging, kept_as, checkpoint
        )
        hearing = _graded(examined, answer)
        if self.subject.family is Family.SMT or examined.verdict is None:
            return hearing
        return self._linear(hearing, examined.verdict, problem)

    def models_in(self, witness: Source, problem: Source) -> list[Claim]:
        """The verified `model` claims of an answer."""
        verdict = judge_own(problem, witness, self.judging._replace(prove=False), "sat").verdict
        return [each for each in verdict.claims if each.claim == "model" and each.reason is None]

    def _refuted_by_witness(self, problem: Source, answer: Answer) -> Examined | None:
        statuses = [reply.status for reply in answer.replies]
        if answer.failure is not None or "unsat" not in statuses:
            return None
        for witness in self._witnesses(problem):
            # A step of shrinking can leave a witness behind. The search may still find a model.
            with suppress(InputError):
                for model in self.models_in(Source(WITNESS, witness), problem):
                    if statuses[(model.query or 1) - 1] == "unsat":
                        return _model_exists(recorded(problem, answer), model, witness)
        return None

    def _witnesses(self, problem: Source) -> Iterator[str]:
        if self.witness is not None:
            from referee.fuzz.smt.witness import fitted

            # Fitting drops the helper functions of a solver's model too.
            yield from dict.fromkeys((fitted(self.witness, problem.read()), self.witness))
        if self.reference is not None and (second := self.reference.ask(problem)).failure is None:
            yield second.text

    def _linear(self, hearing: Hearing, verdict: Verdict, source: Source) -> Hearing:
        from referee.fuzz.linear.grading import failure_of, is_beaten
        from referee.fuzz.linear.settlement import Side, read_both

        problem, said = read_both(source, hearing.answer)
        refuted = verdict.decisive if verdict.outcome is Outcome.REFUTED else None
        if self.subject.oracle and verdict.reason not in _UNCLEAR:
            hearing, settlement = self._against_oracle(hearing, problem, said)
            if settlement is not None and refuted is None:
                refuted = settlement.convictions.get(Side.SOLVER)
        if refuted is None:
            is_verified = hearing.examined.row.reason is None
            return hearing._replace(within_gap=is_verified and is_beaten(verdict, problem, said))
        return hearing._replace(failure=failure_of(refuted, verdict, problem, said))

    def _against_oracle(
        self, hearing: Hearing, problem: "Problem", said: "LinearAnswer"
    ) -> tuple[Hearing, "Settlement | None"]:
        from referee.provers.enumeration import Refusal

        examined = hearing.examined
        if said.status is None or not said.status.needs_proof:
            if examined.row.reason is None:
                detail = "it gives no status to set against enumeration; --claim supplies one"
                examined = examined.because(Reason.NO_CLAIM, detail)
            return hearing._replace(examined=examined), None
        try:
            settlement = self.subject.settle(problem, said)
        except Refusal as refusal:
            if not examined.row.is_finding:
                examined = examined.because(Reason.UNSUPPORTED, str(refusal))
            return hearing._replace(examined=examined, oracle=REFUSED), None
        if settlement.direction is not None:
            return _disputed(hearing, settlement), settlement
        if examined.row.reason in _UNPROVED:
            examined = examined.because(Reason.REFERENCE_AGREES, settlement.summary)
        return hearing._replace(examined=examined, oracle=AGREED), settlement


def _graded(examined: Examined, answer: Answer) -> Hearing:
    row, verdict = examined.row, examined.verdict
    if row.reason is None or not row.is_finding:
        return Hearing(examined, answer)
    if row.outcome is Outcome.REFUTED and verdict is not None and verdict.decisive is not None:
        failure = Failure(Category.FAULT, row.reason, str(verdict.decisive.claim))
        return Hearing(examined, answer, failure, convicted="solver")
    return Hearing(examined, answer, Failure(Category.DEFECT, row.reason, _symptom(row.detail)))


def _symptom(detail: str) -> str:
    """How a breakdown is told, without the numbers that change as a problem shrinks."""
    ending, colon, words = detail.partition(":")
    return ending + colon + re.sub(r"[\d\W_]+", " ", re.sub(r"\S*/\S*", "", words))[:40]


def _model_exists(examined: Examined, model: Claim, witness: str) -> Examined:
    claim = Claim(
        "unsat",
        Reason.MODEL_EXISTS,
        f"there is a model: {model.summary}",
        details=witness.splitlines()[:20],
        facts={"model": witness},
        artifact=Artifact(".rsmt2", witness),
        query=model.query,
    )
    verdict = Verdict([claim], answer=examined.row.answer)
    files = evidence_files(Judgement(verdict, claim.reason, "referee"))
    row = replace(examined.row, reason=claim.reason, detail=detail_of(verdict), validator="referee")
    return Examined(row, examined.files | files | {WITNESS: witness}, verdict)


def _disputed(hearing: Hearing, settlement: "Settlement") -> Hearing:
    """A row's verdict is on the solver, so a convicted oracle is a defect and no refutation."""
    from referee.fuzz.linear.settlement import Side

    examined, failure = hearing.examined, hearing.failure
    evidence = "\n".join(filter(None, [f"{settlement}\n", examined.files.get("evidence.txt")]))
    files = {"evidence.txt": evidence, "settlement.json": json.dumps(settlement.to_json()) + "\n"}
    solver, oracle = (settlement.convictions.get(side) for side in (Side.SOLVER, Side.ORACLE))
    reason = examined.row.reason if failure else None if solver is None else solver.reason
    if failure is None and solver is None:
        failure = Failure(Category.DEFECT, Reason.REFERENCE_DISAGREES, str(settlement.direction))
        if oracle is not None and oracle.reason is not None:
            failure = Failure(Category.ORACLE_FAULT, oracle.reason, str(oracle.claim))
    detail = settlement.summary if settlement.convictions or not reason else examined.row.detail
    examined = examined.because(reason or Reason.REFERENCE_DISAGREES, detail)
    return hearing._replace(
        examined=examined._replace(files=examined.files | files),
        failure=failure,
        oracle=str(settlement.direction),
        convicted=" ".join(dict.fromkeys([*hearing.convicted.split(), *settlement.convictions])),
    )
