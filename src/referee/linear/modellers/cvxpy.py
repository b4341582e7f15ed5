"""A `cvxpy.Problem` with linear rows and quadratic or piecewise-linear terms."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.cvxpy_atoms import Expander, flat
from referee.linear.modellers.draft import Draft, indexed, make_binary, refusal
from referee.linear.modellers.values import gap_with_constant, held_answer
from referee.linear.problem import ZERO

# Any other status claims nothing.
_STATUSES: Final = {
    "optimal": Status.OPTIMAL,
    "optimal_inaccurate": Status.STOPPED,
    "user_limit": Status.STOPPED,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "infeasible_or_unbounded": Status.INFEASIBLE_OR_UNBOUNDED,
}
_SENSES: Final = {"Inequality": "<", "NonPos": "<", "NonNeg": ">", "Equality": "=", "Zero": "="}
_ATTRIBUTES: Final = ("nonneg", "nonpos", "pos", "neg", "boolean", "integer", "bounds")


def read_model(model: Any) -> Draft:
    """Parameters count at their present values."""
    # A column is known by its index, since a variable has many.
    draft, starts = Draft(lambda v: v if isinstance(v, int) else None), {}
    for variable in model.variables():
        starts[variable.id] = len(draft.variables)
        _read_variable(variable, draft)
    expander = Expander(draft, starts, model.is_dcp())
    (objective,) = expander.sums(model.objective.expr, "objective")
    draft.set_objective(objective, model.objective.NAME == "maximize")
    for k, constraint in enumerate(model.constraints):
        name = getattr(constraint, "label", None) or f"constraint{k}"
        sense = _SENSES.get(type(constraint).__name__)
        if sense is None:
            raise refusal(f"{name}, which is a {type(constraint).__name__} constraint")
        sense, body = (
            (">", -constraint.expr) if _is_turned(constraint) else (sense, constraint.expr)
        )
        for text, each in zip(_names(name, body.shape), expander.sums(body, name), strict=True):
            draft.add_comparison(text, each, sense, 0)
    return draft


def _is_turned(constraint: Any) -> bool:
    """CVXPY stores `x >= 3` as `3 <= x`."""
    return type(constraint).__name__ == "Inequality" and constraint.args[0].is_constant()


def _names(name: str, shape: tuple[int, ...]) -> Iterator[str]:
    """In CVXPY's order, in which the first index runs fastest."""
    return (indexed(name, index[::-1]) for index in product(*map(range, shape[::-1])))


def _read_variable(variable: Any, draft: Draft) -> None:
    from cvxpy.reductions.matrix_stuffing import extract_mip_idx

    name, shape, has = variable.name(), variable.shape, variable.attributes
    for attribute, value in has.items():
        if attribute not in _ATTRIBUTES and value is not False and value is not None:
            raise refusal(f"the {attribute} variable {name}")
    sides = [flat(side, shape) for side in has.get("bounds") or (None, None)]
    # Releases differ in how a part of a variable is marked, so CVXPY is asked.
    binary, whole = ({k for (k,) in marks} for marks in extract_mip_idx([variable]))
    for k, (text, lower, upper) in enumerate(zip(_names(name, shape), *sides, strict=True)):
        column = draft.add_column(len(draft.variables), text, lower, upper, k in whole)
        if k in binary:
            make_binary(column)
        if has["nonneg"] or has["pos"]:
            column.lower = ZERO if column.lower is None else max(column.lower, ZERO)
        if has["nonpos"] or has["neg"]:
            column.upper = ZERO if column.upper is None else min(column.upper, ZERO)


def read_answer(model: Any, result: None, draft: Draft) -> Answer | None:
    if model.status is None:
        return None
    status = _STATUSES.get(model.status, Status.UNKNOWN)
    values = [x for variable in model.variables() for x in flat(variable.value, variable.shape)]
    stats = getattr(model.solver_stats, "extra_stats", None)
    gap = _gap(stats) if draft.problem.has_integers() else None
    return held_answer(
        draft.problem,
        status,
        model.status,
        values,
        objective=model.value,
        gap=gap_with_constant(gap, model.value, draft.problem),
        duals=None if draft.problem.additions else _duals(model),
    )


def _gap(stats: Any) -> Any:
    """CVXPY passes on each solver's own record: that of HiGHS, scipy or Gurobi."""
    if isinstance(stats, dict):
        return stats.get("mip_gap")
    return getattr(stats, "mip_gap", getattr(stats, "MIPGap", None))


def _duals(model: Any) -> list[float] | None:
    """CVXPY's are Lagrange multipliers, which are 0 or more for an inequality."""
    duals = []
    for constraint in model.constraints:
        if constraint.dual_value is None:
            return None
        is_lower = _is_turned(constraint) or type(constraint).__name__ == "NonNeg"
        sign = 1 if is_lower != (model.objective.NAME == "maximize") else -1
        duals += [sign * value for value in flat(constraint.dual_value, constraint.shape)]
    return duals
