"""OR-Tools' `pywraplp.Solver`, through the messages that it exports."""

from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

# Any other status claims nothing.
_STATUSES: Final = {
    "OPTIMAL": Status.OPTIMAL,
    "FEASIBLE": Status.STOPPED,
    "INFEASIBLE": Status.INFEASIBLE,
    "UNBOUNDED": Status.UNBOUNDED,
}


def read_model(solver: Any) -> Draft:
    from ortools.linear_solver.linear_solver_pb2 import MPModelProto

    model, draft = MPModelProto(), Draft(lambda v: v if isinstance(v, int) else v.index())
    solver.ExportModelToProto(model)
    for j, v in enumerate(model.variable):
        draft.add_column(j, v.name, v.lower_bound, v.upper_bound, v.is_integer)
    costs = enumerate(variable.objective_coefficient for variable in model.variable)
    draft.set_objective(Sum(costs, model.objective_offset), model.maximize)
    for row in model.constraint:
        _read_row(row.name, row, None, draft)
    for each in model.general_constraint:
        if not each.HasField("indicator_constraint"):
            raise refusal(f"the general constraint {each.name}")
        switch = each.indicator_constraint
        _read_row(each.name, switch.constraint, (switch.var_index, switch.var_value), draft)
    return draft


def _read_row(name: str, row: Any, indicator: tuple[int, int] | None, draft: Draft) -> None:
    body = Sum(zip(row.var_index, row.coefficient, strict=True))
    draft.add_row(name, body, row.lower_bound, row.upper_bound, indicator)


def read_answer(solver: Any, result: None, draft: Draft) -> Answer | None:
    from ortools.linear_solver.linear_solver_pb2 import MPSolutionResponse, MPSolverResponseStatus

    said = MPSolutionResponse()
    solver.FillSolutionResponseProto(said)
    text = MPSolverResponseStatus.Name(said.status).removeprefix("MPSOLVER_")
    status = _STATUSES.get(text, Status.UNKNOWN)
    # After a change the status stays, every value reads as 0, and there are no activities.
    has_point = status in (Status.OPTIMAL, Status.STOPPED)
    is_stale = has_point and len(solver.ComputeConstraintActivities()) < solver.NumConstraints()
    if text == "NOT_SOLVED" or is_stale:
        return None
    return held_answer(
        draft.problem,
        status,
        text,
        list(said.variable_value),
        objective=said.objective_value,
        bound=said.best_objective_bound if said.HasField("best_objective_bound") else None,
        duals=list(said.dual_value),
    )
