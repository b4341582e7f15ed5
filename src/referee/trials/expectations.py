"""Holds an answer against the benchmark's `:status`, and against an earlier run's answer."""

from dataclasses import replace
from typing import Final, NamedTuple

from referee.trials.record import Record
from referee.verdict import Reason

WITH_A_MODEL: Final = frozenset({"sat", "optimal", "feasible"})
# These say more than "the answer changed" would.
_NO_ANSWER: Final = (
    Reason.SOLVER_TIMEOUT,
    Reason.SOLVER_MEMORY,
    Reason.SOLVER_CRASH,
    Reason.SOLVER_UNSUPPORTED,
    Reason.PROTOCOL_ERROR,
    Reason.UNREADABLE_INPUT,
)


class Expectation(NamedTuple):
    binds: bool = False
    """Whether a changed answer is a defect."""
    earlier: str = ""
    """The answers of an earlier run. Without them, each is expected to have a model."""

    def applied(self, record: Record) -> Record:
        """To the record of one query, or of a linear problem."""
        if contradict(record.declared_status, record.answer):
            # Evidence outranks `:status`, which makes a defect only of an answer that has none.
            is_unproved = record.reason in (Reason.NO_EVIDENCE, Reason.TIME_LIMIT)
            detail = f"{record.detail}; the benchmark's :status is {record.declared_status}"
            grounds = Reason.REFERENCE_DISAGREES if is_unproved else record.grounds
            record = replace(record, grounds=grounds, detail=detail)
        earlier = self.earlier_answer(record.query or 1)
        changed = record.answer != earlier if earlier else record.answer not in WITH_A_MODEL
        if self.binds and record.answer and changed and record.reason not in _NO_ANSWER:
            detail = f"expected {earlier or 'sat'}, but got {record.answer}; {record.detail}"
            return record.because(Reason.ANSWER_CHANGED, detail)
        return record

    def earlier_answer(self, query: int) -> str:
        return "".join(self.earlier.split()[query - 1 : query])


def contradict(statuses: str, others: str) -> bool:
    pairs = zip(statuses.split(), others.split(), strict=False)
    return any(set(pair) == {"sat", "unsat"} for pair in pairs)
