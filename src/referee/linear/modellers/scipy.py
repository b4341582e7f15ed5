"""The keyword arguments of scipy's `linprog` or `milp`, and its result."""

from collections.abc import Mapping
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.matrices import (
    broadcast,
    linear_problem,
    lower_limit,
    matrix_rows,
    upper_limit,
)
from referee.linear.modellers.values import FLOAT_DIGITS, printed, vector, with_gap
from referee.linear.problem import Problem, Row
from referee.verdict import UsageError

_SCIPY_STATUSES: Final = {
    0: Status.OPTIMAL,
    1: Status.STOPPED,
    2: Status.INFEASIBLE,
    3: Status.UNBOUNDED,
}
_LINPROG_ONLY: Final = frozenset({"A_ub", "b_ub", "A_eq", "b_eq"})
_SCIPY_SETTINGS: Final = frozenset({"method", "options", "callback", "x0"})


def from_scipy(arguments: Mapping[str, Any], result: object) -> tuple[Problem, Answer]:
    if not isinstance(result, Mapping) or "status" not in result:
        raise UsageError("scipy's keyword arguments need the result of linprog or milp")
    given = {name: value for name, value in arguments.items() if name not in _SCIPY_SETTINGS}
    # The two functions read a pair of sequences in `bounds` differently.
    is_linprog = "constraints" not in given and ("slack" in result or given.keys() & _LINPROG_ONLY)
    known = {"c", "bounds", "integrality", *(_LINPROG_ONLY if is_linprog else ["constraints"])}
    if "c" not in given or given.keys() - known:
        raise UsageError(f"expected c and any of {', '.join(sorted(known - {'c'}))}")
    problem = linear_problem(**given) if is_linprog else _milp_problem(**given)
    return problem, _scipy_answer(problem, result)


def _milp_problem(
    c: Any, integrality: Any = None, bounds: Any = None, constraints: Any = None
) -> Problem:
    from scipy.optimize import Bounds, LinearConstraint

    box = Bounds(0) if bounds is None else bounds if isinstance(bounds, Bounds) else Bounds(*bounds)
    problem = linear_problem(c, bounds=box, integrality=integrality)
    count = len(problem.columns)
    for block in _constraint_blocks(constraints, LinearConstraint):
        rows = matrix_rows(block.A, count, "constraints")
        lowers, uppers = (
            broadcast(side, len(rows), "constraints") for side in (block.lb, block.ub)
        )
        for terms, lower, upper in zip(rows, lowers, uppers, strict=True):
            name = f"r{len(problem.rows)}"
            problem.rows.append(
                Row(name, terms, lower_limit(lower, name), upper_limit(upper, name))
            )
    return problem


def _constraint_blocks(constraints: Any, block: type) -> list[Any]:
    """As `milp` takes them: one block or several, each an object or a tuple (A, lower, upper)."""
    if constraints is None or isinstance(constraints, block):
        return [] if constraints is None else [constraints]
    if len(constraints) == 3:
        try:
            return [block(*constraints)]
        except (TypeError, ValueError):
            pass  # Then they are three blocks.
    return [each if isinstance(each, block) else block(*each) for each in constraints]


def _scipy_answer(problem: Problem, result: Mapping[str, Any]) -> Answer:
    message = str(result.get("message", ""))
    status = _SCIPY_STATUSES.get(result["status"], Status.UNKNOWN)
    if "unbounded or infeasible" in message:
        status = Status.INFEASIBLE_OR_UNBOUNDED
    elif "Model error" in message:
        status = Status.UNKNOWN
    answer = Answer(status, status_text=message)
    stopped_at_point = status is Status.STOPPED and problem.has_integers()
    if result.get("x") is None or not (status is Status.OPTIMAL or stopped_at_point):
        return answer
    value = result.get("fun")
    answer = answer._replace(
        point=vector(result["x"], len(problem.columns)),
        objective=None if value is None else printed(value),
        digits=FLOAT_DIGITS,
    )
    if not problem.is_plain_lp():
        return with_gap(answer, result.get("mip_gap"), result.get("mip_dual_bound"))
    marginals = [result.get(kind, {}).get("marginals") for kind in ("ineqlin", "eqlin")]
    if any(each is None for each in marginals) or not problem.rows:
        return answer
    return answer._replace(duals=vector([*marginals[0], *marginals[1]], len(problem.rows)))
