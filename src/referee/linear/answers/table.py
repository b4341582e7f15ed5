"""Split a typed list or a spreadsheet's CSV into names and values."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Final, NamedTuple

from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted

_NUMBER_LIKE: Final = re.compile(r"[-+\u2212(]?[$€£]?[.,]?\d[-+\d.,/eE'\u2019\s]*[%)$€£]?")
_VALUE_TITLES: Final = (
    *("value", "values", "final value", "solution", "solution value", "optimal value", "primal"),
    *("val", "varvalue", "activity", "level", "result", "quantity", "qty", "amount"),
)
_NAME_TITLES: Final = ("name", "variable", "var", "column", "col", "variable name", "names")
# Besides the delimiters of CSV: the last blank, =, : or comma of a typed line.
_SEPARATORS: Final = ("\t", ";", ",", "|", "last =", "last :", "last blank", "last ,", "blanks")
_SAMPLE: Final = 200


class Entry:
    __slots__ = ("line", "name", "value")

    def __init__(self, line: int, name: str, value: str) -> None:
        self.line = line
        self.name = name
        self.value = value


class _Record(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    sheet: Sheet, lines: Iterator[tuple[int, str]], is_name: Callable[[str], bool]
) -> tuple[list[Entry], str]:
    """The entries, and the separator under which most lines show a name that `is_name` knows."""
    opening = list(islice(lines, _SAMPLE))
    if not opening:
        return [], ""
    sample = [text for _, text in opening]
    separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, is_name))
    records = [_Record(line, _cells(text, separator)) for line, text in opening]
    records = [record for record in records if any(record.cells)]
    order = -1 if any(_puts_names_last(record.cells) for record in records) else 1
    records = [_Record(line, cells[::order]) for line, cells in records]
    if _is_wide(records, is_name):
        names, values = records
        pairs = zip(names.cells, values.cells, strict=True)
        return [Entry(values.line, name, value) for name, value in pairs if name], separator
    start = 0
    while start < len(records) and not _is_entry(records[start].cells, is_name):
        start += 1
    while start and _has_number(records[start - 1].cells):
        start -= 1
    if start == len(records):
        sheet.line = opening[0][0]
        raise sheet.error("this is neither a known solver's output nor a list of names and values")
    titles = _titles(sheet, records[:start])
    if separator == "blanks" and len(titles) > len(records[start].cells):
        titles = []  # A sentence, whose words do not stand above the columns.
    name_place, value_place = _places(sheet, titles, records[start:], is_name)
    entries = []
    for line, text in chain(opening, lines):
        cells = _cells(text, separator)[::order]
        if line >= records[start].line and any(cell for cell in cells):
            sheet.line = line
            entries.append(_entry(sheet, cells, name_place, value_place, len(titles)))
    return entries, separator


def _cells(text: str, separator: str) -> list[str]:
    if separator == "blanks":
        return text.split()
    if separator == "last blank":
        return text.strip().rsplit(None, 1)
    if separator.startswith("last"):
        return [cell.strip() for cell in text.strip().rstrip(";").rsplit(separator[-1], 1)]
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.split(separator)
    return [cell.strip() for cell in cells]


def _fit(sample: list[str], separator: str, is_name: Callable[[str], bool]) -> tuple[int, int]:
    rows = [cells for text in sample if len(cells := _cells(text, separator)) > 1]
    if any(map(_puts_names_last, rows)):
        rows = [cells[::-1] for cells in rows]
    named = sum(any(map(is_name, cells[:-1])) for cells in rows)
    return named, sum(map(_has_number, rows))


def _puts_names_last(cells: list[str]) -> bool:
    """Whether this is a header such as `value,name`."""
    return cells[0].lower() in _VALUE_TITLES and cells[-1].lower() in _NAME_TITLES


def _has_number(cells: list[str]) -> bool:
    return len(cells) > 1 and any(_NUMBER_LIKE.fullmatch(cell) for cell in cells[1:])


def _is_entry(cells: list[str], is_name: Callable[[str], bool]) -> bool:
    is_header = not _has_number(cells) and any(cell.lower() in _VALUE_TITLES for cell in cells[1:])
    return any(map(is_name, cells[:-1] or cells)) and not is_header


def _is_wide(records: list[_Record], is_name: Callable[[str], bool]) -> bool:
    """Whether one line has the names and the next has the values."""
    if len(records) != 2 or len(records[0].cells) != len(records[1].cells):
        return False
    names, values = (record.cells for record in records)
    return (
        is_name(names[-1])
        and not any(map(is_name, values))
        and all(_NUMBER_LIKE.fullmatch(value) for value in values if value)
    )


def _titles(sheet: Sheet, above: list[_Record]) -> list[str]:
    """The header's cells. Only above a header may a line with a number be a mere title."""
    for sheet.line, cells in reversed(above):
        if _has_number(cells):
            raise sheet.unknown("column", cells[0], sheet.columns)
        titles = [cell.lower() for cell in cells]
        if len(titles) > 1 and any(t in _VALUE_TITLES or t in _NAME_TITLES for t in titles):
            return titles
    return []


def _places(
    sheet: Sheet, titles: list[str], records: list[_Record], is_name: Callable[[str], bool]
) -> tuple[int, int]:
    """Which cell holds the name, and which the value."""
    sheet.line = records[0].line
    sample = [record.cells for record in records]
    used = [k for k in range(max(map(len, sample))) if any(any(row[k : k + 1]) for row in sample)]
    name = max(
        used,
        key=lambda k: (
            "".join(titles[k : k + 1]) in _NAME_TITLES,
            sum(is_name(row[k]) for row in sample if k + 1 < len(row)),
        ),
    )
    for title in _VALUE_TITLES:
        if title in titles and titles.index(title) != name:
            return name, titles.index(title)
    others = [k for k in used if k > name]
    numeric = [k for k in others if any(_has_number(["", *row[k : k + 1]]) for row in sample)]
    if len(numeric) > 1:
        raise sheet.error(
            "there are several numbers after a name: give the right column the header 'value', "
            "and quote any number that holds a comma"
        )
    return name, (numeric or others or [name + 1])[0]


def _entry(sheet: Sheet, cells: list[str], name_place: int, value_place: int, width: int) -> Entry:
    """`width` is that of the header, if there is one."""
    if name_place >= len(cells) or not cells[name_place]:
        raise sheet.error("a value has no name")
    if value_place >= len(cells) or not cells[value_place]:
        raise sheet.malformed(f"{quoted(cells[name_place])} has no value")
    for k in range(max(width, name_place + 1, value_place + 1), len(cells)):
        if _NUMBER_LIKE.fullmatch(cells[k]) or (
            cells[k] and width > value_place + 1 and cells[value_place + 1][:1].isdigit()
        ):
            raise sheet.error("this line has too many cells: quote any number that holds a comma")
    return Entry(sheet.line, cells[name_place], cells[value_place])
