"""Reads a manifest: a path on each line, or a table with a column of paths."""

import csv
import re
import shlex
from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.source import Source

_MOST_TITLES: Final = 10
_PATH_COLUMNS: Final = ("input", "problem", "instance", "path", "file")
_OPTION_COLUMNS: Final = ("options", "arguments", "args", "flags")
# What a spreadsheet leaves in a cell whose formula failed, in any language: #N/A, #¡REF!.
_FAILED_FORMULA: Final = re.compile(r"#[¡¿]?([\w/]+)[!?]?(?:[\s,;]|$)")


class Listed(NamedTuple):
    path: str
    line: int | None = None
    options: tuple[str, ...] = ()


def read_manifest(manifest: Source) -> Iterator[Listed]:
    lines = list(manifest.lines())
    # A spreadsheet may have titles above the header.
    starts = [n for n, line in enumerate(lines) if not _is_blank(line) and not _is_remark(line)]
    for start in starts[:_MOST_TITLES]:
        separator = re.search("[,;\t]", lines[start])
        delimiter = separator[0] if separator else ","
        header = [cell.strip().lower() for cell in next(_records(lines[start:], delimiter))[1]]
        if set(header) & set(_PATH_COLUMNS) and (separator or start == starts[0]):
            yield from _rows(manifest, lines, start, delimiter, header)
            return
    for start in starts:
        if not _is_commented_out(path := lines[start].strip().strip('"')):
            yield Listed(_portable(path), start + 1)


def split_options(text: str, source: Source, line: int) -> tuple[str, ...]:
    """As a shell would split them, but with nothing expanded."""
    try:
        options = tuple(shlex.split(text.replace("\xa0", " ")))
    except ValueError as error:
        raise source.error(line, f"the options cannot be split: {error}") from error
    if "{problem}" in text or "{answer}" in text:
        raise source.error(line, "{problem} and {answer} belong in --solver-arg")
    return options


def _rows(
    manifest: Source, lines: list[str], start: int, delimiter: str, header: list[str]
) -> Iterator[Listed]:
    title = next(name for name in _PATH_COLUMNS if name in header)
    options = next((name for name in _OPTION_COLUMNS if name in header), "")
    below = ["" if _is_remark(line) else line for line in lines[start + 1 :]]
    for offset, cells in _records(below, delimiter):
        number, row = start + 1 + offset, dict(zip(header, map(str.strip, cells), strict=False))
        path = row.get(title, "")
        is_comment = len(cells) == 1 and header[0] != title and cells[0].startswith("#")
        if _is_blank("".join(cells)) or is_comment or _is_commented_out(path):
            continue
        if not path:
            raise manifest.error(number, f"the column {title} is empty")
        arguments = split_options(options and row.get(options, ""), manifest, number)
        yield Listed(_portable(path), number, arguments)


def _portable(path: str) -> str:
    """A spreadsheet made on Windows parts its folders with backslashes."""
    return path.replace("\\", "/")


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its last line."""
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader)


def _is_blank(line: str) -> bool:
    return not line.strip(" \t\xa0,;")


def _is_remark(line: str) -> bool:
    """A `#` that runs into a word may begin a cell, as in `#N/A` or `#12`."""
    return re.match(r"\s*(#+( |$)|```)", line) is not None


def _is_commented_out(path: str) -> bool:
    formula = _FAILED_FORMULA.match(path)
    return path.startswith("#") and not (formula and formula[1] == formula[1].upper())
