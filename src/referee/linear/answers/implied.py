"""The columns that a writer of LP files adds, which the answer of the model itself lacks."""

import re
from typing import Final

from referee.linear.answer import Printed
from referee.linear.problem import ONE, ZERO, Problem, Row

# Gurobi and OR-Tools put the objective's constant on a column that its bounds fix at 1, and
# Pyomo on one that a row may fix.
_CONSTANT: Final = re.compile(r"Constant[0-9]*")


def fill_implied(problem: Problem, values: list[Printed | None]) -> list[str]:
    """Give those columns the only values that they can have, and return their names."""
    columns = problem.columns
    missing = {columns[j].name: j for j, value in enumerate(values) if value is None}
    filled = []
    for name, j in missing.items():
        is_fixed = columns[j].lower == ONE and columns[j].upper == ONE
        if name == "ONE_VAR_CONSTANT" or (is_fixed and _CONSTANT.fullmatch(name)):
            values[j] = Printed(ONE)
            filled.append(name)
    # CPLEX and Gurobi write a ranged row c as an equation with an extra column, Rgc.
    for row in problem.rows if missing else []:
        index = missing.get("Rg" + row.name)
        if index is not None and not columns[index].cost and _solve_for(row, index, values):
            filled.append(columns[index].name)
    return filled


def _solve_for(row: Row, index: int, values: list[Printed | None]) -> bool:
    if row.lower is None or row.lower != row.upper or row.products or not row.terms.get(index):
        return False
    rest = radius = ZERO
    for j, coefficient in row.terms.items():
        printed = values[j] or Printed(ZERO)
        rest += coefficient * printed.value
        radius += abs(coefficient) * printed.radius
    own = row.terms[index]
    values[index] = Printed((row.lower - rest) / own, radius / abs(own))
    return True
