"""What came of one trial."""

import json
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Final, Self

from referee.judge.options import Family
from referee.solvers.output import Breakdown, Output
from referee.solvers.process import KEPT_OF_A_LOG
from referee.trials.failure import Category, Failure, symptom_of
from referee.verdict import VERIFIED, Grounds, Outcome, Reason, Verdict

if TYPE_CHECKING:
    from referee.trials.settlement import Settlement

RESPONSE_FILES: Final = {Family.SMT: "response.rsmt2", Family.LINEAR: "response.sol"}
WITNESS_FILE: Final = "witness.rsmt2"
EVIDENCE_FILE: Final = "evidence.txt"
AGREED: Final = "agreed"
REFUSED: Final = "refused"


@dataclass(frozen=True, slots=True)
class Record:
    """For SMT, `queries` has one for each query, and the whole has their gravest reason."""

    grounds: Grounds
    detail: str
    family: Family = Family.SMT
    answer: str = ""
    """The solver's status, or one for each query."""
    output: Output | None = None
    verdict: Verdict | None = None
    """None where there was no answer to judge."""
    symptom: str = ""
    not_checked: tuple[str, ...] = ()
    validator: str = ""
    """Who decided, or tried to: referee, dolmen, z3-only or z3-fallback."""
    validator_log: str = ""
    widened_logic: str = ""
    seconds: float = 0.0
    """Of the whole trial or, for one query, of the solver."""

    queries: tuple["Record", ...] = ()
    omitted: int = 0
    """How many later queries were not sent."""
    query: int | None = None
    declared_status: str = ""
    """The script's own `:status`."""
    logic: str = ""
    checked: tuple[str, ...] = ()
    """The parts of a query's reply that were decided."""
    reference: str = ""
    """What the reference answered, or why it did not."""
    witness: str | None = None
    """An answer whose verified model refutes `unsat`."""

    objective: str = ""
    """The value of the solver's point."""
    bound: str = ""
    """The bound on the optimum that we proved or, with no proof, the one that the solver stated."""
    within_gap: bool = False
    """Whether a better point exists, but inside the gap that the solver is allowed."""
    oracle: str = ""
    """Whether enumeration agreed or refused, or else the direction in which the solver differs."""
    settlement: "Settlement | None" = None
    """The dispute with enumeration, if there is one."""

    @property
    def reason(self) -> Reason | None:
        return None if self.grounds is VERIFIED else self.grounds

    @property
    def outcome(self) -> Outcome:
        return VERIFIED if self.grounds is VERIFIED else self.grounds.outcome

    @property
    def failure(self) -> Failure | None:
        """Present exactly for a refutation or a defect."""
        reason, refuted = self.reason, None if self.verdict is None else self.verdict.decisive
        if reason is not None and reason.outcome is Outcome.REFUTED and refuted is not None:
            category = Category.WITHIN_GAP if self.within_gap else Category.FAULT
            category = Category.TOLERANCE_LEAK if reason is Reason.TOLERANCE_LEAK else category
            return Failure(category, reason, str(refuted.claim), "unbounded" in refuted.facts)
        if reason is None or not reason.is_defect:
            return None
        claim = None if self.settlement is None else self.settlement.convictions.get("oracle")
        if claim is not None and claim.reason is not None:
            return Failure(Category.ORACLE_FAULT, claim.reason, str(claim.claim))
        return Failure(Category.DEFECT, reason, self.symptom)

    @property
    def convicted(self) -> list[str]:
        if self.settlement is not None:
            return list(self.settlement.convictions)
        return ["solver"] if self.outcome is Outcome.REFUTED else []

    @property
    def evidence(self) -> str:
        parts = [] if self.settlement is None else [f"{self.settlement}\n"]
        if self.verdict is not None and self.verdict.outcome is Outcome.REFUTED:
            # The many right answers of a long script would bury the wrong one.
            claims = [each for each in self.verdict.claims if each.outcome is Outcome.REFUTED]
            parts.append(f"{Verdict(claims) if self.queries[1:] else self.verdict}\n")
        return "\n".join(parts) or f"{self.detail}\n"

    def because(self, reason: Reason, detail: str) -> Self:
        return replace(self, grounds=reason, detail=detail)

    def broken_by(self, breakdown: Breakdown) -> Self:
        symptom = symptom_of(breakdown)
        return replace(self, grounds=breakdown.reason, detail=str(breakdown), symptom=symptom)

    def judged(self, verdict: Verdict, validator: str) -> Self:
        return replace(
            self,
            grounds=verdict.reason or VERIFIED,
            detail=_detail_of(verdict),
            verdict=verdict,
            not_checked=verdict.not_checked,
            validator=validator,
        )

    def files(self) -> dict[str, str]:
        """All that is kept of it, by file name. Only a response that was judged may be long."""
        files = {"validator.txt": self.validator_log[:KEPT_OF_A_LOG], WITNESS_FILE: self.witness}
        if (output := self.output) is not None:
            whole = output.breakdown is None or self.outcome is Outcome.REFUTED
            files["transcript.smt2"] = output.transcript[: None if whole else KEPT_OF_A_LOG]
        kept = {name: text for name, text in files.items() if text}
        if output is not None:
            kept[RESPONSE_FILES[self.family]] = output.text[: None if whole else KEPT_OF_A_LOG]
            kept["stdout.txt"] = output.execution.stdout[:KEPT_OF_A_LOG]
            kept["stderr.txt"] = output.execution.stderr[:KEPT_OF_A_LOG]
        if self.outcome is Outcome.REFUTED or self.settlement is not None:
            kept[EVIDENCE_FILE] = self.evidence
        if self.settlement is not None:
            kept["settlement.json"] = json.dumps(self.settlement.to_json()) + "\n"
        if self.verdict is not None:
            kept["evidence.json"] = json.dumps(self.verdict.to_json()) + "\n"
            for claim in self.verdict.claims:
                if claim.artifact is not None:
                    query = "" if claim.query is None else f"-{claim.query}"
                    kept[f"{claim.claim}{query}{claim.artifact.suffix}"] = claim.artifact.text
        return kept


def _detail_of(verdict: Verdict) -> str:
    if (decisive := verdict.decisive) is not None:
        return f"{decisive.claim}: {decisive.summary}"
    names = ", ".join(dict.fromkeys(claim.claim for claim in verdict.claims))
    return f"verified: {names}" if names else "no claim was checked"
