"""Turns duals that are only nearly right into an exact bound."""

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ZERO, Terms
from referee.provers.linear.highs import solved_near
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step
from referee.provers.linear.repair import repaired
from referee.provers.linear.system import System, floats


def repaired_bound(
    model: Model, duals: Terms, point: list[mpq] | None, deadline: Deadline
) -> Step | None:
    """`point` is where a quadratic cost is touched. It may move too, as it sets the gradient."""
    found = repaired_duals(model, model.free_cost, duals, point, deadline)
    return None if found is None else model.priced(*found)


def tangent_bound(model: Model, point: list[mpq], deadline: Deadline) -> Step | None:
    """From the tangent plane at a point. If that is the optimum, one LP gives the duals."""
    slopes = model.gradient(point)
    costs = floats([slopes.get(j) for j in range(model.size)])
    scale = float(abs(costs).max()) or 1.0
    solver = solved_near(system_of(model), costs * 1e3 / scale, floats(point), 1.0, deadline)
    if solver is None:
        return None
    duals = zip(model.rows, solver.getSolution().row_dual, strict=True)
    return repaired_bound(model, {i: mpq(y * scale / 1e3) for i, y in duals if y}, point, deadline)


def system_of(model: Model) -> System:
    """The model's present constraints."""
    lower, upper = ([step and step.rhs for step in side] for side in (model.lower, model.upper))
    return System.of_rows(lower, upper, model.terms[model.size :])


def repaired_absurdity(model: Model, duals: Terms, deadline: Deadline) -> Step | None:
    found = repaired_duals(model, {}, duals, None, deadline)
    return None if found is None else model.farkas(model.reduced({}, found[0]))


def repaired_duals(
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
