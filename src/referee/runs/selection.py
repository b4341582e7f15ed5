"""Which files a run is about."""

import hashlib
import os
import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from tempfile import NamedTemporaryFile
from typing import Any, Final, NamedTuple

from referee.judge.options import Family, family_of
from referee.limits import Limits
from referee.runs.folder import METADATA, RESULTS
from referee.runs.manifest import Listed, read_manifest, split_options
from referee.runs.work import Unit
from referee.source import Source
from referee.verdict import InputError, UsageError

_IN_FOLDERS: Final = (".smt2", ".mps", ".lp")
_HEADER_LINES: Final = 200


class Input(NamedTuple):
    name: str
    """As the user spelled it, so that it is the same on every machine."""
    path: str
    expected: str = ""
    options: tuple[str, ...] = ()


class Inputs:
    """A list in one block of bytes. As objects, they would be most of a long run's memory."""

    def __init__(self) -> None:
        self._packed = bytearray()
        self._ends = array("Q", [0])

    def append(self, each: Input) -> None:
        path = "" if each.path == each.name else each.path
        self._packed += os.fsencode("\0".join([each.name, path, each.expected, *each.options]))
        self._ends.append(len(self._packed))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Input:
        packed = bytes(self._packed[self._ends[index] : self._ends[index + 1]])
        name, path, expected, *options = os.fsdecode(packed).split("\0")
        return Input(name, path or name, expected, tuple(options))

    def __iter__(self) -> Iterator[Input]:
        return map(self.__getitem__, range(len(self)))


class Selection(NamedTuple):
    inputs: Inputs
    limits: Limits
    passed_over: int = 0
    """Problems in the folders that are of a family that the solver does not solve."""

    def unit(self, index: int) -> Unit:
        name, path, expected, options = self.inputs[index]
        try:
            if os.path.getsize(path) > self.limits.max_size:
                cause = f"larger than {self.limits.max_size:,} bytes; --max-size raises this"
                raise InputError(name, None, cause)
            with open(path, "rb") as file:
                return Unit(index, name, file.read(), expected, options, os.path.abspath(path))
        except OSError as error:
            raise InputError(name, None, str(error.strerror)) from error

    def to_json(self) -> dict[str, Any]:
        """Enough to tell two selections apart. The rows hold the hashes of the contents."""
        digest = hashlib.sha256()
        for name, path, _, options in self.inputs:
            digest.update(os.fsencode("\0".join([name, str(os.path.getsize(path)), *options, ""])))
        return {"names_and_sizes": digest.hexdigest(), "passed_over": self.passed_over}


def select(
    paths: Sequence[str],
    manifest: str | None,
    root: str | None,
    limit: int | None,
    families: Collection[Family],
    limits: Limits,
    header: str | None = None,
) -> Selection:
    """Files keep the order in which they are named; a folder gives its problems sorted by name."""
    if root is not None and not os.path.isdir(root):
        raise InputError(root, None, "--root is not a folder")
    base = root or os.path.dirname(manifest or "")
    listed = read_manifest(Source.of(manifest)) if manifest else ()
    chosen, seen = Inputs(), set[bytes]()
    passed_over = 0
    for name, line, options in chain(map(Listed, paths), listed):
        path = os.path.join(base if line else root or "", name)
        if not os.path.exists(path) and manifest and line:
            raise InputError(manifest, line, f"there is no file {path}")
        for found in _problems_in(name, path) if os.path.isdir(path) else [Input(name, path)]:
            if found.path != path and family_of(Source(found.path)) not in families:
                passed_over += 1
                continue
            _require_readable(found.path)
            for each in _with_header_options(found._replace(options=options), header, limits):
                key = os.fsencode("\0".join([os.path.abspath(each.path), *each.options]))
                digest = hashlib.blake2b(key, digest_size=12).digest()
                if digest not in seen and len(chosen) != limit:
                    seen.add(digest)
                    chosen.append(each)
    if not chosen:
        others = f" that the solver can take ({passed_over:,} are of the other family)"
        raise UsageError(f"nothing is selected: found no problem{others if passed_over else ''}")
    return Selection(chosen, limits, passed_over)


def source_of(unit: Unit, limits: Limits) -> Source:
    """The text of a unit's file, read as `referee check` would read it."""
    if unit.problem_file == "problem" + Source(unit.name).suffix:
        return Source(unit.name, (unit.data or b"").decode(errors="surrogateescape"), limits)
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


def _with_header_options(found: Input, label: str | None, limits: Limits) -> list[Input]:
    """An input for each comment that starts with `label`, since each is a way to run the file."""
    if label is None:
        return [found]
    header = re.compile(rf"\s*[;*\\]+\s*{re.escape(label.removesuffix(':'))}:(.*)")
    source, inputs = Source(found.path, None, limits), []
    # A file that cannot be read gets its row when its turn comes.
    with suppress(InputError):
        for number, line in enumerate(islice(source.lines(), _HEADER_LINES), 1):
            if match := header.match(line):
                inputs.append((number, match[1]))
    options = [split_options(text, source, number) for number, text in inputs]
    return [found._replace(options=(*found.options, *each)) for each in options] or [found]
