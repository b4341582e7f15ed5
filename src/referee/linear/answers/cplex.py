"""CPLEX's XML solution file, and DOcplex's, which has no status and leaves out zeros."""

import re
from typing import Final, NamedTuple
from xml.parsers import expat

from referee.linear.answer import Answer, Printed, Status, Vector
from referee.linear.answers.sheet import Sheet
from referee.linear.conventions import Corner
from referee.linear.point import objective_value

_STATUS_CODES: Final = {
    **dict.fromkeys(("1", "5", "101", "102", "115", "129", "130", "301"), Status.OPTIMAL),
    **dict.fromkeys(("3", "103", "302"), Status.INFEASIBLE),
    **dict.fromkeys(("2", "118", "304"), Status.UNBOUNDED),
    **dict.fromkeys(("4", "119", "303"), Status.INFEASIBLE_OR_UNBOUNDED),
    # The points of a relaxed problem, which FeasOpt finds.
    **dict.fromkeys(map(str, (*range(14, 20), *range(120, 127), 133)), Status.UNKNOWN),
}
_STATUS_WORDS: Final = {
    "optimal": "1",
    "integer optimal solution": "101",
    "integer optimal, tolerance": "102",
    "infeasible": "3",
    "integer infeasible": "103",
    "unbounded": "2",
}
_AT_GAP: Final = ("102", "130")
_DOCPLEX_LEVELS: Final = {"Auto": "2", "DiscreteVars": "2", "NonZeroDiscreteVars": "4"}
_DOCPLEX_SPELLING: Final = str.maketrans(" -+/\\<>", "_mp____")
_FIVE_PLACES: Final = re.compile(r"\.\d{5}$")
_NOT_KEPT: Final = re.compile(r"[^A-Za-z0-9]")


class Element(NamedTuple):
    line: int
    tag: str
    attributes: dict[str, str]


def read(sheet: Sheet) -> Answer:
    elements, comments = _first_solution(sheet)
    is_docplex = "DOcplex" in comments
    sheet.solver, sheet.digits = ("docplex", 6) if is_docplex else ("cplex", 17)
    level = re.search(r"WriteLevel\.(\w+)", comments)
    return read_elements(sheet, elements, _DOCPLEX_LEVELS.get(level[1], "") if level else "")


def read_elements(sheet: Sheet, elements: list[Element], level: str = "") -> Answer:
    header = next((element for element in elements if element.tag == "header"), None)
    if header is None:
        raise sheet.error("this XML file is not a CPLEX solution: it has no header")
    sheet.line = header.line
    _read_header(sheet, header.attributes)
    variables = [element for element in elements if element.tag == "variable"]
    _read_variables(sheet, variables)
    sheet.line = header.line
    level = header.attributes.get("writeLevel", level)
    has_point = bool(variables) or sheet.solver == "docplex" or level in ("3", "4")
    if has_point:
        _require_point(sheet, level)
    constraints = (element for element in elements if element.tag == "constraint")
    for place, (sheet.line, _, attributes) in enumerate(constraints):
        if "dual" in attributes:
            name = attributes.get("name", f"c{place + 1}")
            indexed = _is_indexed(sheet.rows.names, place, name)
            sheet.put_dual(place if indexed else sheet.row(name, place), attributes["dual"])
    return _in_sense_of_file(sheet, sheet.answer(has_point))


def _first_solution(sheet: Sheet) -> tuple[list[Element], str]:
    """Its elements, and the file's comments."""
    parser = expat.ParserCreate()
    solutions: list[list[Element]] = []
    comments: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "CPLEXSolution":
            solutions.append([])
        elif len(solutions) == 1:
            solutions[0].append(Element(parser.CurrentLineNumber, tag, attributes))

    def refuse_doctype(*_: object) -> None:
        raise sheet.source.error(parser.CurrentLineNumber, "a CPLEX solution has no DOCTYPE")

    parser.StartElementHandler = start
    parser.CommentHandler = comments.append
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(sheet.source.read().lstrip().encode(errors="surrogateescape"), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = f"the XML is damaged or truncated: {error}"
        raise sheet.source.error(parser.CurrentLineNumber, cause) from None
    if len(solutions) > 1:
        sheet.warn(f"only the first of {len(solutions)} solutions is judged")
    return solutions[0] if solutions else [], " ".join(comments)


def _read_header(sheet: Sheet, header: dict[str, str]) -> None:
    words = header.get("solutionStatusString", "")
    code = header.get("solutionStatusValue") or _STATUS_WORDS.get(words.lower(), "")
    if code or words:
        is_feasible = header.get("primalFeasible") != "0"
        status = _STATUS_CODES.get(code, Status.STOPPED if is_feasible else Status.UNKNOWN)
        if status is Status.UNBOUNDED and not is_feasible:
            status = Status.INFEASIBLE_OR_UNBOUNDED  # It has found a ray, and no point.
        sheet.set_status(words or f"status {code}", status)
        sheet.at_gap = code in _AT_GAP
    if "objectiveValue" in header:
        sheet.put_objective(header["objectiveValue"], sheet.digits)


def _read_variables(sheet: Sheet, variables: list[Element]) -> None:
    for sheet.line, _, attributes in variables:
        index, text = _column(sheet, attributes), attributes.get("value", "")
        if sheet.digits == 6 and _FIVE_PLACES.search(text):
            sheet.put_printed(index, sheet.number(text, 1))
        else:
            sheet.put(index, text)
        if "reducedCost" in attributes:
            sheet.put_reduced_cost(index, attributes["reducedCost"])


def _require_point(sheet: Sheet, level: str) -> None:
    """Write levels 2 and 4 leave out the continuous columns, and 3 and 4 the zeros."""
    problem = sheet.problem
    sheet.fill_implied()
    missing = [problem.columns[j] for j, value in enumerate(sheet.values) if value is None]
    if level in ("2", "4") and sheet.claims_point() and not all(c.integer for c in missing):
        raise sheet.error(
            f"write level {level} lists only the discrete columns, so this is not a whole plan: "
            "write the solution with WriteLevel 1"
        )
    if sheet.solver == "cplex" and level not in ("3", "4"):
        sheet.require_all_columns()
    is_restated = problem.sos or any(row.indicator for row in problem.rows)
    if sheet.solver == "docplex" and is_restated and missing:
        sheet.doubt = (
            "leaves out the variables that it generates for abs, max, piecewise and the like; "
            "model.get_cplex().solution.write(path) lists them"
        )


def _column(sheet: Sheet, attributes: dict[str, str]) -> int:
    name, text = attributes.get("name", ""), attributes.get("index", "")
    index = int(text) if text.isascii() and text.isdigit() and len(text) < 12 else None
    # In a problem file, a column without a name, or with an unfit one in DOcplex, is x1, x2, ...
    numbered = None if index is None else sheet.find_column(f"x{index + 1}")
    if not name:
        if index is None or index >= len(sheet.values):
            raise sheet.error("a variable has neither a name nor the index of a column")
        indexed = sheet.find_column(f"x{index + 1}#{index}")
        if indexed is not None:
            return indexed
        return index if numbered is None or sheet.find_column("x0") is not None else numbered
    if sheet.find_column(name) is None:
        spelled = name.translate(_DOCPLEX_SPELLING)
        # CPLEX's problem files are in ISO-8859-1, and its solutions in UTF-8.
        encoded = name.encode("latin-1", "replace").decode(errors="surrogateescape")
        for found in map(sheet.find_column, (spelled, "_" + spelled, encoded)):
            if found is not None:
                return found
        suffixed = sheet.columns.by_index(text)
        if suffixed is not None and _is_alike(sheet.columns.names[suffixed], name):
            return suffixed
        if numbered is not None and not name.isidentifier():
            sheet.columns.respelled = name, sheet.columns.names[numbered]
            return numbered
    return sheet.column(name)


def _is_indexed(names: list[str], place: int, name: str) -> bool:
    listed = "".join(names[place : place + 1])
    return listed.endswith(f"#{place}") and _is_alike(listed, name)


def _is_alike(indexed: str, name: str) -> bool:
    """Whether CPLEX may have written `name` so, with its index, in an LP file."""
    return _NOT_KEPT.sub("", indexed.rpartition("#")[0]) == _NOT_KEPT.sub("", name)


def _in_sense_of_file(sheet: Sheet, answer: Answer) -> Answer:
    """CPLEX writes a maximisation to an MPS file as a minimisation, with the costs negated
    and the constant as it was."""
    problem, point, printed = sheet.problem, answer.point, answer.objective
    if Corner.CPLEX_MPS not in problem.corners or problem.maximize or not point or not printed:
        return answer
    value, mirrored = objective_value(problem, point.values), 2 * problem.constant - printed.value
    if abs(printed.value - value) <= abs(mirrored - value):
        return answer
    sheet.warn(
        "the objective and prices are read with the costs' signs turned, "
        "as CPLEX negates a maximised objective in its MPS files"
    )
    return answer._replace(
        objective=Printed(mirrored, printed.radius),
        duals=_negated(answer.duals),
        reduced_costs=_negated(answer.reduced_costs),
        warnings=tuple(sheet.warnings),
    )


def _negated(prices: Vector | None) -> Vector | None:
    return None if prices is None else Vector([-price for price in prices.values], prices.radii)
