"""The counts, the gate and the closing words of a run."""

from collections import Counter
from enum import StrEnum
from typing import Any, NamedTuple, Self

from referee.runs.folder import RunFolder
from referee.runs.work import Conclusion
from referee.verdict import Outcome, Reason
from referee.verdict.words import plural


class GateStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"
    INVALID = "invalid"
    INCOMPLETE = "incomplete"


class Count(NamedTuple):
    verdict: str
    reason: str
    rows: int
    remark: str
    """"defect", "allowed", or nothing."""


class Summary(NamedTuple):
    gate: GateStatus
    why: str
    """What decided the gate."""
    claim: str
    notes: list[str]
    counts: list[Count]
    inputs: int

    @classmethod
    def of(cls, run: RunFolder) -> Self:
        """What a complete run recorded, or else an account of the rows so far."""
        if run.complete:
            stored = run.metadata["summary"]
            counts = [Count(**count) for count in stored["counts"]]
            return cls(**{**stored, "gate": GateStatus(stored["gate"]), "counts": counts})
        summary = cls.tally(run, Conclusion("The run is incomplete, so it claims nothing."))
        selected = run.metadata["selected"]
        why = f"{summary.inputs:,}{'' if selected is None else f' of {selected:,}'} inputs are done"
        notes = [f"Not done: {cause}" for cause in run.metadata.get("not_done", ())]
        return summary._replace(gate=GateStatus.INCOMPLETE, why=why, notes=notes)

    @classmethod
    def tally(cls, run: RunFolder, conclusion: Conclusion) -> Self:
        reasons: Counter[Reason | None] = Counter()
        inputs = indirect = 0
        left_out: set[str] = set()
        for entry in run.entries():
            inputs += 1
            reasons.update(row.reason for row in entry.rows)
            indirect += sum(not row.direct for row in entry.rows)
            left_out.update(name for row in entry.rows for name in row.not_checked)
        allowed = run.gate.allow
        counts = [_count(r, reasons[r], allowed) for r in (None, *Reason) if reasons[r]]
        gate, why = _gate(counts, indirect if run.gate.require_direct else 0, conclusion.invalid)
        if left_out:
            why += f" (not checked: {', '.join(sorted(left_out))})"
        return cls(gate, why, conclusion.claim, list(conclusion.notes), counts, inputs)

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "counts": [count._asdict() for count in self.counts]}

    def __str__(self) -> str:
        width = max((len(f"{count.rows:,}") for count in self.counts), default=0)
        table = [
            f"  {count.rows:>{width},}  {count.verdict:<9}  {count.reason}".rstrip()
            + (f" ({count.remark})" if count.remark else "")
            for count in self.counts
        ]
        parts = ([f"GATE {self.gate.upper()}  {self.why}"], table, [self.claim, *self.notes])
        return "\n\n".join("\n".join(part) for part in parts if part)


def _count(reason: Reason | None, rows: int, allowed: tuple[Reason, ...]) -> Count:
    if reason is None:
        return Count(Outcome.VERIFIED, "", rows, "")
    remark = "defect" if reason.is_defect else "allowed" if reason in allowed else ""
    return Count(reason.outcome, reason, rows, remark)


def _gate(counts: list[Count], indirect: int, invalid: bool) -> tuple[GateStatus, str]:
    refuted = sum(c.rows for c in counts if c.verdict == Outcome.REFUTED)
    undecided = Counter[str]()
    for count in counts:
        undecided[count.remark] += count.rows * (count.verdict == Outcome.UNDECIDED)
    if refuted or undecided["defect"]:
        return GateStatus.FAILED, f"{refuted:,} refuted, {plural(undecided['defect'], 'defect')}"
    if invalid or not counts:
        return GateStatus.INVALID, "the solver was not tested on what it was sent"
    if indirect:
        return GateStatus.FAILED, f"{plural(indirect, 'row')} without a direct pass"
    if undecided[""]:
        return GateStatus.UNDECIDED, f"{plural(undecided[''], 'row')} undecided"
    if undecided["allowed"]:
        return GateStatus.PASSED, f"with {plural(undecided['allowed'], 'undecided row')} allowed"
    return GateStatus.PASSED, "every row is verified"
