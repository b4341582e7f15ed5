"""A `mip.Model` of python-mip."""

from operator import attrgetter
from sys import float_info
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

# Any other status claims nothing.
_STATUSES: Final = {
    "OPTIMAL": Status.OPTIMAL,
    "FEASIBLE": Status.STOPPED,
    "INFEASIBLE": Status.INFEASIBLE,
    "INT_INFEASIBLE": Status.INFEASIBLE,
    # It is said of a ray in the relaxation, whether or not there is a feasible point.
    "UNBOUNDED": Status.INFEASIBLE_OR_UNBOUNDED,
    "INF_OR_UNBD": Status.INFEASIBLE_OR_UNBOUNDED,
}
_LAZY_NOTE: Final = "python-mip cannot show rows from add_lazy_constr, so any such are not checked"


def read_model(model: Any) -> Draft:
    if model.lazy_constrs_generator is not None:
        raise refusal("rows that lazy_constrs_generator adds")
    if _count_sets(model.solver):
        raise refusal("special ordered sets, which python-mip cannot show: check its LP file")
    draft = Draft(attrgetter("idx"), infinity=float_info.max)
    for v in model.vars:
        draft.add_column(v, v.name, v.lb, v.ub, v.var_type != "C")
    costs = [(variable, variable.obj) for variable in model.vars]
    draft.set_objective(Sum(costs, model.objective_const), model.sense == "MAX")
    for row in model.constrs:
        try:
            body = row.expr
        except ValueError:
            raise refusal(f"the range {row.name}, which python-mip cannot show") from None
        draft.add_comparison(row.name, Sum(body.expr.items()), body.sense, -body.const)
    if draft.problem.has_integers() and type(model.solver).__name__ == "SolverCbc":
        draft.problem.warnings.append(_LAZY_NOTE)
    return draft


def _count_sets(solver: Any) -> int:
    if type(solver).__name__ == "SolverCbc":
        from mip.cbc import cbclib

        return int(cbclib.Cbc_numberSOS(solver._model))
    return int(solver.get_int_attr("NumSOS")) if type(solver).__name__ == "SolverGurobi" else 0


def read_answer(model: Any, result: None, draft: Draft) -> Answer | None:
    text = model.status.name
    if text == "LOADED":
        return None
    status = _STATUSES.get(text, Status.UNKNOWN)
    if status is Status.INFEASIBLE and abs(model.cutoff) < float_info.max:
        status, text = Status.UNKNOWN, f"{text} within the cutoff"
    if status not in (Status.OPTIMAL, Status.STOPPED):
        return Answer(status, status_text=text)
    is_lp = draft.problem.is_plain_lp()
    return held_answer(
        draft.problem,
        status,
        text,
        [variable.x for variable in draft.variables],
        objective=model.objective_value,
        bound=None if is_lp else model.objective_bound,
        duals=[row.pi for row in model.constrs] if is_lp else None,
    )
