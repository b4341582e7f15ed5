"""CPLEX's XML solution file."""

from typing import Final, NamedTuple
from xml.parsers import expat

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers.sheet import Sheet
from referee.linear.problem import ZERO, Row

_STATUS_CODES: Final = {
    **dict.fromkeys(("1", "5", "101", "102", "115", "129", "130"), Status.OPTIMAL),
    **dict.fromkeys(("3", "103"), Status.INFEASIBLE),
    **dict.fromkeys(("2", "118"), Status.UNBOUNDED),
    **dict.fromkeys(("4", "119"), Status.INFEASIBLE_OR_UNBOUNDED),
}
_STATUS_WORDS: Final = {
    **dict.fromkeys(
        ("optimal", "integer optimal solution", "integer optimal, tolerance"), Status.OPTIMAL
    ),
    **dict.fromkeys(("infeasible", "integer infeasible"), Status.INFEASIBLE),
    "unbounded": Status.UNBOUNDED,
}


class _Element(NamedTuple):
    line: int
    tag: str
    attributes: dict[str, str]


def recognises(opening: list[str]) -> bool:
    return opening[0].startswith(("<?xml", "<CPLEX", "<!"))


def read(sheet: Sheet) -> Answer:
    sheet.solver = "cplex"
    sheet.digits = 17
    elements = _first_solution(sheet)
    variables = [element for element in elements if element.tag == "variable"]
    header = next((element for element in elements if element.tag == "header"), None)
    if header is None:
        raise sheet.error("this XML file is not a CPLEX solution: it has no header")
    sheet.line = header.line
    _read_header(sheet, header.attributes)
    for variable in variables:
        sheet.line = variable.line
        index = _column(sheet, variable.attributes)
        sheet.put(index, variable.attributes.get("value", ""))
        if "reducedCost" in variable.attributes:
            sheet.put_reduced_cost(index, variable.attributes["reducedCost"])
    if variables:
        _fill_range_columns(sheet)
        # The higher write levels leave out zeros.
        if header.attributes.get("writeLevel") not in ("3", "4"):
            sheet.require_all_columns()
    constraints = (element for element in elements if element.tag == "constraint")
    for place, (sheet.line, _, attributes) in enumerate(constraints):
        if "dual" in attributes:
            sheet.put_dual(
                sheet.row(attributes.get("name", f"c{place + 1}"), place), attributes["dual"]
            )
    return sheet.answer(bool(variables))


def _first_solution(sheet: Sheet) -> list[_Element]:
    parser = expat.ParserCreate()
    solutions: list[list[_Element]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "CPLEXSolution":
            solutions.append([])
        elif len(solutions) == 1:
            solutions[0].append(_Element(parser.CurrentLineNumber, tag, attributes))

    def refuse_doctype(*_: object) -> None:
        raise sheet.source.error(parser.CurrentLineNumber, "a CPLEX solution has no DOCTYPE")

    parser.StartElementHandler = start
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(sheet.source.read().lstrip().encode(errors="surrogateescape"), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = f"the XML is damaged or truncated: {error}"
        raise sheet.source.error(parser.CurrentLineNumber, cause) from None
    if len(solutions) > 1:
        sheet.warn(f"only the first of {len(solutions)} solutions is judged")
    return solutions[0] if solutions else []


def _read_header(sheet: Sheet, header: dict[str, str]) -> None:
    code, words = header.get("solutionStatusValue"), header.get("solutionStatusString", "")
    if code or words:
        status = _STATUS_CODES.get(code) if code else _STATUS_WORDS.get(words.lower())
        otherwise = Status.UNKNOWN if header.get("primalFeasible") == "0" else Status.STOPPED
        sheet.set_status(words or f"status {code}", status or otherwise)
    if "objectiveValue" in header:
        sheet.put_objective(header["objectiveValue"], 17)


def _column(sheet: Sheet, attributes: dict[str, str]) -> int:
    """CPLEX writes a column without a name as x1, x2, ... in a problem file."""
    if "name" in attributes:
        return sheet.column(attributes["name"])
    text = attributes.get("index", "")
    if not (text.isascii() and text.isdigit() and len(text) < 12 and int(text) < len(sheet.values)):
        raise sheet.error("a variable has neither a name nor the index of a column of the problem")
    named = sheet.find_column(f"x{int(text) + 1}")
    return int(text) if named is None or sheet.find_column("x0") is not None else named


def _fill_range_columns(sheet: Sheet) -> None:
    """CPLEX writes a ranged row c in an LP file as an equation with an extra column, Rgc."""
    ranged = [
        (row, index)
        for row in sheet.problem.rows
        if (index := sheet.find_column("Rg" + row.name)) is not None and sheet.values[index] is None
    ]
    filled = sum(_solve_for(sheet, row, index) for row, index in ranged)
    if filled:
        sheet.warn(
            f"the solution lacks the {filled} range columns (Rg...) that CPLEX adds to an LP "
            "file; each takes the value that its row implies"
        )


def _solve_for(sheet: Sheet, row: Row, index: int) -> bool:
    if row.lower is None or row.lower != row.upper or not row.terms.get(index):
        return False
    rest = radius = ZERO
    for j, coefficient in row.terms.items():
        printed = sheet.values[j] or Printed(ZERO)
        rest += coefficient * printed.value
        radius += abs(coefficient) * printed.radius
    own = row.terms[index]
    sheet.put_printed(index, Printed((row.lower - rest) / own, radius / abs(own)))
    return True
