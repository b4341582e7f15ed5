"""Turns duals that are only nearly right into an exact bound."""

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ZERO, Terms
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step
from referee.provers.linear.repair import repaired
from referee.provers.linear.system import System


def repaired_bound(
    model: Model, duals: Terms, point: list[mpq] | None, deadline: Deadline
) -> Step | None:
    """`point` is where a quadratic cost is touched. It may move too, as it sets the gradient."""
    found = _repaired(model, model.cost, duals, point, deadline)
    return None if found is None else model.priced(*found)


def repaired_absurdity(model: Model, duals: Terms, deadline: Deadline) -> Step | None:
    found = _repaired(model, {}, duals, None, deadline)
    return None if found is None else model.farkas(model.reduced({}, found[0]))


def _repaired(
    model: Model, cost: Terms, duals: Terms, point: list[mpq] | None, deadline: Deadline
) -> tuple[Terms, list[mpq] | None] | None:
    """A reduced cost must not point to a bound that its column lacks, nor a dual to such a side."""
    hessian = {} if point is None else model.hessian()
    # The unknowns are numbered as the model's variables: the point's columns, then the duals.
    start = [*(point or [ZERO] * model.size), *(duals.get(i, ZERO) for i in model.rows)]
    lower = [None] * model.size + [None if model.upper[i] else ZERO for i in model.rows]
    upper = [None] * model.size + [None if model.lower[i] else ZERO for i in model.rows]
    rows = []
    for j in range(model.size):
        if model.lower[j] is None or model.upper[j] is None:
            rows.append(model.entries[j] | {k: -a for k, a in hessian.get(j, {}).items()})
            lower.append(None if model.lower[j] else cost.get(j, ZERO))
            upper.append(None if model.upper[j] else cost.get(j, ZERO))
    exact = repaired(System.of_rows(lower, upper, rows), start, deadline)
    if exact is None:
        return None
    return {i: exact[i] for i in model.rows if exact[i]}, point and exact[: model.size]
