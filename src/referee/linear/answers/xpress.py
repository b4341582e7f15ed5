"""Xpress's .slx, .asc and .prt files. Each lists every column, and only the last has a status."""

import re
from typing import Final

from referee.linear.answer import Answer, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted

_SLX: Final = re.compile(r"([CSDR])\s++(\S.*)")
_ASC: Final = re.compile(r'\d++,"([^"]*+)","([A-Z]) ?","[A-Z*+ -]{2}",\s*+([^,\s]++),.*')
_OBJECTIVE: Final = "Objective function value is"


def read(sheet: Sheet) -> Answer:
    sheet.solver, sheet.digits = "xpress", 15
    if sheet.peek().upper().startswith("NAME"):
        has_prices = _read_slx(sheet)
    else:
        has_prices = True
        (_read_report if sheet.peek().startswith("Problem") else _read_asc)(sheet)
    sheet.require_all_columns()
    if has_prices and sheet.problem.is_plain_lp():
        sheet.warn("the duals and reduced costs are not checked")
    return sheet.answer()


def _read_slx(sheet: Sheet) -> bool:
    """Tells whether there are prices."""
    sheet.take()
    kinds = set()
    while (line := sheet.take()) != "ENDATA":
        match = _SLX.fullmatch(line)
        fields = [] if match is None else match[2].rsplit(None, 1)
        if match is None or len(fields) != 2:
            raise sheet.malformed("expected C, a name and a value")
        kinds.add(match[1])
        if match[1] == "C":
            sheet.put(sheet.column(fields[0]), fields[1])
    if sheet.peek():
        raise sheet.error(f"{quoted(sheet.take())} follows the end of the solution")
    return bool(kinds & {"D", "R"})


def _read_asc(sheet: Sheet) -> None:
    for line in sheet.rest():
        match = _ASC.fullmatch(line)
        if match is None:
            raise sheet.malformed("expected a number, a name, a type, a state and values")
        if match[2] == "C":
            sheet.put(sheet.column(match[1].strip()), match[3])


def _read_report(sheet: Sheet) -> None:
    """Its numbers have six decimals, whatever their size."""
    sheet.digits = 6
    while sheet.take() != "Solution Statistics":
        pass
    sheet.maximize = sheet.take().startswith("Max")
    ending = sheet.take()
    is_optimal = ending.startswith("Optimal solution found")
    sheet.set_status(" ".join(ending.split()), Status.OPTIMAL if is_optimal else Status.UNKNOWN)
    sheet.at_gap = is_optimal and sheet.problem.has_integers()
    sheet.put_objective(sheet.expect(_OBJECTIVE), 1)
    while sheet.take() != "Columns Section":
        pass
    sheet.expect("Number")
    for line in sheet.rest():
        start, *fields = line.rsplit(None, 4)
        named = start.split(None, 2)
        if len(fields) != 4 or len(named) != 3:
            raise sheet.malformed("expected a column's number, name, state and three values")
        sheet.put_printed(sheet.column(named[2]), sheet.number(fields[1], 1))
