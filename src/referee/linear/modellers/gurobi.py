"""A `gurobipy.Model`."""

from operator import attrgetter
from typing import Any, Final

from gmpy2 import mpq

from referee.linear import general
from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, make_binary, refusal
from referee.linear.modellers.values import held_answer
from referee.verdict import UsageError

_LOADED: Final = 1
# Any other status says that the run ended early.
_STATUSES: Final = {
    2: Status.OPTIMAL,
    3: Status.INFEASIBLE,
    4: Status.INFEASIBLE_OR_UNBOUNDED,
    # Gurobi's UNBOUNDED asserts a ray, and says nothing about feasibility.
    5: Status.INFEASIBLE_OR_UNBOUNDED,
    6: Status.UNKNOWN,
    12: Status.UNKNOWN,
    14: Status.UNKNOWN,
    19: Status.UNKNOWN,
}
# gurobipy lists here what has been added, even before the update. Nothing public does.
_LISTS: Final = {
    "_internal_vars": "NumVars",
    "_constrs": "NumConstrs",
    "_qconstrs": "NumQConstrs",
    "_sos": "NumSOS",
    "_genconstrs": "NumGenConstrs",
    "_nlconstrs": "NumNLConstrs",
}
_HUGE: Final = 1e20
_AS_UPDATED: Final = "Gurobi shows the model as of its last update() or optimize()"


def read_model(model: Any) -> Draft:
    _require_readable(model)
    draft = Draft(attrgetter("index"), infinity=1e100)
    ranges = _range_slacks(model)
    slacks = {slack.index for slack in ranges.values()}
    draft.ignored.update(_name(slack, "VarName") for slack in ranges.values())
    for v in model.getVars():
        if v.index not in slacks:
            name, kind = _name(v, "VarName"), v.VType
            column = draft.add_column(v, name, v.LB, v.UB, kind in "IN", kind in "SN")
            if kind == "B":
                make_binary(column)
    for row in model.getConstrs():
        name, body = _name(row, "ConstrName"), _sum(model.getRow(row))
        if row.index in ranges:
            pairs = [(v, a) for v, a in body.pairs if v.index not in slacks]
            # The width is a difference of floats, so its last digits are noise.
            width = ranges[row.index].UB
            upper = draft.number(row.RHS, name)
            lower = None if width >= _HUGE else upper - draft.number(f"{width:.15g}", name)
            draft.add_row(name, Sum(pairs), lower, upper)
        else:
            draft.add_comparison(name, body, row.Sense, row.RHS)
    for row in model.getQConstrs():
        draft.add_comparison(
            _name(row, "QCName"), _sum(model.getQCRow(row)), row.QCSense, row.QCRHS
        )
    for sos in model.getSOSs():
        kind, members, weights = model.getSOS(sos)
        draft.add_sos("", kind, zip(members, weights, strict=True))
    _read_objective(model, draft)
    for k, constraint in enumerate(model.getGenConstrs()):
        _read_general(model, constraint, _name(constraint, "GenConstrName") or f"GC{k}", draft)
    draft.problem.warnings.append(_AS_UPDATED)
    return draft


def _require_readable(model: Any) -> None:
    """An update would throw the solution away, so it is left to the user."""
    added = any(
        len(getattr(model, listed, None) or ()) > getattr(model, count, 0)
        for listed, count in _LISTS.items()
    )
    if added or getattr(model, "_has_pending_deletions", bool)():
        raise UsageError("the Gurobi model has pending changes: call optimize() or update() first")
    if model.NumScenarios:
        raise refusal("several scenarios: check each singleScenarioModel()")
    if model.Params.LazyConstraints:
        raise refusal("rows that a callback adds (the parameter LazyConstraints)")
    if getattr(model, "NumNLConstrs", 0) or getattr(model, "getNLObj", lambda: None)() is not None:
        raise refusal("nonlinear rows or a nonlinear objective")


def _range_slacks(model: Any) -> dict[int, Any]:
    """Gurobi stores a range as an equality at its upper limit, with a slack named Rg..."""
    slacks = {}
    for v in model.getVars():
        name = _name(v, "VarName")
        if name.startswith("Rg") and (v.VType, v.LB, v.Obj) == ("C", 0, 0):
            column = model.getCol(v)
            if column.size() == 1 and column.getCoeff(0) == 1:
                row = column.getConstr(0)
                if row.Sense == "=" and name[2:] == _name(row, "ConstrName"):
                    slacks[row.index] = v
    return slacks


def _name(item: Any, attribute: str) -> str:
    """`addVars` stores an accent in Latin-1, which gurobipy then fails to read as UTF-8."""
    try:
        return str(getattr(item, attribute))
    except UnicodeDecodeError as error:
        return error.object.decode("latin-1")


def _sum(expression: Any) -> Sum:
    count = range(expression.size())
    if hasattr(expression, "getLinExpr"):
        getters = expression.getVar1, expression.getVar2, expression.getCoeff
        triples = zip(*(map(get, count) for get in getters), strict=True)
        return _sum(expression.getLinExpr())._replace(triples=triples)
    pairs = [(expression.getVar(k), expression.getCoeff(k)) for k in count]
    return Sum(pairs, expression.getConstant())


def _read_objective(model: Any, draft: Draft) -> None:
    problem, maximize = draft.problem, model.ModelSense < 0
    if not model.IsMultiObj:
        draft.set_objective(_sum(model.getObjective()), maximize)
        for j, variable in enumerate(draft.variables if model.NumPWLObjVars else ()):
            if points := model.getPWLObj(variable):
                name = f"{problem.columns[j].name}.cost"
                general.add_curve(problem, name, j, None, _corners(points, name, draft))
        return
    objectives = []
    # A parameter chooses the objective to ask about, so ask a copy.
    with model.copy() as twin:
        twin.Params.OutputFlag = 0
        for k in range(twin.NumObj):
            twin.Params.ObjNumber = k
            name, body = twin.ObjNName or f"objective {k}", _sum(twin.getObjective(k))
            constant, weight = (draft.number(x, name) for x in (body.constant, twin.ObjNWeight))
            terms, priority = draft.terms(body.pairs, name), mpq(twin.ObjNPriority)
            objectives.append(general.Objective(name, terms, constant, priority, weight))
    problem.maximize = maximize
    general.set_objectives(problem, objectives)


def _read_general(model: Any, constraint: Any, name: str, draft: Draft) -> None:
    from gurobipy import GRB

    def places(*variables: Any) -> list[int]:
        return [draft.place(variable, name) for variable in variables]

    problem, kind = draft.problem, constraint.GenConstrType
    if kind == GRB.GENCONSTR_INDICATOR:
        switch, value, body, sense, side = model.getGenConstrIndicator(constraint)
        make_binary(problem.columns[draft.place(switch, name)])
        draft.add_comparison(name, _sum(body), sense, side, (switch, value))
    elif kind in (GRB.GENCONSTR_MAX, GRB.GENCONSTR_MIN):
        is_max = kind == GRB.GENCONSTR_MAX
        y, xs, given = (model.getGenConstrMax if is_max else model.getGenConstrMin)(constraint)
        constant = None if abs(given) >= _HUGE else draft.number(given, name)
        general.add_extreme(problem, name, places(y)[0], places(*xs), constant, is_max)
    elif kind in (GRB.GENCONSTR_AND, GRB.GENCONSTR_OR):
        is_and = kind == GRB.GENCONSTR_AND
        y, xs = (model.getGenConstrAnd if is_and else model.getGenConstrOr)(constraint)
        general.add_logical(problem, name, places(y)[0], places(*xs), is_and)
    elif kind == GRB.GENCONSTR_ABS:
        general.add_abs(problem, name, *places(*model.getGenConstrAbs(constraint)))
    elif kind == GRB.GENCONSTR_PWL:
        x, y, *axes = model.getGenConstrPWL(constraint)
        corners = _corners(zip(*axes, strict=True), name, draft)
        general.add_curve(problem, name, places(x)[0], places(y)[0], corners)
    elif kind == GRB.GENCONSTR_NORM and (norm := model.getGenConstrNorm(constraint))[2] > 0:
        order = "inf" if norm[2] >= _HUGE else f"{norm[2]:g}"
        general.add_norm(problem, name, places(norm[0])[0], places(*norm[1]), order)
    else:
        raise refusal(f"the general constraint {name}")


def _corners(points: Any, name: str, draft: Draft) -> list[general.Point]:
    return [(draft.number(x, name), draft.number(y, name)) for x, y in points]


def read_answer(model: Any, result: None, draft: Draft) -> Answer | None:
    from gurobipy import GRB

    if model.Status == _LOADED:
        return None
    # That is the very model which this answer is about.
    draft.problem.warnings.remove(_AS_UPDATED)
    status = _STATUSES.get(model.Status, Status.STOPPED)
    words = (word for word in dir(GRB.Status) if getattr(GRB.Status, word) == model.Status)
    text = next(words, f"status {model.Status}")
    if not model.SolCount:
        return Answer(status, status_text=text)
    is_single = not model.IsMultiObj
    is_priced = is_single and draft.problem.is_plain_lp() and status is Status.OPTIMAL
    # An attribute that this kind of solve did not set raises AttributeError.
    return held_answer(
        draft.problem,
        status,
        text,
        model.getAttr("X", draft.variables),
        objective=model.ObjVal if is_single else None,
        gap=getattr(model, "MIPGap", None) if is_single else None,
        bound=getattr(model, "ObjBound", None) if is_single else None,
        duals=[getattr(row, "Pi", None) for row in model.getConstrs()] if is_priced else None,
    )._replace(solver="gurobi")
