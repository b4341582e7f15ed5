"""Reads a run folder."""

import csv
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, NamedTuple

from referee.runs.rows import COLUMNS, Row
from referee.runs.work import Finding, Gate, Shard
from referee.verdict import InputError, Reason

FORMAT: Final = 1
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
                finding = Finding(*(record[name] for name in Finding._fields))
                yield finding._replace(reason=Reason(finding.reason))

    def findings_of_rows(self) -> Iterator[Finding]:
        for row in self.rows():
            if row.reason is not None and row.is_finding:
                title = row.input if row.query is None else f"{row.input}, query {row.query}"
                file = self.file(row.folder, "evidence.txt")
                shown = row.rows == 1 and file.is_file()
                evidence = file.read_text("utf-8", "surrogateescape") if shown else row.detail
                yield Finding(title, row.reason, row.input, row.folder, row.command, evidence)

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
    # An unknown executable on a busy machine may not tell its version in time. Its hash remains.
    elif old != new and not (name.endswith("version") and "" in (old, new)):
        yield f"{name} was {json.dumps(old)} and is now {json.dumps(new)}"
