"""GLPK's solution file (-w) and report (-o), which HiGHS can write too."""

import re
from typing import Final

from referee.linear.answer import Answer, Status
from referee.linear.answers.names import Names
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted

_STATUSES: Final = {
    "OPTIMAL": Status.OPTIMAL,
    "INTEGER OPTIMAL": Status.OPTIMAL,
    "FEASIBLE": Status.STOPPED,
    "INTEGER NON-OPTIMAL": Status.STOPPED,
    "INFEASIBLE (FINAL)": Status.INFEASIBLE,
    "INTEGER EMPTY": Status.INFEASIBLE,
    "UNBOUNDED": Status.UNBOUNDED,
    "INFEASIBLE (INTERMEDIATE)": Status.UNKNOWN,
    "UNDEFINED": Status.UNKNOWN,
    "INTEGER UNDEFINED": Status.UNKNOWN,
}
# The same statuses by the solution line's kind and first letters.
_LETTERS: Final = {
    "bas f f": "OPTIMAL",
    "bas f n": "UNBOUNDED",
    "bas f": "FEASIBLE",
    "bas n": "INFEASIBLE (FINAL)",
    "bas i": "INFEASIBLE (INTERMEDIATE)",
    "bas u": "UNDEFINED",
    "mip o": "INTEGER OPTIMAL",
    "mip f": "INTEGER NON-OPTIMAL",
    "mip n": "INTEGER EMPTY",
    "mip u": "INTEGER UNDEFINED",
    "ipt o": "OPTIMAL",
    "ipt n": "INFEASIBLE (FINAL)",
    "ipt i": "INFEASIBLE (INTERMEDIATE)",
    "ipt u": "UNDEFINED",
}
# What may precede an activity: the star of an integer column, or a basis status.
_MARKS: Final = ("*", "B", "NL", "NU", "NF", "NS")
_WIDTHS: Final = {"bas": 5, "ipt": 4, "mip": 3}
_OBJECTIVE: Final = re.compile(r"(?<!\S)(\S++) \((MIN|MAX)imum\)$", re.IGNORECASE)


def read(sheet: Sheet) -> Answer:
    sheet.solver = "glpk"
    return _read_report(sheet) if sheet.peek().lower().startswith("p") else _read_values(sheet)


def _row_order(sheet: Sheet, count: str) -> list[int | None]:
    """The row at each place. GLPK leaves out the objective's row, and HiGHS lists it."""
    problem = sheet.problem
    order: list[int | None] = list(range(len(problem.rows)))
    if count == str(len(order) + 1):
        sheet.solver = "highs"
        order.insert(
            len(order) if problem.objective_place is None else problem.objective_place, None
        )
    elif count == str(len(order) + 1 + len(problem.free_rows)):
        return [None] * int(count)
    else:
        sheet.require_size("rows", count, len(order))
    return order


def _set_status(sheet: Sheet, text: str, is_interior: bool) -> None:
    sheet.set_status(text, _STATUSES.get(text))
    # The interior-point method cannot tell whether the primal or the dual has no solution.
    if is_interior and sheet.status is Status.INFEASIBLE and sheet.solver == "glpk":
        sheet.status = Status.INFEASIBLE_OR_UNBOUNDED


def _note_sense(sheet: Sheet, line: str) -> str | None:
    """The printed objective, if the line states it."""
    match = _OBJECTIVE.search(line)
    if match is None:
        return None
    sheet.maximize = match[2].upper() == "MAX"
    return match[1]


def _read_values(sheet: Sheet) -> Answer:
    sheet.digits = 15
    stated = ""
    while (fields := sheet.take().split())[0] == "c":
        _note_sense(sheet, " ".join(fields))
        if fields[1:2] == ["Status:"]:
            stated = " ".join(fields[2:])
    kind = "".join(fields[1:2])
    if fields[0] != "s" or kind not in _WIDTHS or len(fields) != (7 if kind == "bas" else 6):
        raise sheet.malformed("expected the solution line, such as 's bas 2 3 f f 1.5'")
    sheet.require_size("columns", fields[3], len(sheet.values))
    rows = _row_order(sheet, fields[2])
    status = _LETTERS.get(" ".join([kind, *fields[4:-1]])) or _LETTERS.get(f"{kind} {fields[4]}")
    # Only in the comment does HiGHS say that a problem is infeasible or unbounded.
    if status != "OPTIMAL" and _STATUSES.get(stated) in (Status.INFEASIBLE, Status.UNBOUNDED):
        status = stated
    _set_status(sheet, status or fields[4], kind == "ipt")
    sheet.put_objective(fields[-1], 15)
    if not sheet.peek() and not sheet.ends_mid_line and fields[4] in ("u", "n"):
        return sheet.answer(False)
    _read_prices(sheet, rows, kind)
    for index in range(len(sheet.values)):
        numbers = _numbers(sheet, "j", index + 1, kind)
        sheet.put(index, numbers[0])
        if numbers[1:]:
            sheet.put_reduced_cost(index, numbers[1])
    sheet.expect("e o f")
    return sheet.answer()


def _read_prices(sheet: Sheet, rows: list[int | None], kind: str) -> None:
    """With no names to go by, they count only if the objective's row is where we expect it."""
    listed = [(row, _numbers(sheet, "i", place, kind)) for place, row in enumerate(rows, 1)]
    if kind == "mip" or sheet.objective is None:
        return
    value, constant = sheet.objective.value, sheet.problem.constant
    for row, numbers in listed:
        if row is None:
            own, price = (sheet.number(text, None).value for text in numbers)
            miss = min(abs(own - value), abs(own + constant - value))
            if price or miss * 10**9 > abs(value):
                return
    for row, numbers in listed:
        sheet.put_dual(row, numbers[1])


def _numbers(sheet: Sheet, letter: str, place: int, kind: str) -> list[str]:
    fields = sheet.take().split()
    if fields[:2] != [letter, str(place)] or len(fields) != _WIDTHS[kind]:
        raise sheet.malformed(f"expected the values of '{letter} {place}'")
    return fields[3:] if kind == "bas" else fields[2:]


def _read_report(sheet: Sheet) -> Answer:
    sheet.digits = 6
    sheet.expect("Problem:")
    rows = _row_order(sheet, sheet.expect("Rows:"))
    sheet.require_size("columns", sheet.expect("Columns:").partition(" ")[0], len(sheet.values))
    sheet.expect("Non-zeros:")
    status = sheet.expect("Status:").upper()
    objective = _note_sense(sheet, sheet.expect("Objective:"))
    if objective is None:
        raise sheet.malformed("expected the objective's value and sense")
    titles = sheet.peek().split()
    _set_status(sheet, status, "Marginal" in titles and "St" not in titles)
    sheet.put_objective(objective, 10)
    if not titles and sheet.status is not Status.OPTIMAL:
        return sheet.answer(False)
    _skip_titles(sheet)
    for place, row in enumerate(rows):
        name, fields = _entry(sheet, place, sheet.rows, row)
        listed = sheet.rows.find(name, place) if row is None else sheet.row(name, row)
        if "Marginal" in titles:
            sheet.put_dual(listed, _marginal(fields))
    _skip_titles(sheet)
    for place in range(len(sheet.values)):
        name, fields = _entry(sheet, place, sheet.columns, place)
        index = sheet.column(name)
        sheet.put(index, fields[1] if fields[0] in _MARKS else fields[0])
        if "Marginal" in titles:
            sheet.put_reduced_cost(index, _marginal(fields))
    if "end of output" not in (" ".join(line.lower().split()) for line in sheet.rest()):
        raise sheet.truncated()
    return sheet.answer()


def _skip_titles(sheet: Sheet) -> None:
    sheet.expect("No.")
    sheet.expect("---")


def _entry(sheet: Sheet, place: int, names: Names, index: int | None) -> tuple[str, list[str]]:
    """A name and the fields after it, which a long name pushes to the next line."""
    number, *rest = sheet.take().split(None, 1)
    if number != str(place + 1) or not rest:
        raise sheet.malformed(f"expected entry {place + 1}, but found {quoted(number)}")
    likely = "" if index is None else names.names[index]
    name = likely if (rest[0] + " ").startswith(likely + " ") else rest[0].split()[0]
    fields = rest[0][len(name) :].split() or sheet.take().split()
    if len(fields) < 2 and fields[0] in _MARKS:
        raise sheet.malformed(f"expected the activity of {quoted(name)}")
    return name, fields


def _marginal(fields: list[str]) -> str:
    return "0" if fields[0] == "B" or fields[-1] == "eps" else fields[-1]
