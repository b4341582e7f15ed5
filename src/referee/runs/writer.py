"""Writes a run folder so that a finished row survives whatever happens next.

An input's artifacts are written first and its rows last, in one append. results.csv is thus the
only record of progress, and what follows its last whole input is dropped on resuming.
"""

import fcntl
import hashlib
import json
import os
import shlex
import shutil
import sys
import uuid
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import IO, Any, Final

from referee.runs import ledger
from referee.runs.findings import Finding
from referee.runs.folder import (
    FINDINGS,
    FORMAT,
    METADATA,
    RESULTS,
    REVISION,
    RunFolder,
    differences,
)
from referee.runs.rows import Row, csv_bytes
from referee.runs.summary import Summary
from referee.runs.work import Conclusion, Result, Unit
from referee.verdict import InputError, UsageError

AGREED: Final = ("kind", "referee", "settings", "allow", "require_direct")
"""What the parts of one run have in common, be they shards or resumptions."""
_PARTIAL: Final = ".partial"


class RunWriter:
    def __init__(self, run: RunFolder, results: IO[bytes]) -> None:
        self.run = run
        self._results = results
        self.done = 0
        self._spans = array("Q")
        """For each input of the shard, where its rows start and end in results.csv, or zeros."""
        self._shards = run.shard.total
        end = 0
        indices = run.shard.indices(run.settings["size"] or sys.maxsize)
        for entry in run.entries():
            if entry.rows[0].index not in indices:
                cause = f"{entry.rows[0].input} was not selected"
                raise InputError(str(run.path / RESULTS), None, cause)
            if self.is_done(entry.rows[0].index):
                raise InputError(
                    str(run.path / RESULTS), None, f"{entry.rows[0].input} is repeated"
                )
            self._note(entry.rows[0].index, entry.start, entry.end)
            end = entry.end
        if not run.complete:
            results.truncate(end)
            results.seek(end)
            self._append([] if end else [run.metadata["columns"]])

    def is_done(self, index: int) -> bool:
        place = 2 * (index // self._shards)
        return any(self._spans[place : place + 2])

    @property
    def reach(self) -> int:
        """How far into the shard the finished inputs go, gaps included."""
        return len(self._spans) // 2

    def add(self, unit: Unit, result: Result) -> None:
        folder = self.run.path / unit.folder
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        if unit.data is not None:
            (folder / unit.problem_file).write_bytes(unit.data)
        for name, text in result.files.items():
            (folder / name).write_bytes(text.encode(errors="surrogateescape"))
        place: dict[str, Any] = {
            "input": unit.name,
            "folder": unit.folder,
            "sha256": digest_of(unit),
            "options": shlex.join(unit.options),
            "index": unit.number,
            "rows": len(result.rows),
        }
        self.add_rows([replace(row, **place) for row in result.rows])

    def add_rows(self, rows: Sequence[Row]) -> None:
        start, columns = self._results.tell(), self.run.metadata["columns"]
        self._append([cells.get(name, "") for name in columns] for cells in map(Row.cells, rows))
        self._note(rows[0].index, start, self._results.tell())

    def update(self, **changes: Any) -> None:
        self.run.metadata.update(changes)
        _write_metadata(self.run.path, self.run.metadata)

    def sort(self) -> None:
        """Put the rows in the order of the selection. No row can be added afterwards."""
        path = self.run.path / RESULTS
        with open(path, "rb") as old, _replacing(path) as new:
            new.write(old.readline())
            for start, end in zip(self._spans[::2], self._spans[1::2], strict=True):
                new.write(os.pread(old.fileno(), end - start, start))
        self._results.close()

    def complete(self, findings: Iterable[Finding], conclusion: Conclusion) -> None:
        with _replacing(self.run.path / FINDINGS) as file:
            for finding in findings:
                file.write(json.dumps({"format": FORMAT, **finding._asdict()}).encode() + b"\n")
        summary = Summary.tally(self.run, conclusion)
        if summary.inputs != self.run.metadata["selected"]:
            raise InputError(str(self.run.path / RESULTS), None, "it was changed during the run")
        self.update(status="complete", finished=ledger.now(), summary=summary.to_json())
        ledger.record(self.run, "completed")

    def _note(self, index: int, start: int, end: int) -> None:
        place = 2 * (index // self._shards)
        self._spans.extend(repeat(0, place + 2 - len(self._spans)))
        self._spans[place], self._spans[place + 1] = start, end
        self.done += 1

    def _append(self, records: Iterable[Iterable[str]]) -> None:
        self._results.write(csv_bytes(records))
        self._results.flush()


def digest_of(unit: Unit) -> str:
    return "" if unit.data is None else hashlib.sha256(unit.data).hexdigest()


@contextmanager
def open_run(path: Path, metadata: Mapping[str, Any], resume: bool) -> Iterator[RunWriter]:
    """Begin a run in `path`, or with `resume` take up the one that is there."""
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file, and a run needs a folder")
    path.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        fresh = not set(os.listdir(path)) - {METADATA + _PARTIAL}
        if fresh:
            begun = {"id": uuid.uuid4().hex[:12], "status": "running", "started": ledger.now()}
            _write_metadata(path, {"format": FORMAT, "revision": REVISION, **begun, **metadata})
        elif not (path / METADATA).exists():
            raise UsageError(f"{path} is not empty; give --out a new folder")
        elif not resume:
            raise UsageError(f"{path} holds a run already; choose another --out, or --resume it")
        run = RunFolder(path)
        _require_same(run, json.loads(json.dumps(metadata)))
        with open(path / RESULTS, "rb" if run.complete else "ab") as results:
            writer = RunWriter(run, results)
            if not run.complete:
                ledger.record(run, "started" if fresh else "resumed")
            yield writer


def _require_same(run: RunFolder, metadata: Mapping[str, Any]) -> None:
    old, new = ({key: data[key] for key in (*AGREED, "shard")} for data in (run.metadata, metadata))
    if changed := list(differences(old, new)):
        raise UsageError(
            f"{run.path} cannot be resumed with changed settings: {'; '.join(changed)}"
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another process is writing {folder}") from None
        yield
    finally:
        os.close(descriptor)


def _write_metadata(folder: Path, metadata: Mapping[str, Any]) -> None:
    with _replacing(folder / METADATA) as file:
        file.write(json.dumps(metadata, indent=2).encode() + b"\n")


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(path.name + _PARTIAL)
    try:
        with open(partial, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
