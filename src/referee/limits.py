"""Limits on size and time.

This module is never compiled: Python handles Ctrl-C only in interpreted code, and compiled
loops get there by calling `Deadline.check`.
"""

import gc
from math import inf
from time import monotonic
from typing import NamedTuple

from referee.verdict import Claim, Reason, Undecided


class Limits(NamedTuple):
    """Input past one of these is refused. Each has a flag: `max_size` is `--max-size`."""

    max_size: int = 1_000_000_000
    """Bytes in one file, unpacked."""
    max_exponent: int = 10_000
    """The magnitude of a decimal exponent, as in `1e400`."""
    max_bit_width: int = 1 << 24
    """Bits in a bit-vector or a floating-point sort."""
    max_digits: int = 1_000_000
    """Digits in an SMT integer or fraction, written or computed."""
    max_steps: int = 1_000_000
    """Calls from within definitions, and instances of quantifiers, in one query."""


DEFAULT_LIMITS = Limits()


class TimeLimit(Undecided):
    """A deadline has passed."""


class Deadline:
    """A moment after which work must stop; with no seconds, it never comes."""

    __slots__ = ("_end", "seconds")

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self._end = inf if seconds is None else monotonic() + seconds

    def remaining(self) -> float:
        return max(0.0, self._end - monotonic())

    def within(self, seconds: float) -> "Deadline":
        """The same limit in messages, but reached after `seconds` at the latest."""
        sooner = Deadline(min(seconds, self.remaining()))
        sooner.seconds = self.seconds
        return sooner

    def expired(self) -> bool:
        return monotonic() >= self._end

    def check(self) -> None:
        if self.expired():
            raise TimeLimit(f"the time limit of {self.seconds:g} s was reached", Reason.TIME_LIMIT)


NEVER = Deadline()


def claim_at_limit(name: str, limit: TimeLimit | MemoryError, query: int | None = None) -> Claim:
    if isinstance(limit, MemoryError):
        return Claim(name, Reason.MEMORY_LIMIT, "the memory ran out", query=query)
    return Claim(name, Reason.TIME_LIMIT, str(limit), query=query)


def collect_rarely() -> None:
    """For our own processes only: the library leaves its host's collector alone.

    Judging allocates millions of objects and no garbage, so frequent collections triple its time.
    """
    gc.set_threshold(5_000_000, 1000)
