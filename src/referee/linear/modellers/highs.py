"""A `highspy.Highs`."""

from typing import Any, Final

from gmpy2 import mpq

from referee.linear.answer import Answer, Status
from referee.linear.answers import highs
from referee.linear.general import Objective, set_objectives
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

_FEASIBLE: Final = 2
_INTEGER: Final = ("kInteger", "kSemiInteger")
_SEMICONTINUOUS: Final = ("kSemiContinuous", "kSemiInteger")


def read_model(solver: Any) -> Draft:
    model = solver.getModel()
    lp, draft = model.lp_, Draft(int)
    kinds = [kind.name for kind in lp.integrality_] or ["kContinuous"] * lp.num_col_
    names = _named(lp.col_names_, lp.num_col_, "c")
    for j, (lower, upper, kind) in enumerate(zip(lp.col_lower_, lp.col_upper_, kinds, strict=True)):
        draft.add_column(j, names[j], lower, upper, kind in _INTEGER, kind in _SEMICONTINUOUS)
    rows: list[list[tuple[int, float]]] = [[] for _ in range(lp.num_row_)]
    by_column = lp.a_matrix_.format_.name == "kColwise"
    for outer, inner, value in _entries(lp.a_matrix_):
        i, j = (inner, outer) if by_column else (outer, inner)
        rows[i].append((j, value))
    names = _named(lp.row_names_, lp.num_row_, "r")
    for name, pairs, lower, upper in zip(names, rows, lp.row_lower_, lp.row_upper_, strict=True):
        draft.add_row(name, Sum(pairs), lower, upper)
    is_square = model.hessian_.format_.name == "kSquare"
    triples = [
        (i, j, draft.number(value, "the Hessian") / (2 if is_square or i == j else 1))
        for i, j, value in _entries(model.hessian_)
    ]
    objective = Sum(enumerate(lp.col_cost_), lp.offset_, triples)
    draft.set_objective(objective, lp.sense_.name == "kMaximize")
    if solver.getNumLinearObjectives():
        _read_objectives(solver, draft)
    return draft


def _read_objectives(solver: Any, draft: Draft) -> None:
    """They replace the model's own objective and sense: a negative weight maximises."""
    if draft.problem.products:
        raise refusal("a Hessian beside several objectives")
    is_blend = solver.getOptions().blend_multi_objectives
    objectives = []
    for k in range(solver.getNumLinearObjectives()):
        each, name = solver.getLinearObjective(k), f"objective {k}"
        weight = each.weight if is_blend else 1 if each.weight > 0 else -1
        terms = draft.terms(enumerate(each.coefficients), name)
        offset, priority = draft.number(each.offset, name), mpq(0 if is_blend else each.priority)
        objectives.append(Objective(name, terms, offset, priority, draft.number(weight, name)))
    top = max(each.priority for each in objectives)
    draft.problem.maximize = all(each.weight < 0 for each in objectives if each.priority == top)
    if draft.problem.maximize:
        objectives = [each._replace(weight=-each.weight) for each in objectives]
    set_objectives(draft.problem, objectives)


def read_answer(solver: Any, result: None, draft: Draft) -> Answer | None:
    text = solver.modelStatusToString(solver.getModelStatus())
    if text == "Not Set":
        return None
    status = highs.status_of(text) or Status.UNKNOWN
    if status is Status.INFEASIBLE and solver.getOptions().objective_bound < float("inf"):
        status, text = Status.UNKNOWN, f"{text} within objective_bound"
    solution, info = solver.getSolution(), solver.getInfo()
    has_point = status is Status.OPTIMAL or info.primal_solution_status == _FEASIBLE
    # After several objectives, HiGHS keeps no value, bound or prices that belong to ours.
    is_single, is_mip = not solver.getNumLinearObjectives(), info.mip_node_count >= 0
    return held_answer(
        draft.problem,
        status,
        text,
        solution.col_value if has_point else None,
        objective=info.objective_function_value if is_single else None,
        gap=info.mip_gap if is_mip else None,
        bound=info.mip_dual_bound if is_single and is_mip else None,
        duals=solution.row_dual if is_single and solution.dual_valid else None,
    )._replace(solver="highs")


def _named(names: list[str], count: int, prefix: str) -> list[str]:
    return [name or f"{prefix}{k}" for k, name in enumerate([*names, *[""] * (count - len(names))])]


def _entries(matrix: Any) -> list[tuple[int, int, float]]:
    starts, indices, values = matrix.start_, matrix.index_, matrix.value_
    return [
        (outer, indices[k], values[k])
        for outer in range(len(starts) - 1)
        for k in range(starts[outer], starts[outer + 1])
    ]
