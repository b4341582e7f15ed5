"""The identity of a failure: findings are grouped by it, and shrinking preserves it."""

from enum import StrEnum
from typing import NamedTuple, assert_never

from referee.verdict import Reason


class Category(StrEnum):
    """What a run counts apart, gravest first."""

    FAULT = "fault"
    ORACLE_FAULT = "oracle-fault"
    DEFECT = "defect"
    TOLERANCE_LEAK = "tolerance-leak"
    WITHIN_GAP = "within-gap"


class Failure(NamedTuple):
    category: Category
    reason: Reason
    symptom: str
    """The claim that is refuted or, for a defect, how the solver broke down."""
    unbounded: bool = False
    """Whether the solver missed a ray. Some do so often, which would hide their other faults."""

    @property
    def kind(self) -> str:
        """A name that serves for a folder."""
        match self.category:
            case Category.FAULT:
                return "missed-ray" if self.unbounded else self.reason
            case Category.ORACLE_FAULT:
                return f"oracle-{self.reason}"
            case Category.DEFECT:
                return self.reason
            case Category.TOLERANCE_LEAK | Category.WITHIN_GAP:
                return self.category
            case unexpected:
                assert_never(unexpected)
