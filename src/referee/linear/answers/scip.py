"""SCIP's solution file, in decimals or fractions."""

import re
from typing import Final

from referee.linear.answer import Answer, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted

_STATUSES: Final = {
    "optimal solution found": Status.OPTIMAL,
    "optimal": Status.OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "infeasible or unbounded": Status.INFEASIBLE_OR_UNBOUNDED,
    "unknown": Status.STOPPED,
    "user interrupt": Status.STOPPED,
    "termination signal received": Status.STOPPED,
}
_COST: Final = re.compile(r"\(obj:[^()]*+\)$")
# The columns that SCIP adds, by the feature of the problem that makes it add them.
_OWN_COLUMNS: Final = {
    "indicators": ("indslack_",),
    "quadratic terms": ("quadobjvar", "qmatrixvar", "nlobjvar"),
}
_NO_SOLUTION: Final = "no solution available"


def status_of(text: str) -> Status | None:
    words = text.lower()
    return Status.STOPPED if words.endswith(" reached") else _STATUSES.get(words)


def read(sheet: Sheet) -> Answer:
    sheet.solver = "scip"
    sheet.digits = 15
    if sheet.peek().lower().startswith("solution"):
        status = sheet.expect("solution status:")
        sheet.set_status(status, status_of(status))
        sheet.at_gap = status.lower().startswith("gap limit")
        if not sheet.peek() and not sheet.ends_mid_line and sheet.status is not Status.OPTIMAL:
            return sheet.answer(False)
    if sheet.peek().lower().startswith("no"):
        sheet.expect(_NO_SOLUTION)
        return sheet.answer(False)
    objective = sheet.expect("objective value:")
    if sheet.status is None and objective.lstrip("+-") == "infinity":
        sheet.set_status(f"objective value {objective}", Status.UNBOUNDED)
    sheet.put_objective(objective, 15)
    if not sheet.peek() and sheet.ends_mid_line:
        raise sheet.truncated()
    _read_columns(sheet)
    return sheet.answer()


def _read_columns(sheet: Sheet) -> None:
    own = tuple(name for used in sheet.problem.extensions() for name in _OWN_COLUMNS.get(used, ()))
    has_costs = False
    for line in sheet.rest():
        cost = _COST.search(line)
        fields = line[: None if cost is None else cost.start()].rsplit(None, 1)
        is_cut = cost is None and (has_costs or (not sheet.peek() and sheet.ends_mid_line))
        if len(fields) != 2 or is_cut:
            raise sheet.malformed(
                f"expected a name, a value and (obj:...), but found {quoted(line)}"
            )
        has_costs = cost is not None
        if not (fields[0].startswith(own) and sheet.find_column(fields[0]) is None):
            sheet.put(sheet.column(fields[0]), fields[1])
