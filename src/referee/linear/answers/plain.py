"""A list of names and values: MIPLIB's format, our own, or what a person or a spreadsheet saves."""

import re
from collections.abc import Iterator
from typing import Final

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.answers.table import Entry, read_table
from referee.linear.numbers import quoted

_STATUS: Final = re.compile(r"\"?status[\s\"':=,;]+([a-z][a-z -]*?)\W*", re.IGNORECASE)
_OBJECTIVE: Final = re.compile(
    r"\"?(?:=obj=|objective(?:[ _]value)?|obj)\"?[\s:=,;]+\"?([-+.\d][^\s\";]*?)[\s\",;]*",
    re.IGNORECASE,
)
_OBJECTIVE_NAMES: Final = ("=obj=", "obj", "objective", "objective value")
_STATUSES: Final = {status.value: status for status in Status} | {
    "feasible": Status.STOPPED,
    "not-solved": Status.UNKNOWN,
    "undefined": Status.UNKNOWN,
}
# How a line starts if it may be something else than a line of the table.
_SPECIAL: Final = re.compile(r"\s*\"?(?:#|```|=|status|obj|sep=)", re.IGNORECASE)
_GROUPED_BY: Final = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:\{point}\d*)?")
    for mark, point in (",.", ".,")
}
_SPACED: Final = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_DIGITS: Final = 6


def read(sheet: Sheet) -> Answer:
    objectives: list[Entry] = []
    lines = _table_lines(sheet, objectives)
    entries, separator = read_table(sheet, lines, lambda name: _is_name(sheet, name))
    if not entries and not objectives:
        if sheet.status is None:
            raise sheet.error("the file holds neither values nor a status")
        return sheet.answer(False)
    entries += objectives
    point = _decimal_mark(sheet, entries, separator)
    for entry in entries:
        sheet.line = entry.line
        printed = _number(sheet, entry.value, point)
        if sheet.find_column(entry.name) is not None or not _is_name(sheet, entry.name):
            sheet.put_printed(sheet.column(_unmarked(sheet, entry.name)), printed)
        elif sheet.objective is None:
            sheet.objective = printed
        else:
            raise sheet.error("the objective is given twice")
    answer = sheet.answer()
    if not answer.omitted:
        return answer
    sheet.warn(f"{answer.omitted:,} of the {len(sheet.values):,} columns are not listed, so are 0")
    return answer._replace(warnings=tuple(sheet.warnings))


def _unmarked(sheet: Sheet, name: str) -> str:
    """CBC's CSV marks a value that is out of its bounds."""
    return name.removeprefix("** ") if sheet.find_column(name) is None else name


def _table_lines(sheet: Sheet, objectives: list[Entry]) -> Iterator[tuple[int, str]]:
    """The lines of the table. A status is noted, and a line for the objective is set aside."""
    while raw := sheet.take_raw():
        if _SPECIAL.match(raw) is None or not _take_special(sheet, raw.strip(), objectives):
            yield sheet.line, raw


def _take_special(sheet: Sheet, text: str, objectives: list[Entry]) -> bool:
    if sheet.find_column(re.split(r"[\s,;:]|(?<=\w)=(?!\s)", text)[0].strip('"')) is not None:
        return False
    if status := _STATUS.fullmatch(text):
        _set_status(sheet, status[1], _STATUSES.get(status[1].lower().replace(" ", "-")))
    elif text == "=infeas=":
        _set_status(sheet, text, Status.INFEASIBLE)
    elif objective := _OBJECTIVE.fullmatch(text):
        objectives.append(Entry(sheet.line, "=obj=", objective[1]))
    else:
        return text.lower().startswith(("#", "```", "sep="))
    return True


def _set_status(sheet: Sheet, text: str, status: Status | None) -> None:
    if sheet.status is not None:
        raise sheet.error("the status is given twice")
    sheet.set_status(text, status)


def _is_name(sheet: Sheet, name: str) -> bool:
    is_objective = name.lower() in _OBJECTIVE_NAMES or name == sheet.problem.objective_name
    return is_objective or sheet.find_column(name) is not None


def _decimal_mark(sheet: Sheet, entries: list[Entry], separator: str) -> str:
    """The mark that some value shows to be the decimal one, since 1,234 alone may be either."""
    marks: dict[str, Entry] = {}
    doubtful: dict[str, Entry] = {}
    for entry in entries:
        text = entry.value
        last = max(text.rfind("."), text.rfind(","))
        if last < 0:
            continue
        mark = text[last]
        if mark in marks and text.count(mark) == 1:
            continue
        if not _GROUPED_BY[mark].fullmatch(text):
            marks.setdefault(mark, entry)
        elif text.count(mark) > 1:
            marks.setdefault("." if mark == "," else ",", entry)
        else:
            doubtful.setdefault(mark, entry)
    if len(marks) == 2:
        sheet.line = marks[","].line
        raise sheet.error(
            f"{quoted(marks[','].value)} and {quoted(marks['.'].value)} differ in decimal mark"
        )
    if marks:
        return next(iter(marks))
    if "," in doubtful:
        sheet.line = doubtful[","].line
        raise sheet.error(
            f"the comma in {quoted(doubtful[','].value)} may mark decimals or thousands: "
            "use a decimal point and no thousands separator"
        )
    if doubtful and separator == ";":
        sheet.warn(f"the point in {quoted(doubtful['.'].value)} is read as a decimal point")
    return "."


def _number(sheet: Sheet, text: str, point: str) -> Printed:
    """A whole number is exact. Any other is taken to be rounded, to six digits or more."""
    plain = text
    if " " in text or "'" in text or not text.isascii():
        plain = _SPACED.sub("", text).replace("\u2212", "-")
    thousands = "," if point == "." else "."
    if thousands in plain and _GROUPED_BY[thousands].fullmatch(plain):
        plain = plain.replace(thousands, "")
    if point == ",":
        plain = plain.replace(",", ".")
    is_whole = plain.rstrip("0").removesuffix(".").lstrip("+-").isdigit()
    return sheet.number(plain, None if is_whole else _DIGITS)
