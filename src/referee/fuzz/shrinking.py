"""What the shrinkers share: a budget of attempts, and the removal of items in chunks.

A shrinker offers ever smaller valid texts to a predicate, which says whether the failure is still
the same. The last text that was accepted is the result, wherever the shrinker stops.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Final, TypeVar

from referee.limits import NEVER, Deadline

DEFAULT_CALLS: Final = 5000
Item = TypeVar("Item")
StillFails = Callable[[str], bool]
Shrinker = Callable[[str, StillFails], object]


class _Exhausted(Exception):
    """Unwinds a shrinker whose budget is spent."""


class Attempts:
    """Runs a shrinker within a budget, and never tests the same text twice."""

    def __init__(
        self,
        text: str,
        still_fails: StillFails,
        max_calls: int = DEFAULT_CALLS,
        deadline: Deadline = NEVER,
    ) -> None:
        self.best = text
        self.calls = 0
        self.finished = False
        """Whether the shrinker ran out of steps before it ran out of budget."""
        self._still_fails = still_fails
        self._max_calls = max_calls
        self._deadline = deadline
        self._known = {_digest(text): True}

    def run(self, shrinker: Shrinker) -> str:
        with suppress(_Exhausted):
            shrinker(self.best, self._attempt)
            self.finished = True
        return self.best

    def _attempt(self, text: str) -> bool:
        digest = _digest(text)
        if digest not in self._known:
            if self.calls >= self._max_calls or self._deadline.expired():
                raise _Exhausted
            self.calls += 1
            self._known[digest] = self._still_fails(text)
        if self._known[digest]:
            self.best = text
        return self._known[digest]


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The whole, then its halves, its quarters, and so on down to each item; last ones first."""
    size = len(items)
    while size:
        for end in range(len(items), 0, -size):
            yield items[max(0, end - size) : end]
        size = 0 if size == 1 else (size + 1) // 2


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="surrogateescape")).digest()
