"""The ledger: one append-only file beside the run folders, with a line for each event."""

import fcntl
import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final

from referee.runs.folder import FORMAT, METADATA, RunFolder, read_record
from referee.verdict import InputError

LEDGER: Final = "ledger.jsonl"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def record(run: RunFolder, event: str) -> None:
    metadata, folder = run.metadata, run.path.resolve()
    solver, summary = run.settings.get("solver", {}), metadata.get("summary", {})
    entry = {
        "format": FORMAT,
        "event": event,
        "time": now(),
        "folder": folder.name,
        **{key: metadata[key] for key in ("id", "kind", "status", "started", "selected", "shard")},
        "stage": run.settings.get("stage"),
        "solver": {key: solver.get(key) for key in ("name", "version", "sha256")},
        **{key: summary.get(key) for key in ("gate", "claim", "counts")},
        **{key: metadata.get(key) for key in ("from", "merged_from")},
    }
    with open(folder.parent / LEDGER, "a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        size = os.fstat(file.fileno()).st_size
        torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b" [torn]\n" * torn + json.dumps(entry).encode() + b"\n")


def read_ledger(place: Path) -> list[dict[str, Any]]:
    """The latest event of each run. `place` is the ledger, its folder, or a run beside it."""
    if (place / METADATA).is_file():
        place = place.resolve().parent
    path = place / LEDGER if place.is_dir() else place
    if not path.is_file():
        raise InputError(str(path), None, "there is no ledger here")
    runs = {}
    with open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            # A full disk can tear a line; the next writer marks it.
            if line.strip() and line.endswith(b"\n") and not line.endswith(b" [torn]\n"):
                entry = read_record(line, path, number)
                runs[entry["id"]] = entry
    return list(runs.values())
