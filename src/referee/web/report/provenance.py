"""Where a run came from: versions, limits, allowances, and the runs that it is linked to."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from referee.runs.ledger import LEDGER, read_ledger
from referee.web.report.reading import Run


class Link(NamedTuple):
    relation: str
    label: str
    number: int | None
    """Of the other run, if it is in this report."""


def links(run: Run, runs: Sequence[Run]) -> Iterator[Link]:
    """The run whose answers it validates, and those that validate its own."""
    reported = {other.folder.metadata["id"]: other for other in runs}

    def link(relation: str, record: Mapping[str, Any]) -> Link:
        if (other := reported.get(record["id"])) is not None:
            return Link(relation, other.label, other.number)
        return Link(relation, f"{os.path.basename(record['folder'])} ({record['id']})", None)

    metadata = run.folder.metadata
    if source := metadata.get("from"):
        yield link("Validates the answers of", source)
    has_ledger = (run.folder.path.resolve().parent / LEDGER).is_file()
    known = {entry["id"]: entry for entry in (read_ledger(run.folder.path) if has_ledger else ())}
    known |= {key: other.folder.metadata for key, other in reported.items()}
    for record in known.values():
        if (record.get("from") or {}).get("id") == metadata["id"]:
            yield link("Its answers are judged in", record)


def circumstances(run: Run) -> dict[str, list[tuple[str, str]]]:
    """Every setting that has a value, under a heading."""
    metadata, settings = run.folder.metadata, run.folder.settings
    solver, judging = dict(settings.pop("solver", {})), settings.pop("judging", {})
    solver["arguments"] = shlex.join(solver.get("arguments", ()))
    groups = {
        "Solver": solver,
        "Judging": {
            "referee version": metadata.get("referee"),
            "allowances": metadata["allow"] or "none",
            "require_direct": metadata.get("require_direct"),
            **judging,
        },
        "Run": {
            "folder": str(run.folder.path),
            **{key: metadata.get(key) for key in ("id", "started", "finished", "seconds")},
            "merged from": [shard["folder"] for shard in metadata.get("merged_from") or ()],
            **metadata.get("machine", {}),
            **settings,
        },
    }
    return {heading: list(_flattened("", group)) for heading, group in groups.items()}


def _flattened(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _flattened(f"{name} {key.replace('_', ' ')}".strip(), member)
    elif isinstance(value, bool):
        yield name, "yes" if value else "no"
    elif value not in (None, "", []):
        yield name, ", ".join(map(str, value)) if isinstance(value, list) else str(value)
