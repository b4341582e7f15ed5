"""How answers are judged, and the clock that each judge works against."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from time import monotonic
from typing import Any, Final, NamedTuple, Self

from referee.judge.options import DEFAULT_SEARCH_SECONDS, Options
from referee.limits import DEFAULT_LIMITS, Deadline, Limits
from referee.solvers.machine import require_memory
from referee.solvers.validators.outside import Validator
from referee.trials.record import Record
from referee.verdict import Reason

DEFAULT_MEMORY_MB: Final = 8192


class Limit(NamedTuple):
    seconds: float
    reason: Reason
    detail: str


class Watch(NamedTuple):
    """Whoever watches a trial from another process, and can end it inside any library call."""

    keep: Callable[[Record], None] = lambda _: None
    """Gets what the trial has so far, which stands if it is ended."""
    limit: Callable[[Limit | None], None] = lambda _: None
    """Gets the time that the next piece of work may take, and None once that is over."""


class Allowance(Deadline):
    """A deadline whose clock runs only inside `with`, so that no judge pays for another's time."""

    def __init__(self, seconds: float | None, reason: Reason, watch: Watch) -> None:
        super().__init__(seconds)
        self.reason = reason
        self._watch = watch
        self.renew()

    def renew(self) -> None:
        self._left = inf if self.seconds is None else self.seconds

    def __enter__(self) -> Self:
        self._end = monotonic() + self._left
        if self.seconds is not None:
            detail = f"the time limit of {self.seconds:g} s was reached"
            self._watch.limit(Limit(self._left, self.reason, detail))
        return self

    def __exit__(self, *_: object) -> None:
        self._left = self.remaining()
        if self.seconds is not None:
            self._watch.limit(None)


class Judging(NamedTuple):
    prove: bool = True
    claim: str | None = None
    tolerance: str | None = None
    gap: str | None = None
    time_limit: float | None = None
    timeout: float | None = None
    """Unlike `time_limit`, it binds outside validators too, and never lengthens the search."""
    memory_mb: int = DEFAULT_MEMORY_MB
    limits: Limits = DEFAULT_LIMITS
    validator: Validator | None = None
    """None is our own."""
    fallback: Validator | None = None
    widen_logic: str = ""

    def allowance(self, watch: Watch) -> Allowance:
        """That of our own judge."""
        if self.timeout is not None and (
            self.time_limit is None or self.timeout <= self.time_limit
        ):
            return Allowance(self.timeout, Reason.VALIDATOR_TIMEOUT, watch)
        return Allowance(self.time_limit, Reason.TIME_LIMIT, watch)

    def options(self, deadline: Deadline) -> Options:
        return Options(
            prove=self.prove,
            tolerance=self.tolerance,
            gap=self.gap,
            limits=self.limits,
            deadline=deadline,
            search_seconds=DEFAULT_SEARCH_SECONDS if self.time_limit is None else self.time_limit,
        )

    def at_limit(self, record: Record, allowance: Allowance) -> Record:
        """Names a limit that our judge reached after the flag that set it."""
        if record.reason is Reason.TIME_LIMIT and allowance.expired():
            return replace(record, grounds=allowance.reason)
        if record.reason is Reason.MEMORY_LIMIT:
            require_memory(self.memory_mb)
            return replace(record, grounds=Reason.VALIDATOR_MEMORY)
        return record

    def to_json(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "limits": self.limits._asdict(),
            "validator": "referee" if self.validator is None else self.validator.to_json(),
            "fallback": self.fallback and self.fallback.to_json(),
        }
