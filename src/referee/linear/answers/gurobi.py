"""Gurobi's .sol file: comments with the objective, then every column. It has no status."""

import re
from typing import Final

from referee.linear.answer import Answer
from referee.linear.answers.sheet import Sheet

_OBJECTIVE: Final = re.compile(r"#\s*Objective\s+value\s*=\s*(.*)", re.IGNORECASE)


def read(sheet: Sheet) -> Answer:
    sheet.solver = "gurobi"
    sheet.digits = 17
    for line in sheet.rest():
        fields = line.rsplit(None, 1)
        if objective := _OBJECTIVE.match(line):
            sheet.put_objective(objective[1], 17)
        elif line.startswith("#") and sheet.find_column(fields[0]) is None:
            continue
        elif len(fields) == 2:
            sheet.put(sheet.column(fields[0]), fields[1])
        else:
            raise sheet.malformed("expected a name and a value")
    sheet.require_all_columns()
    return sheet.answer()
