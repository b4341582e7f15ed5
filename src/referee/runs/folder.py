"""Reads a run folder."""

import csv
import json
import os
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, NamedTuple

from referee.runs.findings import Finding, moved
from referee.runs.rows import COLUMNS, Row
from referee.runs.work import Gate, Shard, Unit
from referee.trials.record import EVIDENCE_FILE
from referee.verdict import InputError, Outcome, Reason

FORMAT: Final = 1
REVISION: Final = 2
"""It counts additions, which a reader of the format may ignore. Without the key it is 1."""
METADATA: Final = "metadata.json"
RESULTS: Final = "results.csv"
FINDINGS: Final = "findings.jsonl"
_REQUIRED: Final = ("id", "kind", "status", "selected", "shard", "settings", "columns", "allow")
# The answers of a long script fill one cell.
csv.field_size_limit(1 << 30)


class Entry(NamedTuple):
    """The rows of one finished input, and the bytes of results.csv that they fill."""

    rows: list[Row]
    start: int
    end: int


class RunFolder:
    """Raises `InputError` for a folder that is not a run, or is of a format we don't know."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.home = os.path.abspath(path)
        file = self.path / METADATA
        if not file.is_file():
            raise InputError(str(path), None, f"not a run folder: it has no {METADATA}")
        self.metadata = read_record(file.read_bytes(), file, None)
        if missing := [key for key in _REQUIRED if key not in self.metadata]:
            raise InputError(str(file), None, f"damaged: it has no {missing[0]!r}")

    @property
    def complete(self) -> bool:
        return bool(self.metadata["status"] == "complete")

    @property
    def kind(self) -> str:
        return str(self.metadata["kind"])

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.metadata["settings"])

    @property
    def shard(self) -> Shard:
        return Shard(*map(int, self.metadata["shard"].split("/")))

    @property
    def gate(self) -> Gate:
        return Gate(tuple(map(Reason, self.metadata["allow"])), self.metadata["require_direct"])

    def rows(self) -> Iterator[Row]:
        """Those of the finished inputs, read as they are needed."""
        return (row for entry in self.entries() for row in entry.rows)

    def entries(self) -> Iterator[Entry]:
        """A run that was killed may end in the middle of an input, which is then left out."""
        rows: list[Row] = []
        start = 0
        for line, row, span in self._records():
            if rows and (row.index, row.rows) != (rows[0].index, rows[0].rows):
                raise InputError(str(self.path / RESULTS), line, f"{rows[0].input} lacks a row")
            start = start if rows else span[0]
            if row.command:
                row = replace(row, command=moved(row.command, row.folder, self.home))
            rows.append(row)
            if len(rows) == row.rows:
                yield Entry(rows, start, span[1])
                rows = []

    def findings(self) -> Iterator[Finding]:
        """Those that a complete run recorded, or else those of the rows so far."""
        if not self.complete:
            yield from self.findings_of_rows()
            return
        with open(self.path / FINDINGS, "rb") as file:
            for number, line in enumerate(file, 1):
                record = read_record(line, self.path / FINDINGS, number)
                finding = Finding(**{key: record[key] for key in Finding._fields if key in record})
                command = moved(finding.command, finding.folder, self.home)
                yield finding._replace(reason=Reason(finding.reason), command=command)

    def findings_of_rows(self) -> Iterator[Finding]:
        return (self.finding_of(row) for row in self.rows() if row.is_finding)

    def finding_of(self, row: Row) -> Finding:
        file = self.file(row.folder, EVIDENCE_FILE)
        is_shown = file.is_file() and (row.rows == 1 or row.outcome is Outcome.REFUTED)
        evidence = file.read_text("utf-8", "surrogateescape") if is_shown else row.detail
        problem, words = self.problem_of(row), shlex.split(row.command)
        if words[2:] and os.path.isabs(words[2]):
            # The user's own file may have changed since.
            words[2] = f"{self.home}/{problem}"
        row = replace(row, command=shlex.join(words))
        return Finding.of(row, self.settings["solver"], problem, evidence)

    def problem_of(self, row: Row) -> str:
        """Relative to the run folder."""
        return f"{row.folder}/{Unit(row.index, row.input).problem_file}"

    def file(self, *parts: str) -> Path:
        """A path inside the folder. A folder from elsewhere cannot name one outside itself."""
        path = self.path.joinpath(*parts)
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise InputError(str(self.path / RESULTS), None, f"{path} lies outside the run folder")
        return path

    def _records(self) -> Iterator[tuple[int, Row, tuple[int, int]]]:
        path = self.path / RESULTS
        if not self.complete and not path.exists():
            return
        with open(path, "rb") as file:
            whole = (line for line in iter(file.readline, b"") if line.endswith(b"\n"))
            reader = csv.reader(
                (line.decode(errors="surrogateescape") for line in whole), strict=True
            )
            try:
                header = next(reader, COLUMNS)
                start = file.tell()
                for record in reader:
                    yield reader.line_num, Row.parse(header, record), (start, file.tell())
                    start = file.tell()
            except (ValueError, KeyError, csv.Error) as error:
                if self.complete or file.read(1):
                    raise InputError(str(path), reader.line_num, f"damaged: {error}") from error


def read_record(data: bytes, file: Path, line: int | None) -> dict[str, Any]:
    """A JSON object of our format."""
    try:
        record = json.loads(data)
    except ValueError as error:
        raise InputError(str(file), line, f"damaged: {error}") from error
    found = record.get("format") if isinstance(record, dict) else None
    if found != FORMAT:
        cause = f"its format is {found}, and this release of Referee reads format {FORMAT}"
        raise InputError(str(file), line, cause)
    return dict(record)


def differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Each setting that is not the same, in words."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{name} {key}".strip())
    elif old != new and name.endswith("names_and_sizes"):
        yield "an input was added, removed or renamed, or has another size"
    # An unknown executable on a busy machine may not tell its version in time. Its hash remains.
    elif old != new and not (name.endswith("version") and "" in (old, new)):
        yield f"{name} was {json.dumps(old)} and is now {json.dumps(new)}"
