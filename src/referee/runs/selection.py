"""Which files a run is about."""

import csv
import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from tempfile import NamedTemporaryFile
from typing import Any, Final, NamedTuple

from referee.judge.options import Family, family_of
from referee.limits import Limits
from referee.runs.folder import METADATA, RESULTS
from referee.runs.work import Unit
from referee.source import Source
from referee.verdict import InputError, UsageError

_IN_FOLDERS: Final = (".smt2", ".mps", ".lp")
_MOST_TITLES: Final = 10
_PATH_COLUMNS: Final = ("input", "problem", "instance", "path", "file")


class Input(NamedTuple):
    name: str
    """As the user spelled it, so that it is the same on every machine."""
    path: str
    expected: str = ""


class Selection(NamedTuple):
    inputs: list[Input]
    limits: Limits
    passed_over: int = 0
    """Problems in the folders that are of a family that the solver does not solve."""

    def unit(self, index: int) -> Unit:
        name, path, expected = self.inputs[index]
        try:
            if os.path.getsize(path) > self.limits.max_size:
                cause = f"larger than {self.limits.max_size:,} bytes; --max-size raises this"
                raise InputError(name, None, cause)
            with open(path, "rb") as file:
                return Unit(index, name, file.read(), expected)
        except OSError as error:
            raise InputError(name, None, str(error.strerror)) from error

    def to_json(self) -> dict[str, Any]:
        """Enough to tell two selections apart. The rows hold the hashes of the contents."""
        digest = hashlib.sha256()
        for name, path, _ in self.inputs:
            digest.update(os.fsencode(f"{name}\0{os.path.getsize(path)}\0"))
        return {"names_and_sizes": digest.hexdigest(), "passed_over": self.passed_over}


def select(
    paths: Sequence[str],
    manifest: str | None,
    root: str | None,
    limit: int | None,
    families: Collection[Family],
    limits: Limits,
) -> Selection:
    """Files keep the order in which they are named; a folder gives its problems sorted by name."""
    if root is not None and not os.path.isdir(root):
        raise InputError(root, None, "--root is not a folder")
    named = [(name, root or "", None) for name in paths]
    base = root or os.path.dirname(manifest or "")
    listed = _manifest_entries(Source.of(manifest)) if manifest else ()
    chosen: dict[str, Input] = {}
    passed_over = 0
    for name, folder, line in [*named, *((name, base, line) for line, name in listed)]:
        path = os.path.join(folder, name)
        if not os.path.exists(path) and manifest and line:
            raise InputError(manifest, line, f"there is no file {path}")
        for found in _problems_in(name, path) if os.path.isdir(path) else [Input(name, path)]:
            if found.path != path and family_of(Source(found.path)) not in families:
                passed_over += 1
            else:
                _require_readable(found.path)
                chosen.setdefault(os.path.abspath(found.path), found)
    if not chosen:
        others = f" that the solver can take ({passed_over:,} are of the other family)"
        raise UsageError(f"nothing is selected: found no problem{others if passed_over else ''}")
    return Selection(list(chosen.values())[:limit], limits, passed_over)


def source_of(unit: Unit, limits: Limits) -> Source:
    """The text of a unit's file, read as `referee check` would read it."""
    with NamedTemporaryFile(suffix=unit.problem_file) as file:
        file.write(unit.data or b"")
        file.flush()
        try:
            return Source(unit.name, Source(file.name, None, limits).read(), limits)
        except InputError as error:
            raise InputError(unit.name, error.line, error.cause) from error


def _require_readable(path: str) -> None:
    if not os.path.isfile(path):
        cause = "not a regular file" if os.path.exists(path) else "No such file or directory"
        raise InputError(path, None, cause)
    if not os.access(path, os.R_OK):
        raise InputError(path, None, "Permission denied")


def _problems_in(name: str, path: str, above: tuple[str, ...] = ()) -> Iterator[Input]:
    """Hidden files are left out, and so are run folders, which hold copies of their problems."""
    entries = sorted(os.listdir(path))
    real = os.path.realpath(path)
    if real in above or (above and {METADATA, RESULTS} <= set(entries)):
        return
    for entry in entries:
        found = Input(os.path.normpath(os.path.join(name, entry)), os.path.join(path, entry))
        if entry.startswith("."):
            continue
        if os.path.isdir(found.path):
            yield from _problems_in(found.name, found.path, (*above, real))
        elif Source(entry).suffix in _IN_FOLDERS:
            yield found


def _manifest_entries(manifest: Source) -> Iterator[tuple[int, str]]:
    """A path on each line, or a table with a column of paths."""
    lines = [
        (number, line)
        for number, line in enumerate(manifest.lines(), 1)
        if line.strip(" \t\xa0,;") and not line.lstrip().startswith(("#", "```"))
    ]
    # A spreadsheet may have titles above the header.
    for place, (_, line) in enumerate(lines[:_MOST_TITLES]):
        separator = re.search("[,;\t]", line)
        delimiter = separator[0] if separator else ","
        header = [cell.lower() for cell in _cells(line, delimiter)]
        title = next((name for name in _PATH_COLUMNS if name in header), None)
        if title and (separator or place == 0):
            column = header.index(title)
            for number, row in lines[place + 1 :]:
                if not (path := "".join(_cells(row, delimiter)[column : column + 1])):
                    raise manifest.error(number, f"the column {title} is empty")
                yield number, path
            return
    yield from ((number, line.strip().strip('"')) for number, line in lines)


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]
