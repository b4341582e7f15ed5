"""A `highspy.Highs` that has been run."""

from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.answers import highs
from referee.linear.formats.builder import add_product
from referee.linear.matrices import (
    column_of,
    lower_limit,
    number,
    upper_limit,
)
from referee.linear.modellers.values import FLOAT_DIGITS, printed, vector, with_gap
from referee.linear.problem import Problem, Row
from referee.verdict import UsageError

_HIGHS_FEASIBLE: Final = 2


def from_highs(solver: Any) -> tuple[Problem, Answer]:
    problem = _highs_problem(solver.getModel())
    text = solver.modelStatusToString(solver.getModelStatus())
    solution, info = solver.getSolution(), solver.getInfo()
    if text == "Not Set":
        raise UsageError("the Highs object has not been run since its model last changed")
    status = highs.status_of(text) or Status.UNKNOWN
    answer = Answer(status, solver="highs", digits=FLOAT_DIGITS, status_text=text)
    stopped_at_point = status is Status.STOPPED and info.primal_solution_status == _HIGHS_FEASIBLE
    if not (status is Status.OPTIMAL or stopped_at_point):
        return problem, answer
    answer = answer._replace(
        point=vector(solution.col_value, len(problem.columns)),
        objective=printed(info.objective_function_value),
    )
    if problem.has_integers():
        answer = with_gap(answer, info.mip_gap, info.mip_dual_bound)
    if solution.dual_valid and problem.is_plain_lp() and problem.rows:
        answer = answer._replace(duals=vector(solution.row_dual, len(problem.rows)))
    return problem, answer


def _highs_problem(model: Any) -> Problem:
    lp = model.lp_
    codes = [int(code) for code in lp.integrality_] or [0] * lp.num_col_
    columns = [
        column_of(name, number(cost, name), lower, upper, code)
        for name, cost, lower, upper, code in zip(
            _named(lp.col_names_, lp.num_col_, "c"),
            *(lp.col_cost_, lp.col_lower_, lp.col_upper_, codes),
            strict=True,
        )
    ]
    rows = [
        Row(name, {}, lower_limit(lower, name), upper_limit(upper, name))
        for name, lower, upper in zip(
            _named(lp.row_names_, lp.num_row_, "r"), lp.row_lower_, lp.row_upper_, strict=True
        )
    ]
    by_column = lp.a_matrix_.format_.name == "kColwise"
    for outer, inner, value in _entries(lp.a_matrix_):
        i, j = (inner, outer) if by_column else (outer, inner)
        rows[i].terms[j] = number(value, rows[i].name)
    problem = Problem(columns, rows, lp.sense_.name == "kMaximize", number(lp.offset_, "offset"))
    is_square = model.hessian_.format_.name == "kSquare"
    for i, j, value in _entries(model.hessian_):
        if value:
            share = 2 if is_square or i == j else 1
            add_product(problem.products, i, j, number(value, "the Hessian") / share)
    return problem


def _named(names: list[str], count: int, prefix: str) -> list[str]:
    return [name or f"{prefix}{k}" for k, name in enumerate([*names, *[""] * (count - len(names))])]


def _entries(matrix: Any) -> list[tuple[int, int, float]]:
    starts, indices, values = matrix.start_, matrix.index_, matrix.value_
    return [
        (outer, indices[k], values[k])
        for outer in range(len(starts) - 1)
        for k in range(starts[outer], starts[outer + 1])
    ]
