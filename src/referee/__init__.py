"""Check the answers of LP, MILP and SMT solvers in exact arithmetic.

The names in `__all__` are the public API; nothing else in the package is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.limits import Limits
from referee.verdict import (
    Claim,
    InputError,
    Outcome,
    Reason,
    RefereeError,
    Refuted,
    Undecided,
    Verdict,
)

if TYPE_CHECKING:
    from referee.fuzz.crosscheck import crosscheck
    from referee.judge.check import check
    from referee.judge.explain import Explanation, explain
    from referee.judge.solve import Solution, solve
    from referee.judge.verify import verify
    from referee.linear.matrices import linear_problem

__version__ = "0.1.0"

__all__ = [
    "Claim",
    "Explanation",
    "InputError",
    "Limits",
    "Outcome",
    "Reason",
    "RefereeError",
    "Refuted",
    "Solution",
    "Undecided",
    "Verdict",
    "check",
    "crosscheck",
    "explain",
    "linear_problem",
    "solve",
    "verify",
]

# Imported on first use, because some of them load libraries that take longer than a check.
_LAZY = {
    "Explanation": "referee.judge.explain",
    "Solution": "referee.judge.solve",
    "check": "referee.judge.check",
    "crosscheck": "referee.fuzz.crosscheck",
    "explain": "referee.judge.explain",
    "linear_problem": "referee.linear.matrices",
    "solve": "referee.judge.solve",
    "verify": "referee.judge.verify",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
