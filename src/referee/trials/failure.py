"""The identity of a failure: findings are grouped by it, and shrinking preserves it.

It holds no number, name or place, since a smaller problem fails with other ones.
"""

import re
from enum import StrEnum
from typing import NamedTuple, assert_never

from referee.solvers.child.framing import head
from referee.solvers.output import Breakdown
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


def symptom_of(breakdown: Breakdown) -> str:
    """A solver's log varies with the problem, so a crash is known by its very last words."""
    ending, _, said = breakdown.detail.partition(":")
    words = re.findall("[A-Za-z]{3,}", re.sub(r"\S*/\S*", "", said))
    if breakdown.reason is Reason.SOLVER_CRASH:
        return " ".join([head(breakdown.command), ending, *words[-3:]])
    return " ".join([head(breakdown.command), re.sub(r"\d", "", ending), *words[:5]])
