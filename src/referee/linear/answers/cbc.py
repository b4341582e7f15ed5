"""CBC's solution file: a status line, perhaps the rows, then the columns."""

import re
from typing import Final, NamedTuple

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.conventions import Corner
from referee.linear.numbers import quoted, scaled

_HEADING: Final = re.compile(
    r"((?:optimal|(?:integer )?infeasible|unbounded|stopped on|status unknown).*?)"
    r" - objective value ?(\S*+) ?(.*)",
    re.IGNORECASE,
)
_ENTRY: Final = re.compile(r"(?:\*\*\s*)?([0-9]{1,12})\s+(\S.*)")
# With any other name in an LP file, CBC calls all columns x0, x1, ... and all rows cons0, ...
_ACCEPTED_NAME: Final = re.compile(r"""(?![\d.])[\w"!#$%&(),.;?@'`{}~]{1,100}""", re.ASCII)
_RESERVED: Final = re.compile(
    r"free|inf|bounds?|integers?|generals?|binary|binaries|semi(s|-continuous)?|sos|end",
    re.IGNORECASE,
)


class _Entry(NamedTuple):
    line: int
    place: int
    name: str
    value: str
    price: str


def read(sheet: Sheet) -> Answer:
    sheet.solver = "cbc"
    sheet.digits = 8
    status, objective, extra = _HEADING.findall(" ".join(sheet.take().split()))[0]
    if extra:
        raise sheet.error(f"{quoted(extra)} follows the objective on CBC's status line")
    sheet.at_gap = "within gap" in status.lower()
    sheet.set_status(status, Status.STOPPED if sheet.at_gap else _status_of(status.lower()))
    if sheet.status is Status.STOPPED and not sheet.at_gap and "on time" not in status.lower():
        sheet.doubt = "prints wherever the simplex stood if it stops before the search begins"
    # Unless it holds an integer solution, a stopped run prints wherever the simplex stood.
    has_point = sheet.status is Status.OPTIMAL or (
        sheet.status is Status.STOPPED
        and sheet.problem.has_integers()
        and "no integer solution" not in status.lower()
    )
    if has_point:
        sheet.objective = Printed(sheet.number(objective, None).value, scaled(5, -9))
    entries = [_entry(sheet, line) for line in sheet.rest()]
    if not entries and sheet.ends_mid_line and has_point:
        raise sheet.truncated()
    split = _row_count(sheet, entries)
    _read_rows(sheet, entries[:split])
    _read_columns(sheet, entries[split:])
    if has_point and _lists_zeros(sheet, entries[split:]):
        sheet.require_all_columns()
    return sheet.answer(has_point)


def _status_of(words: str) -> Status:
    if words.startswith("optimal"):
        return Status.OPTIMAL
    if words.startswith("stopped"):
        return Status.STOPPED
    if "infeasible" in words:
        return Status.INFEASIBLE
    return Status.UNBOUNDED if words.startswith("unbounded") else Status.UNKNOWN


def _entry(sheet: Sheet, line: str) -> _Entry:
    match = _ENTRY.fullmatch(line)
    fields = [] if match is None else match[2].rsplit(None, 2)
    if match is None or len(fields) != 3:
        raise sheet.malformed("expected an index, a name, a value and a price")
    return _Entry(sheet.line, int(match[1]), *fields)


def _row_count(sheet: Sheet, entries: list[_Entry]) -> int:
    """Where the indices start again or, if they do not, where the names stop being rows'."""
    for count in range(1, len(entries)):
        if entries[count].place <= entries[count - 1].place:
            return count
    for count, entry in enumerate(entries):
        is_column = sheet.columns.find(entry.name, entry.place) is not None
        if is_column or sheet.rows.find(entry.name, entry.place) is None:
            return count
    if entries and sheet.objective is not None:
        raise sheet.truncated()
    return len(entries)


def _read_rows(sheet: Sheet, entries: list[_Entry]) -> None:
    renamed = _is_renamed(entries, "cons", [*sheet.rows.names, sheet.problem.objective_name])
    for entry in entries:
        sheet.line = entry.line
        by_place = renamed and entry.place < len(sheet.problem.rows)
        sheet.put_dual(entry.place if by_place else sheet.row(entry.name, entry.place), entry.price)


def _read_columns(sheet: Sheet, entries: list[_Entry]) -> None:
    renamed = _is_renamed(entries, "x", sheet.columns.names)
    headings = ("bin", "gen") if Corner.SHORT_KEYWORD in sheet.problem.corners else ()
    for entry in entries:
        sheet.line = entry.line
        if entry.name in headings and sheet.find_column(entry.name) is None:
            continue
        by_place = renamed and entry.place < len(sheet.values)
        index = entry.place if by_place else sheet.column(entry.name)
        sheet.put(index, entry.value)
        sheet.put_reduced_cost(index, entry.price)


def _is_renamed(entries: list[_Entry], prefix: str, names: list[str]) -> bool:
    return all(entry.name == f"{prefix}{entry.place}" for entry in entries) and not all(
        _ACCEPTED_NAME.fullmatch(name) and not _RESERVED.fullmatch(name) for name in names
    )


def _lists_zeros(sheet: Sheet, entries: list[_Entry]) -> bool:
    """CBC lists either every column or only those that are not zero."""
    consecutive = bool(entries) and entries[-1].place == len(entries) - 1
    return consecutive and any(value is not None and value.value == 0 for value in sheet.values)
