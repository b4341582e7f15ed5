"""Finds the tables in definitions: chains of `ite` that compare variables with fixed values.

Models print functions so, and walking the chain for each call would take quadratic time.
"""

from referee.smt.syntax.terms import FALSE, TRUE, Term, Variable
from referee.smt.theories.core import AND, EQUALS, ITE, NOT


class Row:
    """An `ite` whose condition holds exactly when `variables` equal the closed terms `keys`."""

    def __init__(self, term: Term, variables: list[Term], keys: list[Term]) -> None:
        self.term = term
        self.variables = variables
        self.keys = keys


def leading_rows(term: Term) -> list[Row]:
    """The rows at the start of `term` that test the same variables."""
    rows: list[Row] = []
    while term.op is ITE:
        row = _row(term)
        if row is None or (rows and row.variables != rows[0].variables):
            break
        rows.append(row)
        term = term.args[2]
    return rows


def _row(term: Term) -> Row | None:
    condition = term.args[0]
    row = Row(term, [], [])
    for test in condition.args if condition.op is AND else [condition]:
        if test.op is EQUALS and len(test.args) == 2:
            variable, key = test.args[0], test.args[1]
            if variable.closed:
                variable, key = key, variable
        elif test.op is NOT:
            variable, key = test.args[0], FALSE
        else:
            variable, key = test, TRUE
        if not isinstance(variable.op, Variable) or not key.closed:
            return None
        row.variables.append(variable)
        row.keys.append(key)
    return row
