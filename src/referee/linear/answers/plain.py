"""A list of names and values: MIPLIB's format, our own, or what a person or a spreadsheet saves."""

import re
from typing import Final

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.answers.table import Entry, read_table
from referee.linear.numbers import quoted

_STATUS: Final = re.compile(r"\W*status[\s\"':=,;]+([a-z][a-z -]*?)\W*", re.IGNORECASE)
_OBJECTIVE: Final = re.compile(
    r"\"?(?:=obj=|(objective(?:[ _]value)?|obj))\"?[\s:=,;]+\"?([-+.\d][^\s\";]*?)[\s\",;]*",
    re.IGNORECASE,
)
_OBJECTIVE_NAMES: Final = ("=obj=", "obj", "objective", "objective value")
_STATUSES: Final = {status.value: status for status in Status} | {"feasible": Status.STOPPED}
_GROUPED_BY: Final = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:\{point}\d*)?")
    for mark, point in (",.", ".,")
}
_SPACED: Final = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_DIGITS: Final = 6


def read(sheet: Sheet) -> Answer:
    lines, entries = _lines(sheet)
    if not lines and sheet.status not in (None, Status.OPTIMAL):
        return sheet.answer(False)
    separator = ""
    if lines or not entries:
        listed, separator = read_table(sheet, lines, lambda name: _is_name(sheet, name))
        entries += listed
    point = _decimal_mark(sheet, entries, separator)
    for sheet.line, name, text in entries:
        printed = _number(sheet, text, point)
        if sheet.find_column(name) is not None or not _is_name(sheet, name):
            sheet.put_printed(sheet.column(name), printed)
        elif sheet.objective is None:
            sheet.objective = printed
        else:
            raise sheet.error("the objective is given twice")
    return sheet.answer()


def _lines(sheet: Sheet) -> tuple[list[tuple[int, str]], list[Entry]]:
    """The lines that belong to the table, and the objective if it has a line in its own style."""
    lines, objectives = [], []
    while raw := sheet.take_raw():
        text = raw.strip()
        if text.startswith("#") and sheet.find_column(re.split(r"[\s,;]", text)[0]) is None:
            continue
        status = _STATUS.fullmatch(text)
        objective = _OBJECTIVE.fullmatch(text)
        if status and sheet.status is None and not lines:
            sheet.set_status(status[1], _STATUSES.get(status[1].lower().replace(" ", "-")))
        elif text == "=infeas=":
            sheet.set_status(text, Status.INFEASIBLE)
        elif objective and sheet.find_column(objective[1] or "=obj=") is None:
            objectives.append(Entry(sheet.line, "=obj=", objective[2]))
        elif not text.lower().startswith("sep="):
            lines.append((sheet.line, raw))
    return lines, objectives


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
        sheet.line, _, text = doubtful[","]
        raise sheet.error(
            f"the comma in {quoted(text)} may mark decimals or thousands: "
            "use a decimal point and no thousands separator"
        )
    if doubtful and separator == ";":
        sheet.warn(f"the point in {quoted(doubtful['.'].value)} is read as a decimal point")
    return "."


def _number(sheet: Sheet, text: str, point: str) -> Printed:
    """A whole number is exact. Any other is taken to be rounded, to six digits or more."""
    plain = _SPACED.sub("", text).replace("\u2212", "-")
    thousands = "," if point == "." else "."
    if thousands in plain and _GROUPED_BY[thousands].fullmatch(plain):
        plain = plain.replace(thousands, "")
    if point == ",":
        plain = plain.replace(",", ".")
    is_whole = plain.rstrip("0").removesuffix(".").lstrip("+-").isdigit()
    return sheet.number(plain, None if is_whole else _DIGITS)
