"""A `docplex.mp.model.Model`. Its `abs`, `min` and `max` are read as the rows that it adds."""

from itertools import chain
from typing import Any, Final

from referee.linear import general
from referee.linear.answer import Answer, Status
from referee.linear.equivalence import add_converse
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

# By CPLEX's status code. Any other claims nothing, as after a relaxation or with no point.
_STATUSES: Final = {
    **dict.fromkeys((1, 5, 101, 102, 115, 129, 130, 301), Status.OPTIMAL),
    **dict.fromkeys((3, 103, 302), Status.INFEASIBLE),
    # CPLEX's "unbounded" asserts a ray, and says nothing about feasibility.
    **dict.fromkeys((2, 4, 118, 119, 303, 304), Status.INFEASIBLE_OR_UNBOUNDED),
    **dict.fromkeys((23, 24, 104, 105, 107, 109, 111, 113, 116), Status.STOPPED),
    **dict.fromkeys((127, 128, 131, 305, 306), Status.STOPPED),
}
_SENSES: Final = {"LE": "<", "EQ": "=", "GE": ">"}


def read_model(model: Any) -> Draft:
    draft = Draft(infinity=model.infinity)
    for j, v in enumerate(model.iter_variables()):
        kind = v.vartype.cplex_typecode
        draft.add_column(v, v.name or v.lp_name, v.lb, v.ub, kind in "BIN", kind in "SN")
        if v.is_generated():
            draft.generated.add(j)
    _read_objective(model, draft)
    # User cuts are no part of the problem: they promise to remove no integer point.
    constraints = chain(model.iter_constraints(), model.iter_lazy_constraints())
    equivalences = []
    # Rows that restate a curve or an equivalence follow all of the user's own.
    for k, constraint in sorted(enumerate(constraints, 1), key=lambda pair: _is_curve(pair[1])):
        _read_constraint(constraint, constraint.name or f"c{k}", draft)
        if "EquivalenceConstraint" in _kinds(constraint):
            equivalences.append(draft.problem.rows[-1])
    for row in equivalences:
        try:
            add_converse(draft.problem, row)
        except ValueError as error:
            raise refusal(f"the equivalence {row.name}: {error}") from None
    for sos in model.iter_sos():
        members = zip(sos.iter_variables(), sos.weights, strict=True)
        draft.add_sos(sos.name, sos.sos_type.value, members)
    if model.has_cplex() and _has_row_callback(model.get_cplex()):
        raise refusal("rows that a callback adds")
    return draft


def _has_row_callback(cplex: Any) -> bool:
    """CPLEX has no public list of its callbacks."""
    kinds = {getattr(each, "_cb_type_string", "") for each in cplex._env._callbacks}
    return bool(kinds & {"lazycon", "incumbent"} or getattr(cplex, "_genericcallback", None))


def _sum(left: Any, right: Any = None) -> Sum:
    """`left - right`, without making an expression in the user's model."""
    pairs, constant, triples = [], 0, []
    for sign, side in ((1, left), (-1, right)):
        if side is not None:
            pairs += [(variable, sign * a) for variable, a in side.iter_terms()]
            constant += sign * side.get_constant()
            if side.is_quad_expr():
                triples += [(x, y, sign * a) for x, y, a in side.iter_quad_triplets()]
    return Sum(pairs, constant, triples)


def _read_objective(model: Any, draft: Draft) -> None:
    if not model.has_multi_objective():
        draft.set_objective(_sum(model.objective_expr), model.is_maximized())
        return
    objectives = []
    for k, (expression, priority, weight, *_, name) in enumerate(
        model.iter_multi_objective_tuples()
    ):
        name, body = name or f"objective {k}", _sum(expression)
        numbers = (draft.number(x, name) for x in (body.constant, priority, weight))
        objectives.append(general.Objective(name, draft.terms(body.pairs, name), *numbers))
    draft.problem.maximize = model.is_maximized()
    general.set_objectives(draft.problem, objectives)


def _kinds(constraint: Any) -> set[str]:
    return {cls.__name__ for cls in type(constraint).__mro__}


def _is_curve(constraint: Any) -> bool:
    return "PwlConstraint" in _kinds(constraint)


def _read_constraint(
    constraint: Any, name: str, draft: Draft, indicator: tuple[Any, int] | None = None
) -> None:
    kinds = _kinds(constraint)
    if "RangeConstraint" in kinds:
        draft.add_row(name, _sum(constraint.expr), constraint.lb, constraint.ub, indicator)
    elif kinds & {"LinearConstraint", "QuadraticConstraint"}:
        body = _sum(constraint.left_expr, constraint.right_expr)
        draft.add_comparison(name, body, _SENSES[constraint.sense.name], 0, indicator)
    elif kinds & {"IndicatorConstraint", "EquivalenceConstraint"}:
        switch = constraint.binary_var, constraint.active_value
        _read_constraint(constraint.linear_constraint, name, draft, switch)
    elif "PwlConstraint" in kinds:
        curve = constraint.pwl_func.pwl_def_as_breaks
        corners = [(draft.number(x, name), draft.number(y, name)) for x, y in curve.breaksxy]
        before, after = (draft.number(s, name) for s in (curve.preslope, curve.postslope))
        (x0, y0), (x1, y1) = corners[0], corners[-1]
        corners = [(x0 - 1, y0 - before), *corners, (x1 + 1, y1 + after)]
        x, y = draft.place(constraint.expr, name), draft.place(constraint.y, name)
        general.add_curve(draft.problem, name, x, y, corners)
    else:
        raise refusal(f"the {type(constraint).__name__} {name}")


def read_answer(model: Any, result: Any, draft: Draft) -> Answer | None:
    solution = model.solution if result is None else result
    if solution is not None and solution.model is not model:
        raise refusal("the solution of another model")
    details = model.solve_details if result is None else result.solve_details
    values = None if solution is None else solution.get_values(draft.variables)
    if details is None:
        return None if values is None else held_answer(draft.problem, None, "", values)
    status, text = _STATUSES.get(details.status_code, Status.UNKNOWN), details.status
    tolerances = model.parameters.mip.tolerances
    cutoff = tolerances.lowercutoff if draft.problem.maximize else tolerances.uppercutoff
    if status is Status.INFEASIBLE and not cutoff.is_default():
        status, text = Status.UNKNOWN, f"{text} within the cutoff"
    if solution is None:
        return Answer(status, status_text=text)
    is_single = not model.has_multi_objective()
    # Once the model changes, CPLEX forgets its status and its prices.
    is_priced = (
        is_single
        and solution is model.solution
        and draft.problem.is_plain_lp()
        and model.get_cplex().solution.get_status() == 1
    )
    return held_answer(
        draft.problem,
        status,
        text,
        values,
        objective=solution.objective_value if is_single else None,
        gap=details.mip_relative_gap if is_single else None,
        bound=details.best_bound if is_single else None,
        duals=model.dual_values(list(model.iter_constraints())) if is_priced else None,
    )._replace(solver="cplex")
