"""HiGHS's raw, sparse, pretty and old raw styles. Its two glpsol styles are read as GLPK's."""

import re
from typing import Final

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.names import Names
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import looks_numeric, quoted

_STATUSES: Final = {
    "optimal": Status.OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "primal infeasible or unbounded": Status.INFEASIBLE_OR_UNBOUNDED,
    "unknown": Status.STOPPED,
    "not set": Status.STOPPED,
    "empty": Status.UNKNOWN,
}
_OLD_HEADING: Final = re.compile(r"(\d+) (\d+) : Number of columns and rows")
_BASIS_STATES: Final = ("BS", "LB", "UB", "FX", "FR", "NB")
# The raw styles round to about this many digits, and the pretty one to 6.
_DIGITS: Final = 13


def read(sheet: Sheet) -> Answer:
    sheet.solver = "highs"
    sheet.digits = _DIGITS
    first = sheet.take()
    if sizes := _OLD_HEADING.match(first):
        sheet.require_size("columns", sizes[1], len(sheet.values))
        return _read_old(sheet, sizes[2])
    return _read_pretty(sheet) if first.lower() == "columns" else _read_raw(sheet)


def status_of(text: str) -> Status | None:
    words = " ".join(text.lower().split())
    if words.endswith(" reached") or words.startswith("interrupted by"):
        return Status.STOPPED
    return Status.UNKNOWN if words.endswith(" error") else _STATUSES.get(words)


def _read_raw(sheet: Sheet) -> Answer:
    status = sheet.take()
    sheet.set_status(status, status_of(status))
    sheet.expect("# Primal solution values")
    state = _state(sheet)
    if state != "none":
        _read_objective(sheet)
        count = sheet.expect("# Columns").partition(" ")[0]
        if count.startswith("-") or (count == "0" and sheet.values):
            _read_sparse(sheet, count.lstrip("-"))
            return _finished(sheet, state)
        sheet.require_size("columns", count, len(sheet.values))
        for _ in sheet.values:
            name, value = _pair(sheet)
            sheet.put(sheet.column(name), value)
        if not sheet.peek() and sheet.ends_mid_line:
            raise sheet.truncated()
        _read_rows(sheet, False)
    if sheet.peek():
        _read_duals(sheet)
        _skip_basis(sheet)
    return _finished(sheet, state)


def _finished(sheet: Sheet, state: str) -> Answer:
    if sheet.peek():
        raise sheet.error(f"{quoted(sheet.take())} follows the end of the solution")
    # A run that stopped at a point which it calls infeasible claims nothing.
    return sheet.answer(state == "feasible" or (state != "none" and sheet.status is Status.OPTIMAL))


def _state(sheet: Sheet) -> str:
    state = sheet.take().lower()
    if state not in ("none", "feasible", "infeasible"):
        raise sheet.malformed("expected None, Feasible or Infeasible")
    return state


def _read_objective(sheet: Sheet) -> None:
    objective = sheet.expect("Objective")
    if sheet.status is Status.OPTIMAL or looks_numeric(objective):
        sheet.put_objective(objective, _DIGITS)
    while not sheet.peek().startswith("#"):
        key, value = _pair(sheet)
        if key.lower() == "objective_bound":
            sheet.bound = _finite(sheet, value)
        elif key.lower() == "mip_rel_gap":
            gap = _finite(sheet, value)
            sheet.gap = None if gap is None else gap.value


def _finite(sheet: Sheet, text: str) -> Printed | None:
    return sheet.number(text, _DIGITS) if looks_numeric(text) else None


def _pair(sheet: Sheet) -> tuple[str, str]:
    fields = sheet.take().rsplit(None, 1)
    if len(fields) != 2:
        raise sheet.malformed("expected a name and a value")
    return fields[0], fields[1]


def _count(sheet: Sheet, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12):
        raise sheet.malformed(f"{quoted(text)} is not a count")
    return int(text)


def _read_sparse(sheet: Sheet, count: str) -> None:
    for _ in range(_count(sheet, count)):
        fields = sheet.take().rsplit(None, 2)
        if len(fields) != 3:
            raise sheet.malformed("expected a name, a value and an index")
        index = sheet.column(fields[0])
        if not sheet.peek() and sheet.ends_mid_line and fields[2] != str(index):
            raise sheet.truncated()
        sheet.put(index, fields[1])


def _read_rows(sheet: Sheet, are_duals: bool) -> None:
    if not sheet.peek() and not are_duals:
        sheet.warn("the file ends after the columns' values, which is early for HiGHS")
        return
    count = _count(sheet, sheet.expect("# Rows"))
    if count != len(sheet.problem.rows) + len(sheet.problem.free_rows):
        sheet.require_size("rows", str(count), len(sheet.problem.rows))
    for place in range(count):
        name, value = _pair(sheet)
        index = sheet.row(name, place)
        if are_duals:
            sheet.put_dual(index, value)
    if not sheet.peek() and sheet.ends_mid_line:
        raise sheet.truncated()


def _read_duals(sheet: Sheet) -> None:
    sheet.expect("# Dual solution values")
    if _state(sheet) == "none":
        return
    sheet.require_size("columns", sheet.expect("# Columns"), len(sheet.values))
    for place in range(len(sheet.values)):
        name, value = _pair(sheet)
        index = sheet.columns.find(name, place)
        sheet.put_reduced_cost(sheet.column(name) if index is None else index, value)
    _read_rows(sheet, True)


def _skip_basis(sheet: Sheet) -> None:
    """The basis claims nothing, but a file that ends inside it is damaged."""
    if not sheet.peek():
        return
    sheet.expect("# Basis")
    sheet.expect("HiGHS")
    if sheet.take().lower() == "none":
        return
    for heading in ("# Columns", "# Rows"):
        missing = _count(sheet, sheet.expect(heading))
        while missing > 0:
            fields = sheet.take().split()
            if not fields[-1].isdigit():
                raise sheet.malformed("expected a basis status")
            # The first version of the format has no names, and one line for all statuses.
            missing -= len(fields) if len(fields) == missing and fields[0] in "01234" else 1


def _read_pretty(sheet: Sheet) -> Answer:
    sheet.digits = 6
    columns = _table(sheet, sheet.columns, "rows")
    sheet.take()
    rows = _table(sheet, sheet.rows, "model status")
    status = sheet.expect("Model status:")
    sheet.set_status(status, status_of(status))
    objective = sheet.expect("Objective value:")
    has_point = all(numbers for _, _, numbers in columns)
    # Nothing here says whether an LP that stopped had reached a feasible point.
    has_point &= sheet.status is not Status.STOPPED or sheet.problem.has_integers()
    if has_point:
        sheet.put_objective(objective, _DIGITS)
    for line in sheet.rest():
        key, _, value = line.lower().partition(":")
        if key == "objective bound":
            sheet.bound = _finite(sheet, value.strip())
        elif key == "mip rel gap" and (gap := _finite(sheet, value.strip(" %"))):
            sheet.gap = gap.value / 100
    for sheet.line, name, numbers in columns:
        index = sheet.column(name)
        if has_point:
            sheet.put(index, numbers[0])
        if numbers[1:]:
            sheet.put_reduced_cost(index, numbers[1])
    if has_point:
        sheet.require_all_columns()
    for place, (sheet.line, name, numbers) in enumerate(rows):
        row = sheet.row(name, place)
        if numbers[1:]:
            sheet.put_dual(row, numbers[1])
    return sheet.answer(has_point)


def _table(sheet: Sheet, names: Names, end: str) -> list[tuple[int, str, list[str]]]:
    """Each entry's line, name, and primal and dual values as far as they are printed."""
    sheet.expect("Index")
    entries: list[tuple[int, str, list[str]]] = []
    while not sheet.peek().lower().startswith(end):
        line = sheet.take()
        likely = "".join(names.names[len(entries) : len(entries) + 1])
        name = likely if line.endswith(" " + likely) else line.split()[-1]
        fields = [field for field in line.removesuffix(name).split() if field not in _BASIS_STATES]
        if len(fields) < 3 or fields[0] != str(len(entries)):
            raise sheet.malformed("expected an index, two bounds, values and a name")
        numbers = [field for field in fields[3:] if not field[0].isupper()]
        entries.append((sheet.line, name, numbers))
    return entries


def _read_old(sheet: Sheet, rows: str) -> Answer:
    sheet.require_size("rows", rows, len(sheet.problem.rows))
    has_point, has_duals, _ = (sheet.take().startswith("T") for _ in range(3))
    if not has_point:
        return sheet.answer(False)
    sheet.expect("Columns")
    for index in range(len(sheet.values)):
        sheet.put(index, sheet.take().split()[0])
    sheet.expect("Rows")
    for index in range(len(sheet.problem.rows)):
        fields = sheet.take().split()
        if has_duals and fields[1:]:
            sheet.put_dual(index, fields[1])
    return sheet.answer()
