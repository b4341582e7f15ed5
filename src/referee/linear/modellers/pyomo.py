"""A Pyomo model, and the results of any of its three solver interfaces."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import digits_of, gap_between, held_answer
from referee.verdict import UsageError

_SLIP: Final = 1e-5
# By termination condition. Any other claims nothing.
_STATUSES: Final = {
    **dict.fromkeys(("optimal", "globallyOptimal"), Status.OPTIMAL),
    **dict.fromkeys(("infeasible", "provenInfeasible"), Status.INFEASIBLE),
    "unbounded": Status.UNBOUNDED,
    "infeasibleOrUnbounded": Status.INFEASIBLE_OR_UNBOUNDED,
    **dict.fromkeys(("feasible", "locallyOptimal", "convergenceCriteriaSatisfied"), Status.STOPPED),
    **dict.fromkeys(("maxTimeLimit", "maxIterations", "maxEvaluations"), Status.STOPPED),
    **dict.fromkeys(("iterationLimit", "minFunctionValue", "objectiveLimit"), Status.STOPPED),
    **dict.fromkeys(("interrupted", "userInterrupt", "resourceInterrupt"), Status.STOPPED),
}


def read_model(model: Any) -> Draft:
    """The active parts. A fixed variable is a column, so that a conflict can name it."""
    from pyomo.core import Objective, SOSConstraint, Var

    _require_readable(model)
    objectives = list(model.component_data_objects(Objective, active=True))
    if len(objectives) > 1:
        raise refusal(f"several active objectives ({', '.join(o.name for o in objectives)})")
    goal = _sum(objectives[0].expr, objectives[0].name) if objectives else Sum()
    rows = [(row, _sum(row.body, row.name)) for row in _constraints(model)]
    fixed = [v for v in model.component_data_objects(Var) if v.fixed and v.value is not None]
    if fixed:
        with _freed(fixed):
            rows = [(row, _linear_sum(row) or body) for row, body in rows]
    sets = list(model.component_data_objects(SOSConstraint, active=True))
    used = {id(v): v for sos in sets for v in sos.get_variables()}
    for body in (goal, *(body for _, body in rows)):
        used.update((id(v), v) for v, _ in body.pairs)
        used.update((id(v), v) for triple in body.triples for v in triple[:2])
    draft = Draft()
    # A row may use a variable of a deactivated block, or of another model.
    for variable in ({id(v): v for v in model.component_data_objects(Var)} | used).values():
        if id(variable) in used or (variable.fixed and variable.value is not None):
            _add_variable(variable, draft)
        else:
            draft.ignored.add(variable.name)
    draft.set_objective(goal, bool(objectives) and not objectives[0].is_minimizing())
    for row, body in rows:
        draft.add_row(row.name, body, row.lb, row.ub)
    for sos in sets:
        draft.add_sos(sos.name, sos.level, sos.get_items())
    return draft


def _require_readable(model: Any) -> None:
    from pyomo.core import Block, Constraint, Objective, SOSConstraint, Suffix
    from pyomo.core.base.component import ActiveComponent

    if not model.parent_component().is_constructed():
        raise UsageError("the Pyomo model is abstract: give the result of create_instance()")
    if not model.active:
        raise UsageError("the Pyomo model is deactivated")
    known = (Block, Constraint, Objective, SOSConstraint, Suffix)
    for kind in model.collect_ctypes(active=True):
        # A derivative's meaning is in no row until the model has been discretised.
        is_binding = issubclass(kind, ActiveComponent) or kind.__name__ == "DerivativeVar"
        if is_binding and kind not in known and kind.__name__ != "Port":
            for part in model.component_data_objects(kind, active=True):
                raise refusal(f"the {kind.__name__} {part.name}: transform it first, as to solve")


def _constraints(model: Any) -> list[Any]:
    from pyomo.core import Constraint

    return list(model.component_data_objects(Constraint, active=True))


def _sum(expression: Any, name: str) -> Sum:
    from pyomo.repn import generate_standard_repn

    form = generate_standard_repn(expression, compute_values=True, quadratic=True)
    if form.nonlinear_expr is not None:
        raise refusal(f"the nonlinear expression in {name}")
    products = zip(form.quadratic_vars, form.quadratic_coefs, strict=True)
    return Sum(
        list(zip(form.linear_vars, form.linear_coefs, strict=True)),
        form.constant,
        [(left, right, value) for (left, right), value in products],
    )


@contextmanager
def _freed(variables: list[Any]) -> Iterator[None]:
    """Pyomo has no other way to keep fixed variables in a sum."""
    try:
        for variable in variables:
            variable.fixed = False
        yield
    finally:
        for variable in variables:
            variable.fixed = True


def _linear_sum(row: Any) -> Sum | None:
    from pyomo.repn import generate_standard_repn

    form = generate_standard_repn(row.body, compute_values=True, quadratic=False)
    pairs = list(zip(form.linear_vars, form.linear_coefs, strict=True))
    return Sum(pairs, form.constant) if form.is_linear() else None


def _add_variable(variable: Any, draft: Draft) -> None:
    name = variable.name
    if variable.fixed:
        value, (lower, upper) = variable.value, variable.bounds
        draft.add_column(variable, name, value, value)
        is_inside = (lower is None or value >= lower - _SLIP) and (
            upper is None or value <= upper + _SLIP
        )
        if not is_inside or (variable.is_integer() and abs(value - round(value)) > _SLIP):
            note = f"{name} is fixed at {value}, outside its bounds or domain, which Pyomo ignores"
            draft.problem.warnings.append(note)
    elif variable.is_continuous() or variable.is_integer():
        draft.add_column(variable, name, variable.lb, variable.ub, variable.is_integer())
    else:
        raise refusal(f"the domain {variable.domain} of {name}")


def read_answer(model: Any, result: Any, draft: Draft) -> Answer | None:
    """The model holds the point and the prices, but only the results hold a status."""
    values = [variable.value for variable in draft.variables]
    free = [variable.value for variable in draft.variables if not variable.fixed]
    if result is None and None in free:
        return None
    status, text, gap = (
        (None, "", None) if result is None else _ending(result, draft.problem.maximize)
    )
    if status is Status.OPTIMAL and set(free) == {None}:
        raise UsageError("the results have not been loaded into the Pyomo model")
    duals = _duals(model, draft)
    return held_answer(
        draft.problem, status, text, values, gap=gap, duals=duals, digits=digits_of(free)
    )


def _ending(result: Any, maximize: bool) -> tuple[Status, str, Any]:
    if hasattr(result, "solver"):
        condition = result.solver.termination_condition
        sides = [getattr(result.problem, side) for side in ("lower_bound", "upper_bound")]
        value, bound = (s if isinstance(s, int | float) else None for s in sides)
        value, bound = (value, bound) if maximize else (bound, value)
    elif hasattr(result, "incumbent_objective"):
        condition = result.termination_condition
        if result.solution_status.name == "optimal":
            condition = result.solution_status
        value, bound = result.incumbent_objective, result.objective_bound
    else:
        condition = result.termination_condition
        value, bound = result.best_feasible_objective, result.best_objective_bound
    text = getattr(condition, "name", str(condition))
    return _STATUSES.get(text, Status.UNKNOWN), text, gap_between(value, bound, maximize)


def _duals(model: Any, draft: Draft) -> list[Any] | None:
    from pyomo.core import Suffix

    suffix = model.component("dual")
    if not isinstance(suffix, Suffix) or not suffix:
        return None
    # A row without free variables never reaches the solver.
    rows = zip(_constraints(model), draft.problem.rows, strict=True)
    free = {j for j, variable in enumerate(draft.variables) if not variable.fixed}
    return [suffix.get(theirs, 0 if free.isdisjoint(ours.terms) else None) for theirs, ours in rows]
