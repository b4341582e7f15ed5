"""A `pyscipopt.Model`, as it was before presolving. SCIP's prices belong to the presolved one."""

import re
from operator import methodcaller
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.general import add_logical
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

# Any other status says that the run ended early.
_STATUSES: Final = {
    "optimal": Status.OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "inforunbd": Status.INFEASIBLE_OR_UNBOUNDED,
}
_PLUGINS: Final = ("constraints", "pricers", "benders")
_NUMBER: Final = r"\d[\d.]*(?:e[+-]\d+)?"
_VARIABLES: Final = r"<x\d+>(?:\*<x\d+>)?|\(<x\d+>\)\^2"
_TERM: Final = re.compile(rf"(?:^|[+-])(?:{_NUMBER}\*)?(?:{_VARIABLES})(?:\*{_NUMBER})?")


def read_model(model: Any) -> Draft:
    plain = next(cls for cls in type(model).__mro__ if cls.__module__.startswith("pyscipopt."))
    if plugins := _plugins(model) - _plugins(plain()):
        raise refusal(f"the plug-in {min(plugins)}, which may add rows or columns")
    draft = Draft(methodcaller("ptr"), infinity=model.infinity())
    constraints = model.getConss(transformed=False)
    indicators = [each for each in constraints if each.getConshdlrName() == "indicator"]
    # SCIP stores an indicator as a linear row with a slack, which the switch sets to zero.
    slacks = {model.getSlackVarIndicator(each).ptr() for each in indicators}
    inner = {model.getLinearConsIndicator(each).ptr() for each in indicators}
    variables = sorted(model.getVars(transformed=False), key=methodcaller("getIndex"))
    for v in variables:
        if v.ptr() in slacks:
            draft.ignored.add(v.name)
        else:
            is_integer = v.vtype() in ("BINARY", "INTEGER")
            draft.add_column(v, v.name, v.getLbOriginal(), v.getUbOriginal(), is_integer)
    costs = [(variable, variable.getObj()) for variable in variables if variable.getObj()]
    draft.set_objective(Sum(costs, model.getObjoffset()), model.getObjectiveSense() == "maximize")
    if any(each.isNonlinear() for each in constraints):
        _require_quadratic(model, constraints)
    # Rows that restate `and` and `or` follow all of the user's own.
    for constraint in sorted(constraints, key=lambda each: each.getConshdlrName() in ("and", "or")):
        if constraint.ptr() not in inner:
            _read_constraint(model, constraint, draft)
    return draft


def _plugins(model: Any) -> set[str]:
    """Each has parameters under its name. Nothing else shows a handler without constraints."""
    paths = (name.split("/") for name in model.getParams())
    return {"/".join(path[:2]) for path in paths if path[0] in _PLUGINS and len(path) > 2}


def _require_quadratic(model: Any, constraints: list[Any]) -> None:
    """`getTermsQuadratic` drops a constant, and takes exp(x) for a variable: so read the text."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.cip")
        model.writeProblem(str(path), trans=False, genericnames=True, verbose=False)
        text = path.read_text("utf-8", "replace")
    for place, line in re.findall(r"(?m)^ +\[nonlinear\] <c(\d+)>: (.*);$", text):
        if any(_TERM.sub("", part) for part in line.split() if "<x" in part):
            raise refusal(f"the nonlinear constraint {constraints[int(place)].name}")


def _read_constraint(model: Any, constraint: Any, draft: Draft) -> None:
    name, kind = constraint.name, constraint.getConshdlrName()
    if constraint.isLinearType():
        body = Sum(_pairs(model, constraint))
        draft.add_row(name, body, model.getLhs(constraint), model.getRhs(constraint))
    elif kind == "nonlinear" and model.checkQuadraticNonlinear(constraint):
        triples, squares, pairs = model.getTermsQuadratic(constraint)
        pairs += [(variable, linear) for variable, _, linear in squares]
        triples += [(variable, variable, square) for variable, square, _ in squares]
        body = Sum(pairs, 0, triples)
        draft.add_row(name, body, model.getLhs(constraint), model.getRhs(constraint))
    elif kind == "indicator":
        row = model.getLinearConsIndicator(constraint)
        slack = model.getSlackVarIndicator(constraint).ptr()
        body = Sum((v, a) for v, a in _pairs(model, row) if v.ptr() != slack)
        switch = _switch(model.getConsVars(constraint)[0], draft)
        draft.add_row(name, body, model.getLhs(row), model.getRhs(row), switch)
    elif kind in ("SOS1", "SOS2"):
        members = model.getConsVars(constraint)
        draft.add_sos(name, int(kind[-1]), ((v, place) for place, v in enumerate(members)))
    elif kind in ("and", "or"):
        *operands, result = (draft.place(v, name) for v in model.getConsVars(constraint))
        add_logical(draft.problem, name, result, operands, kind == "and")
    else:
        raise refusal(f"the {kind} constraint {name}".rstrip())


def _pairs(model: Any, row: Any) -> list[tuple[Any, float]]:
    return list(zip(model.getConsVars(row), model.getConsVals(row), strict=True))


def _switch(variable: Any, draft: Draft) -> tuple[Any, int]:
    """Only its name says which variable a negated one belongs to."""
    if variable.getStatus() != "NEGATED":
        return variable, 1
    matches = [each for each in draft.variables if f"{each.name}_neg" == variable.name]
    if len(matches) != 1:
        raise refusal(f"the indicator {variable.name}, whose name is not unique")
    return matches[0], 0


def read_answer(model: Any, result: Any, draft: Draft) -> Answer | None:
    if result is not None:
        values = [model.getSolVal(result, variable) for variable in draft.variables]
        return held_answer(draft.problem, None, "", values)
    text = model.getStatus()
    if text == "unknown":
        return None
    status = _STATUSES.get(text, Status.STOPPED)
    if text in ("infeasible", "inforunbd") and not model.isInfinity(abs(model.getObjlimit())):
        status, text = Status.UNKNOWN, f"{text} within the objective limit"
    if not model.getNSols() or status not in (Status.OPTIMAL, Status.STOPPED):
        return Answer(status, status_text=text)
    best, bound = model.getBestSol(), model.getDualbound()
    answer = held_answer(
        draft.problem,
        status,
        text,
        [model.getSolVal(best, variable) for variable in draft.variables],
        objective=model.getSolObjVal(best),
        bound=None if model.isInfinity(abs(bound)) else bound,
    )._replace(solver="scip")
    # Where others say optimal and state their gap, SCIP says that it reached the gap.
    is_within_gap = text == "gaplimit" and answer.gap is not None
    return answer._replace(status=Status.OPTIMAL) if is_within_gap else answer
