"""What the caller asks of a judgement."""

from collections.abc import Callable
from enum import StrEnum
from typing import Final, NamedTuple

from referee.limits import DEFAULT_LIMITS, NEVER, Deadline, Limits
from referee.source import Source

DEFAULT_SEARCH_SECONDS: Final = 10.0
_LINEAR_SUFFIXES: Final = (".mps", ".lp", ".qps", ".fmps")
_SMT_SUFFIXES: Final = (".smt2", ".smt")


class Options(NamedTuple):
    prove: bool = True
    claim: str | None = None
    """The status to judge where the answer prints none."""
    tolerance: str | None = None
    """Exact text such as "1e-6" or "1/3", like `gap`; None is the default."""
    gap: str | None = None
    hints: Source | None = None
    """Quantifier instances that the solver exported."""
    limits: Limits = DEFAULT_LIMITS
    deadline: Deadline = NEVER
    """An explicit time limit, which covers reading and evaluation too."""
    search_seconds: float | None = None
    """Limits each search for evidence. Without it that is `deadline`, or else ten seconds."""
    progress: Callable[[str], None] | None = None
    """Receives a line about a long search now and then."""
    column: str | None = None
    """The heading, or the number from 1, of the column of a table that holds the plan."""
    jobs: int = 1
    """How many cores a search may use."""
    kept: dict[str, object] | None = None
    """Holds what was last read. A process that is about to end saves time by never freeing it."""

    def search_deadline(self) -> Deadline:
        """The end of a search that starts now."""
        seconds = self.search_seconds
        if seconds is None:
            unlimited = self.deadline.seconds is None
            return Deadline(DEFAULT_SEARCH_SECONDS) if unlimited else self.deadline
        return Deadline(seconds) if seconds < self.deadline.remaining() else self.deadline


class Family(StrEnum):
    LINEAR = "linear"
    SMT = "smt"


def family_of(problem: Source) -> Family:
    """By suffix or, with an unknown one, by the first character: only SMT-LIB opens with ( or ;."""
    if problem.suffix in _SMT_SUFFIXES:
        return Family.SMT
    if problem.suffix in _LINEAR_SUFFIXES:
        return Family.LINEAR
    for line in problem.lines():
        if line.strip():
            return Family.SMT if line.lstrip()[0] in "(;" else Family.LINEAR
    raise problem.error(1, "the file is empty")
