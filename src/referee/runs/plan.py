"""What `run`, `session` and `fuzz` each give the engine."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from referee.runs.findings import Finding
from referee.runs.folder import RunFolder
from referee.runs.work import Conclusion, Job, Unit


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
    conclude: Callable[[RunFolder], Conclusion]
    """It reads only the folder, so that it serves a merged run too."""
    findings: Callable[[RunFolder], Iterable[Finding]] = RunFolder.findings_of_rows
    """Called once every row is written; it may write under findings/. By default, each row that
    is refuted or a defect is one."""
    columns: tuple[str, ...] = ()
    """Further columns, for `Row.extra`."""
    links: Mapping[str, Any] = field(default_factory=dict)
    """JSON for metadata.json that may differ between shards, such as paths."""
