"""Split a typed list or a spreadsheet's CSV into cells."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import Final

from referee.linear.answers.sheet import Sheet

IsName = Callable[[str], bool]
NUMBER_LIKE: Final = re.compile(r"[-+\u2212(]?[$€£]?[.,]?\d[-+\d.,/eE'\u2019\s]*+[%)$€£]?")
DELIMITERS: Final = ("\t", ";", ",", "|")
# Besides those: the last blank, =, : or comma of a typed line.
_SEPARATORS: Final = (*DELIMITERS, "last =", "last :", "last blank", "last ,", "blanks")
_SAMPLE: Final = 200


class Record:
    """The cells that start on a line, and that line's text."""

    __slots__ = ("cells", "line", "text")

    def __init__(self, line: int, text: str, cells: list[str]) -> None:
        self.line = line
        self.text = text
        self.cells = cells

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def has_number(self) -> bool:
        return len(self.cells) > 1 and any(map(NUMBER_LIKE.fullmatch, self.cells))


def read_records(sheet: Sheet, is_name: IsName) -> tuple[list[Record], str]:
    """The records, and the separator under which most lines show a name that `is_name` knows."""
    records: list[Record] = []
    while text := sheet.take_raw():
        records.append(Record(sheet.line, text, []))
    sample = [record.text for record in records[:_SAMPLE]]
    separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, is_name))
    if separator in DELIMITERS:
        records = list(_delimited(sheet, records, separator))
    else:
        for record in records:
            record.cells = _typed_cells(record.text, separator)
    return [record for record in records if any(record.cells)], separator


def _delimited(sheet: Sheet, lines: list[Record], delimiter: str) -> Iterator[Record]:
    """A quoted cell may run over several lines, but not from a comment into the table."""
    start = 0
    while start < len(lines):
        record = lines[start]
        sheet.line = record.line
        if '"' in record.text and not record.text.startswith("# "):
            rest = _texts(lines, start)
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                cells = next(reader)
            except csv.Error as error:
                raise sheet.error(f"a quoted cell cannot be read: {error}") from None
            start += reader.line_num
        else:
            cells = record.text.split(delimiter)
            start += 1
        record.cells = [cell.strip() for cell in cells]
        yield record


def _texts(lines: list[Record], start: int) -> Iterator[str]:
    """Compiled, a generator expression would copy all the lines for each record."""
    for k in range(start, len(lines)):
        yield lines[k].text.rstrip(" ") + "\n"


def _typed_cells(text: str, separator: str) -> list[str]:
    if separator == "blanks":
        return text.split()
    if separator == "last blank":
        return text.strip().rsplit(None, 1)
    return [cell.strip() for cell in text.strip().rstrip(";").rsplit(separator[-1], 1)]


def _fit(sample: list[str], separator: str, is_name: IsName) -> tuple[int, int, int]:
    named = whole = numbered = 0
    for text in sample:
        if separator not in DELIMITERS:
            cells = _typed_cells(text, separator)
        elif '"' in text and len(text) < csv.field_size_limit():
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        else:
            cells = text.split(separator)
        record = Record(0, text, [cell.strip() for cell in cells])
        has_name = len(cells) > 1 and any(map(is_name, record.cells))
        named += has_name
        whole += has_name and record.has_number()
        numbered += record.has_number() and separator != "blanks"
    return named, whole, numbered
