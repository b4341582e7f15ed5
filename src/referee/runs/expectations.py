"""Holds an answer against the benchmark's `:status`, and against an earlier run's answer."""

from dataclasses import replace
from typing import Final

from referee.runs.rows import Row
from referee.verdict import Reason

EARLIER_ANSWER: Final = "earlier_answer"
WITH_A_MODEL: Final = frozenset({"sat", "optimal", "feasible"})
_DECISIONS: Final = {"sat", "unsat"}
# These say more than "the answer changed" would.
_NO_ANSWER: Final = (
    Reason.SOLVER_TIMEOUT,
    Reason.SOLVER_MEMORY,
    Reason.SOLVER_CRASH,
    Reason.PROTOCOL_ERROR,
    Reason.UNREADABLE_INPUT,
)


def held_to(row: Row, declared: str, earlier: str, expect_sat: bool) -> Row:
    """Evidence outranks `:status`, which makes a defect only of an answer that has none."""
    row = replace(row, declared_status=declared, extra={**row.extra, EARLIER_ANSWER: earlier})
    if disputes(row):
        row = replace(row, detail=f"{row.detail}; the benchmark's :status is {declared}")
        if row.reason in (Reason.NO_EVIDENCE, Reason.TIME_LIMIT):
            row = replace(row, reason=Reason.REFERENCE_DISAGREES)
    if earlier:
        changed = differs_from_earlier(row)
    else:
        changed = not WITH_A_MODEL.issuperset(row.answer.split())
    if expect_sat and changed and row.reason not in _NO_ANSWER:
        detail = f"expected {earlier or 'sat'}, but got {row.answer}; {row.detail}"
        row = replace(row, reason=Reason.ANSWER_CHANGED, detail=detail, command="")
    return row


def disputes(row: Row) -> bool:
    """Whether the benchmark's `:status` and the solver contradict each other."""
    pairs = zip(row.declared_status.split(), row.answer.split(), strict=False)
    return any(set(pair) == _DECISIONS for pair in pairs)


def differs_from_earlier(row: Row) -> bool:
    earlier = row.extra.get(EARLIER_ANSWER)
    return bool(earlier and row.answer) and row.answer != earlier
