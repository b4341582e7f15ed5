"""The units of a run, and the job that turns each into rows and files."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from referee.runs.rows import Row
from referee.trials.judging import Watch
from referee.trials.record import Record
from referee.verdict import Reason


class Unit(NamedTuple):
    """One input. It carries all that a machine with no shared files needs."""

    number: int
    """Its place in the whole selection, before sharding."""
    name: str
    data: bytes | None = None
    """The user's file as it is. A generated input has none: its job makes it from `number`."""
    expected: str = ""
    """The answer that an earlier run recorded."""
    options: tuple[str, ...] = ()
    """Arguments for the solver on this input alone."""
    path: str = ""
    """The absolute path of the user's file, or else of the copy that the run keeps."""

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


class Job(Protocol):
    """It is pickled to a worker process, perhaps on another machine."""

    def perform(self, unit: Unit, watch: Watch) -> Result: ...

    def result(self, unit: Unit, record: Record) -> Result:
        """Also serves for a trial that was cut short."""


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
