"""Reads the run folders of a report."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.runs.findings import Finding
from referee.runs.folder import RESULTS, RunFolder
from referee.runs.ledger import LEDGER
from referee.runs.rows import Row
from referee.runs.summary import Summary
from referee.verdict import InputError, UsageError
from referee.verdict.words import plural


class Run(NamedTuple):
    number: int
    """Its place in the report, from 1."""
    label: str
    folder: RunFolder
    summary: Summary
    rows: list[Row]
    findings: list[Finding]

    @property
    def is_timing(self) -> bool:
        return self.folder.settings.get("stage") == "timing"

    def cautions(self) -> Iterator[tuple[str, str]]:
        """Each way in which the run shows less than a reader may assume, with a title."""
        folder, settings = self.folder, self.folder.settings
        if not folder.complete:
            yield "Incomplete", "It is still going, or was stopped. These are its rows so far."
        arguments = (folder.metadata.get("invocation") or {}).get("arguments", {})
        if (limit := arguments.get("limit")) and limit <= settings["size"]:
            yield "Prefix", f"The selection was cut at {plural(limit, 'input')}, by --limit."
        if prefix := settings.get("prefix"):
            yield "Prefix", f"Each session was sent only up to query {prefix:,}."
        if folder.shard.total > 1:
            yield "One shard", f"This is shard {folder.shard}, and says nothing of the others."
        if self.is_timing:
            yield "Timing only", "Its answers were recorded, and not judged."
        if plant := settings.get("plant"):
            yield "Planted fault", f"The fault {plant} was planted on purpose."


def read_runs(paths: Sequence[str]) -> list[Run]:
    # `runs/*` names the ledger too.
    places = {Path(path).resolve(): path for path in paths if os.path.basename(path) != LEDGER}
    if not places:
        raise UsageError("name the run folders, and not their ledger")
    names = Counter(place.name for place in places)
    return [
        _read(number, place.name if names[place.name] == 1 else path, RunFolder(path))
        for number, (place, path) in enumerate(places.items(), 1)
    ]


def _read(number: int, label: str, folder: RunFolder) -> Run:
    try:
        run = Run(number, label, folder, Summary.of(folder), [*folder.rows()], [*folder.findings()])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(str(folder.path), None, f"damaged: {error!r}") from error
    recorded = {count.reason: count.rows for count in run.summary.counts}
    if folder.complete and recorded != Counter(row.reason or "" for row in run.rows):
        cause = "its rows are not those that the run counted, so it was changed afterwards"
        raise InputError(str(folder.path / RESULTS), None, cause)
    return run
