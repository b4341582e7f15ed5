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
from referee.linear.modellers.draft import Draft
from referee.linear.modellers.values import held_answer
from referee.linear.problem import Problem, Row
from referee.verdict import UsageError

_STATUSES: Final = {
    0: Status.OPTIMAL,
    1: Status.STOPPED,
    2: Status.INFEASIBLE,
    3: Status.UNBOUNDED,
}
# Where the message says more than the number.
_MESSAGES: Final = {
    "If feasible": Status.INFEASIBLE_OR_UNBOUNDED,
    "unbounded or infeasible": Status.INFEASIBLE_OR_UNBOUNDED,
    "Model error": Status.UNKNOWN,
    "limit reached": Status.STOPPED,
}
_LINPROG_ONLY: Final = frozenset({"A_ub", "b_ub", "A_eq", "b_eq"})
_SETTINGS: Final = frozenset({"method", "options", "callback", "x0"})


def read_call(arguments: Mapping[str, Any], answer: Any) -> tuple[Draft, Answer | None]:
    """The answer is None unless `answer` is a result of the call."""
    result = answer if isinstance(answer, Mapping) and "status" in answer else None
    given = {name: value for name, value in arguments.items() if name not in _SETTINGS}
    # The two functions read a pair of sequences in `bounds` differently.
    is_linprog = "constraints" not in given and (
        result is None or "slack" in result or given.keys() & _LINPROG_ONLY
    )
    known = {"c", "bounds", "integrality", *(_LINPROG_ONLY if is_linprog else ["constraints"])}
    if "c" not in given or given.keys() - known:
        raise UsageError(f"expected c and any of {', '.join(sorted(known - {'c'}))}")
    draft = Draft()
    draft.problem = linear_problem(**given) if is_linprog else _milp_problem(**given)
    return draft, None if result is None else _answer(draft.problem, result)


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


def _answer(problem: Problem, result: Mapping[str, Any]) -> Answer:
    message = str(result.get("message", ""))
    status = _STATUSES.get(result["status"], Status.UNKNOWN)
    status = next((meant for words, meant in _MESSAGES.items() if words in message), status)
    # An LP that was stopped gives its last iterate, which need not be feasible.
    has_point = status is Status.OPTIMAL or not problem.is_plain_lp()
    marginals = [result.get(kind, {}).get("marginals") for kind in ("ineqlin", "eqlin")]
    return held_answer(
        problem,
        status,
        message,
        result.get("x") if has_point else None,
        objective=result.get("fun"),
        gap=result.get("mip_gap"),
        bound=result.get("mip_dual_bound"),
        duals=None if any(m is None for m in marginals) else [*marginals[0], *marginals[1]],
    )
