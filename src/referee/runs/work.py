"""What `run`, `session` and `fuzz` each give the engine: a plan, its units, and a job."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from referee.runs.rows import Row
from referee.verdict import Reason

if TYPE_CHECKING:
    from referee.runs.folder import RunFolder


class Unit(NamedTuple):
    """One input. It carries all that a machine with no shared files needs."""

    number: int
    """Its place in the whole selection, before sharding."""
    name: str
    data: bytes | None = None
    """The user's file as it is. A generated input has none: its job makes it from `number`."""
    expected: str = ""
    """The answer that an earlier run recorded."""

    @property
    def folder(self) -> str:
        """Where its artifacts go, inside the run folder."""
        label = re.sub(r"[^A-Za-z0-9-]+", "_", os.path.basename(self.name))[:60]
        return f"inputs/{self.number:06}-{label}"

    @property
    def problem_file(self) -> str:
        """The name under which `data` is kept. Its suffixes say how it is read."""
        suffixes = re.search(r"(\.[a-z0-9]{1,5})?(\.(gz|bz2|xz))?\Z", self.name.lower())
        return "problem" + (suffixes[0] if suffixes else "")


class Result(NamedTuple):
    rows: Sequence[Row]
    """At least one."""
    files: Mapping[str, str]
    """Artifacts by file name. `evidence.txt` is what a report shows for a finding."""


Checkpoint = Callable[[Result], None]
"""Keeps what a job has so far, in case it dies. Its `no-claim` rows then get the cause."""


class Job(Protocol):
    """It is pickled to a worker process, perhaps on another machine."""

    def perform(self, unit: Unit, checkpoint: Checkpoint) -> Result: ...


class Finding(NamedTuple):
    title: str
    reason: Reason
    input: str
    folder: str
    """Relative to the run folder, like the paths in `command`."""
    command: str
    evidence: str
    cases: int = 1
    """How many rows it stands for."""


class Conclusion(NamedTuple):
    claim: str
    """One sentence that says what was shown, and no more."""
    notes: Sequence[str] = ()
    """What was and was not checked."""
    invalid: bool = False
    """Whether the run tested nothing of what it was meant to, so that its gate cannot pass."""


class Shard(NamedTuple):
    number: int = 0
    total: int = 1

    def indices(self, size: int) -> range:
        return range(self.number, size, self.total)

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"


class Gate(NamedTuple):
    allow: tuple[Reason, ...] = ()
    require_direct: bool = False


@dataclass(frozen=True, kw_only=True)
class Plan:
    kind: str
    job: Job
    unit: Callable[[int], Unit]
    """Called here, not in a worker. `InputError` makes an `unreadable-input` row."""
    size: int | None
    """Inputs in the whole selection, or None to go on for `duration` seconds."""
    duration: float | None = None
    settings: Mapping[str, Any]
    """JSON for metadata.json. A resumed run, and shards to be merged, must agree on all of it."""
    conclude: Callable[["RunFolder"], Conclusion]
    """It reads only the folder, so that it serves a merged run too."""
    findings: Callable[["RunFolder"], Iterable[Finding]] | None = None
    """Called once every row is written; it may write under findings/. By default, each row that
    is refuted or a defect is one."""
    columns: tuple[str, ...] = ()
    """Further columns, for `Row.extra`."""
    links: Mapping[str, Any] = field(default_factory=dict)
    """JSON for metadata.json that may differ between shards, such as paths."""
