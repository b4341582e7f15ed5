"""What lp_solve prints. It names a status only where it has no optimum."""

import re
from collections.abc import Iterator
from typing import Final

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import looks_numeric, quoted, scaled

_STATUSES: Final = {
    "this problem is infeasible": Status.INFEASIBLE,
    "this problem is unbounded": Status.UNBOUNDED,
    "suboptimal solution": Status.STOPPED,
    "the model is sub-optimal. only a faster solution is found.": Status.STOPPED,
    "timeout": Status.UNKNOWN,
    "user aborted": Status.UNKNOWN,
    "accuracy error": Status.UNKNOWN,
    "out of memory": Status.UNKNOWN,
    "the b&b routine failed": Status.UNKNOWN,
}
_OBJECTIVE: Final = "value of objective function:"
_VARIABLES: Final = "actual values of the variables"
_CONSTRAINTS: Final = "actual values of the constraints"
_HEADINGS: Final = (
    *(_OBJECTIVE, _CONSTRAINTS, "improved solution", "objective function limits", "dual value"),
    *("cpu time", "branch & bound", "set_xxxx", "primal objective"),
)
_INFINITY: Final = scaled(1, 30)
_DUALS: Final = re.compile(r"dual value\s+from\s+till")


def _words(line: str) -> str:
    return " ".join(line.lower().split())


def read(sheet: Sheet) -> Answer:
    """With -i it prints each improved solution; the last one is the answer."""
    sheet.solver = "lp_solve"
    sheet.digits = 6
    has_point = False
    for line in sheet.rest():
        words = _words(line)
        if words in _STATUSES:
            sheet.set_status(line, _STATUSES[words])
        elif words.startswith(_OBJECTIVE):
            value = sheet.number(words.removeprefix(_OBJECTIVE).strip(), None).value
            sheet.objective, has_point = Printed(value, scaled(5, -9)), False
        elif words.startswith(_VARIABLES):
            _read_columns(sheet)
            has_point = True
        elif words.startswith(_CONSTRAINTS):
            for place, (name, _) in enumerate(_entries(sheet, 1)):
                sheet.row(name, place)
        elif _DUALS.fullmatch(words):
            _read_duals(sheet)
    if not has_point and sheet.status in (None, Status.STOPPED):
        raise sheet.error("the variables' values are missing: the file is truncated, or needs -S3")
    if sheet.status is None and _has_run_away(sheet):
        sheet.set_status("a value of 1e30", Status.UNBOUNDED)
    return sheet.answer(has_point)


def _has_run_away(sheet: Sheet) -> bool:
    """It gives its infinity, 1e30, to an unbounded column that is in no row, and no status."""
    return any(
        column.cost and printed is not None and abs(printed.value) >= _INFINITY
        for column, printed in zip(sheet.problem.columns, sheet.values, strict=False)
    )


def _entries(sheet: Sheet, width: int) -> Iterator[tuple[str, str]]:
    """The name and first number of each line that ends with `width` numbers."""
    while not _words(sheet.peek()).startswith((_OBJECTIVE, "improved solution")):
        fields = sheet.peek().rsplit(None, width)
        if len(fields) <= width or not all(map(looks_numeric, fields[1:])):
            return
        line = sheet.take()
        # Numbers end at a fixed column, so a shorter last line has lost digits.
        if not sheet.peek() and sheet.ends_mid_line and len(line) < 33:
            raise sheet.truncated()
        yield fields[0], fields[1]


def _read_columns(sheet: Sheet) -> None:
    sheet.values = [None] * len(sheet.values)
    for name, value in _entries(sheet, 1):
        sheet.put(sheet.column(name), value)
    following = _words(sheet.peek())
    if following and not (following.startswith(_HEADINGS) or following in _STATUSES):
        raise sheet.malformed(f"expected a name and a value, but found {quoted(sheet.take())}")
    # It lists every column unless it is asked to leave out the zeros.
    if not sheet.peek() or any(value is not None and value.value == 0 for value in sheet.values):
        sheet.require_all_columns()


def _read_duals(sheet: Sheet) -> None:
    """The reduced costs that follow are left out: it prints 0 for a column that is in no row."""
    for place, (name, value) in enumerate(_entries(sheet, 3)):
        if place < len(sheet.problem.rows):
            sheet.put_dual(sheet.row(name, place), value)
