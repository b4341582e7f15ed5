"""The shrink driver: tries the texts that a shrinker offers, and keeps those that fail alike.

A shrinker offers ever smaller valid texts to a predicate. The last text that was accepted is the
result, wherever the shrinker stops.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from math import ceil
from typing import Final, TypeVar

from referee.limits import Deadline
from referee.source import Source
from referee.trials.failure import Category
from referee.trials.record import REFUSED, Record
from referee.trials.trial import Trial
from referee.verdict import Reason

DEFAULT_CALLS: Final = 5000
# A step that takes this many times longer than the original problem did is given up.
_PATIENCE: Final = 5
_LEAST_SECONDS: Final = 2
_REFUTED_WITH_NO_SEARCH: Final = (
    *(Reason.INVALID_MODEL, Reason.ILL_FORMED_MODEL, Reason.WRONG_VALUE),
    *(Reason.VIOLATED_CONSTRAINT, Reason.WRONG_OBJECTIVE),
)

Item = TypeVar("Item")
StillFails = Callable[[str], bool]
Shrinker = Callable[[str, StillFails], object]
Runner = Callable[[Trial, Source], Record]
"""`Trial.run`, perhaps in another process."""


class _Exhausted(Exception):
    """Unwinds a shrinker whose budget is spent."""


class Shrinking(ABC):
    """`text` is always a problem that fails as the first did, and `record` is of its trial."""

    def __init__(
        self, trial: Trial, suffix: str, text: str, record: Record, runner: Runner = Trial.run
    ) -> None:
        self.trial = trial
        self.suffix = suffix
        self.text = text
        self.record = record
        self.calls = 0
        self.finished = False
        """Whether the shrinker ran out of steps before it ran out of calls or time."""
        self._runner = runner

    @property
    @abstractmethod
    def shrinker(self) -> Shrinker: ...

    def run(
        self,
        deadline: Deadline,
        max_calls: int = DEFAULT_CALLS,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        first, last_call = self.record, self.calls + max_calls
        refused: set[bytes] = set()

        def still_fails(text: str) -> bool:
            digest = sha256(text.encode(errors="surrogateescape")).digest()
            if text == self.text or digest in refused:
                return text == self.text
            if self.calls >= last_call or deadline.expired():
                raise _Exhausted
            if progress is not None:
                progress(f"{self.calls:,} solver calls; {len(self.text):,} characters left")
            if not self.adopt(text, _hurried(self.trial, first, deadline)):
                refused.add(digest)
            return digest not in refused

        with suppress(_Exhausted):
            self.shrinker(self.text, still_fails)
            self.finished = True
        if self.record is not first:
            # The evidence that is kept should be all that the user's own settings give.
            self.adopt(self.text, self.trial)

    def adopt(self, text: str, trial: Trial) -> bool:
        self.calls += 1
        record = self._runner(self.fitted(trial, text), self.source(text))
        outgrew_the_oracle = record.oracle == REFUSED != self.record.oracle
        if record.failure != self.record.failure or outgrew_the_oracle:
            return False
        self.text, self.record = text, record
        return True

    def fitted(self, trial: Trial, text: str) -> Trial:
        """For a subclass whose trial has to follow the problem."""
        return trial

    def source(self, text: str) -> Source:
        return Source("problem" + self.suffix, text, self.trial.judging.limits)


def _hurried(trial: Trial, first: Record, deadline: Deadline) -> Trial:
    """The trial of a step. It spends no time on claims that cannot be the same failure."""
    solver, judging, failure = trial.solver, trial.judging, first.failure
    assert failure is not None
    limit = min(max(_LEAST_SECONDS, ceil(_PATIENCE * first.seconds)), deadline.remaining() + 0.5)
    is_breakdown = (
        failure.category is Category.DEFECT and failure.reason is not Reason.REFERENCE_DISAGREES
    )
    if (is_breakdown or failure.reason in _REFUTED_WITH_NO_SEARCH) and not trial.oracle:
        trial, judging = trial._replace(reference=None), judging._replace(prove=False)
    budget = solver.budget._replace(timeout=min(solver.budget.timeout, limit))
    return trial._replace(
        solver=solver._replace(budget=budget),
        reference=trial.reference and trial.reference._replace(budget=budget),
        judging=judging._replace(time_limit=min(judging.time_limit or limit, limit)),
    )


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The whole, then its halves, its quarters, and so on down to each item; last ones first."""
    size = len(items)
    while size:
        for end in range(len(items), 0, -size):
            yield items[max(0, end - size) : end]
        size = 0 if size == 1 else (size + 1) // 2
