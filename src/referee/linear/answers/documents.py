"""Answers in JSON: Gurobi's, DOcplex's, Pyomo's results, and a plain mapping of names to values."""

import json
import re
from typing import Final

from referee.linear.answer import Answer, Status
from referee.linear.answers import cplex
from referee.linear.answers.decimals import typed_number
from referee.linear.answers.remarks import status_of
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import looks_numeric, quoted
from referee.verdict import InputError

Object = dict[str, object]

# Gurobi's UNBOUNDED states only a ray, and not that any point is feasible.
_GUROBI: Final = {
    "2": ("optimal", Status.OPTIMAL),
    "3": ("infeasible", Status.INFEASIBLE),
    "4": ("infeasible or unbounded", Status.INFEASIBLE_OR_UNBOUNDED),
    "5": ("unbounded", Status.INFEASIBLE_OR_UNBOUNDED),
    "18": ("locally optimal", Status.STOPPED),
}
_GUROBI_LIMITS: Final = ("7", "8", "9", "10", "11", "15", "16", "17")
_PYOMO: Final = {
    **dict.fromkeys(("optimal", "globallyOptimal"), Status.OPTIMAL),
    **dict.fromkeys(("feasible", "locallyOptimal"), Status.STOPPED),
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "infeasibleOrUnbounded": Status.INFEASIBLE_OR_UNBOUNDED,
}
_PYOMO_LIMITS: Final = (
    *("maxTimeLimit", "maxIterations", "maxEvaluations", "minFunctionValue", "other"),
    *("userInterrupt", "resourceInterrupt"),
)
_PLAIN_NAME: Final = re.compile(r"\w+(?:\[[\w ,-]+\]|\(\w+\))?", re.ASCII)
_POINT_KEYS: Final = ("values", "variables", "solution", "point", "x")


def read(sheet: Sheet) -> Answer:
    def without_repeats(pairs: list[tuple[str, object]]) -> Object:
        found: Object = {}
        for key, value in pairs:
            if key in found:
                raise sheet.source.error(None, f"{quoted(key)} is given twice")
            found[key] = value
        return found

    # Numbers stay text, so that they are read exactly.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=without_repeats
    )
    try:
        document = decoder.decode(sheet.source.read())
    except json.JSONDecodeError as error:
        cause = f"the JSON is damaged or truncated: {error.msg}"
        raise sheet.source.error(error.lineno, cause) from None
    except RecursionError:
        raise sheet.source.error(None, "the JSON is nested too deeply for an answer") from None
    try:
        return _Reader(sheet).read(document)
    except InputError as error:
        raise sheet.source.error(None, error.cause) from None


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    def read(self, document: Object) -> Answer:
        if isinstance(document.get("SolutionInfo"), dict):
            return self._gurobi(document)
        if isinstance(document.get("CPLEXSolution"), dict):
            return self._docplex(self._object(document, "CPLEXSolution"))
        if isinstance(document.get("Solver"), list):
            return self._pyomo(document)
        return self._mapping(document)

    def _object(self, parent: Object, key: str) -> Object:
        found = parent.get(key, {})
        if not isinstance(found, dict):
            raise self.sheet.error(f"{quoted(key)} should hold an object")
        return found

    def _objects(self, parent: Object, key: str) -> list[Object]:
        found = parent.get(key, [])
        if not (isinstance(found, list) and all(isinstance(each, dict) for each in found)):
            raise self.sheet.error(f"{quoted(key)} should hold a list of objects")
        return found

    def _text(self, parent: Object, key: str) -> str:
        found = parent.get(key)
        if not isinstance(found, str):
            raise self.sheet.error(f"{quoted(key)} has no value that can be read")
        return found

    def _gurobi(self, document: Object) -> Answer:
        sheet, info = self.sheet, self._object(document, "SolutionInfo")
        sheet.solver, sheet.digits = "gurobi", 17
        code = self._text(info, "Status")
        # A stopped LP holds wherever the simplex stood, and has no count of solutions.
        found = info.get("SolCount", "0") != "0"
        otherwise = Status.STOPPED if found and code in _GUROBI_LIMITS else Status.UNKNOWN
        sheet.set_status(*_GUROBI.get(code, (f"status {code}", otherwise)))
        if "ObjVal" in info:
            sheet.put_objective(self._text(info, "ObjVal"), 17)
        gap, bound = str(info.get("MIPGap")), str(info.get("ObjBound"))
        if looks_numeric(gap) and looks_numeric(bound) and sheet.status is Status.OPTIMAL:
            sheet.gap, sheet.bound = sheet.number(gap, None).value, sheet.number(bound, 17)
        for variable in self._objects(document, "Vars"):
            if "VTag" in variable:
                raise sheet.error("only the tagged variables are listed: write a .sol file")
            index = sheet.column(self._text(variable, "VarName"))
            sheet.put(index, self._text(variable, "X"))
            if "RC" in variable:
                sheet.put_reduced_cost(index, self._text(variable, "RC"))
        for place, row in enumerate(self._objects(document, "Constrs")):
            if "Pi" in row and "ConstrName" in row:
                name = self._text(row, "ConstrName")
                sheet.put_dual(sheet.row(name, place), self._text(row, "Pi"))
        return sheet.answer()

    def _docplex(self, solution: Object) -> Answer:
        lists = {"variable": "variables", "constraint": "linearConstraints"}
        parts = [("header", self._object(solution, "header"))]
        parts += [
            (tag, each) for tag, key in lists.items() for each in self._objects(solution, key)
        ]
        elements = [
            cplex.Element(0, tag, {key: v for key, v in part.items() if isinstance(v, str)})
            for tag, part in parts
        ]
        self.sheet.solver, self.sheet.digits = "docplex", 17
        return cplex.read_elements(self.sheet, elements)

    def _pyomo(self, document: Object) -> Answer:
        sheet = self.sheet
        sheet.solver, sheet.digits = "pyomo", 8  # CBC's, the fewest of the usual solvers.
        solver = (self._objects(document, "Solver") or [{}])[0]
        ending = self._text(solver, "Termination condition")
        otherwise = Status.STOPPED if ending in _PYOMO_LIMITS else Status.UNKNOWN
        sheet.set_status(ending, _PYOMO.get(ending, otherwise))
        if ending in _PYOMO_LIMITS:
            sheet.doubt = "lists the last point of a stopped run, which need not be feasible"
        stated = (self._objects(document, "Problem") or [{}])[0]
        sheet.at_gap = stated.get("Lower bound") != stated.get("Upper bound")
        sheet.at_gap &= sheet.status is Status.OPTIMAL and sheet.problem.has_integers()
        solutions = [each for each in self._objects(document, "Solution") if "Variable" in each]
        if not solutions:
            if sheet.status is Status.OPTIMAL:
                raise sheet.error(
                    "these results hold no point: call model.solutions.store_to(results) first"
                )
            return sheet.answer(False)
        if solutions[1:]:
            sheet.warn(f"only the first of {len(solutions)} solutions is judged")
        self._pyomo_solution(solutions[0])
        return sheet.answer()

    def _pyomo_solution(self, solution: Object) -> None:
        """Pyomo writes "No values" in place of an empty object."""
        sheet = self.sheet
        parts = {key: part for key, part in solution.items() if isinstance(part, dict)}
        objectives, variables = parts.get("Objective", {}), parts.get("Variable", {})
        if len(objectives) == 1:
            sheet.put_objective(self._text(self._object(objectives, min(objectives)), "Value"), 8)
        # A variable that is fixed, or that no row uses, is in the results and not in the file.
        absent = [name for name in variables if sheet.find_column(name) is None]
        if absent and len(absent) < len(variables):
            sheet.warn(
                f"{len(absent):,} variables, such as {quoted(absent[0])}, are not in the problem "
                "and are not checked: Pyomo does not write those that are fixed"
            )
            variables = {name: variables[name] for name in variables.keys() - absent}
        for name in variables:
            sheet.put(sheet.column(name), self._text(self._object(variables, name), "Value"))
        # It writes other characters by rules of its own, so such a name may be that of a column.
        if foreign := [name for name in absent if not _PLAIN_NAME.fullmatch(name)]:
            sheet.doubt = f"may have written {quoted(foreign[0])} under another name"
        if parts.get("Constraint"):
            sheet.warn("the duals are not checked, since their signs depend on Pyomo's solver")

    def _mapping(self, document: Object) -> Answer:
        sheet = self.sheet
        if "constraints" in document and "sos1" in document:
            raise sheet.error("this is PuLP's model: list each variable's name and varValue")
        keys = [key for key in _POINT_KEYS if isinstance(document.get(key), dict)]
        values = self._object(document, keys[0]) if keys else document
        stated = {key for key in document if keys or sheet.find_column(key) is None}
        if "status" in stated and document["status"] is not None:
            status = self._text(document, "status")
            sheet.set_status(status, status_of(status))
        if "objective" in stated and document["objective"] is not None:
            sheet.objective = typed_number(sheet, self._text(document, "objective"), ".")
        names = [name for name in values if keys or name not in stated & {"status", "objective"}]
        for name in names:
            index, text = sheet.column(name), self._text(values, name)
            if not looks_numeric(text):
                raise sheet.error(f"{quoted(text)}, the value of {quoted(name)}, is not a number")
            sheet.put_printed(index, typed_number(sheet, text, "."))
        if keys and (unread := sorted(stated - {"status", "objective", keys[0]})):
            sheet.warn(f"not checked: {', '.join(map(quoted, unread[:10]))}")
        return sheet.answer(bool(names) or sheet.status is None, notes_omissions=True)
