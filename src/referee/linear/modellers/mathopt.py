"""OR-Tools' `mathopt.Model`, through the message that it exports, and its `SolveResult`."""

from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.modellers.values import held_answer

# By termination reason. Any other claims nothing.
_STATUSES: Final = {
    "OPTIMAL": Status.OPTIMAL,
    "FEASIBLE": Status.STOPPED,
    "IMPRECISE": Status.STOPPED,
    "INFEASIBLE": Status.INFEASIBLE,
    "UNBOUNDED": Status.UNBOUNDED,
    "INFEASIBLE_OR_UNBOUNDED": Status.INFEASIBLE_OR_UNBOUNDED,
}
_READ: Final = frozenset(
    {"name", "variables", "objective", "auxiliary_objectives", "linear_constraints"}
    | {"linear_constraint_matrix", "quadratic_constraints", "indicator_constraints"}
)


def read_model(model: Any) -> Draft:
    """Variables are known by their ids."""
    proto, draft = model.export_model(), Draft(lambda v: v if isinstance(v, int) else v.id)
    for field, _ in proto.ListFields():
        if field.name not in _READ:
            raise refusal(field.name.replace("_", " "))
    v = proto.variables
    for key, name, *rest in zip(
        v.ids, _names(v), v.lower_bounds, v.upper_bounds, v.integers, strict=True
    ):
        draft.add_column(key, name, *rest)
    _read_objectives(proto, draft)
    rows, matrix = proto.linear_constraints, proto.linear_constraint_matrix
    pairs: dict[int, list[tuple[int, float]]] = {key: [] for key in rows.ids}
    for row, column, value in _triples(matrix):
        pairs[row].append((column, value))
    for key, name, lower, upper in zip(
        rows.ids, _names(rows), rows.lower_bounds, rows.upper_bounds, strict=True
    ):
        draft.add_row(name, Sum(pairs[key]), lower, upper)
    for _, each in sorted(proto.quadratic_constraints.items()):
        body = Sum(_pairs(each.linear_terms), 0, _triples(each.quadratic_terms))
        draft.add_row(each.name, body, each.lower_bound, each.upper_bound)
    for _, each in sorted(proto.indicator_constraints.items()):
        # MathOpt ignores the row once its indicator has been deleted.
        if each.HasField("indicator_id"):
            body, switch = (
                Sum(_pairs(each.expression)),
                (each.indicator_id, not each.activate_on_zero),
            )
            draft.add_row(each.name, body, each.lower_bound, each.upper_bound, switch)
    return draft


def _read_objectives(proto: Any, draft: Draft) -> None:
    """The least priority comes first."""
    every = [proto.objective, *(each for _, each in sorted(proto.auxiliary_objectives.items()))]
    first, *later = sorted(every, key=lambda each: each.priority)
    body = Sum(
        _pairs(first.linear_coefficients), first.offset, _triples(first.quadratic_coefficients)
    )
    draft.set_objective(body, first.maximize)
    draft.problem.later_objectives = [each.name or f"priority {each.priority}" for each in later]


def _names(table: Any) -> list[str]:
    return list(table.names) or [""] * len(table.ids)


def _pairs(vector: Any) -> list[tuple[int, float]]:
    return list(zip(vector.ids, vector.values, strict=True))


def _triples(matrix: Any) -> list[tuple[int, int, float]]:
    return list(zip(matrix.row_ids, matrix.column_ids, matrix.coefficients, strict=True))


def read_answer(model: Any, result: Any, draft: Draft) -> Answer | None:
    if result is None:
        return None
    text = result.termination.reason.name
    status = _STATUSES.get(text, Status.UNKNOWN)
    if not result.has_primal_feasible_solution():
        return Answer(status, status_text=text)
    values = result.variable_values()
    duals = result.dual_values() if result.has_dual_feasible_solution() else {}
    rows = sorted(model.linear_constraints(), key=lambda row: row.id)
    is_single = not draft.problem.later_objectives
    return held_answer(
        draft.problem,
        status,
        text,
        [values.get(model.get_variable(key)) for key in draft.variables],
        objective=result.objective_value() if is_single else None,
        bound=result.best_objective_bound() if is_single else None,
        duals=[duals.get(row) for row in rows],
    )
