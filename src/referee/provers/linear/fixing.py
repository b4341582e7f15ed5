"""Reduced-cost fixing: no point that beats the best one can move a dear column far."""

from typing import Final

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import GREATER, LESS, is_integral
from referee.provers.linear.model import Model, round_to_unit
from referee.provers.linear.proof import Step, approximate, combination, rounded

# A continuous column's range must shrink to this share.
_WORTHWHILE: Final = 0.1


def fix_by_cost(model: Model, duals: Terms, best: mpq) -> None:
    """`best` is the cost of a point that the certificate lists."""
    reduced = model.reduced(model.cost, duals)
    least = model.least(reduced)
    if is_integral(model.objective, model.statement.integers):
        best -= 1
    if least is None or best < least[0]:
        return
    room = best - least[0]
    bounds = dict(zip(reduced, least[1], strict=True))
    dear = [j for j, d in reduced.items() if j < model.size and _is_dear(model, j, room / abs(d))]
    if dear:
        cutoff = Step(model.objective, model.sign * LESS, model.sign * best, "sol")
        others = reduced.keys() - set(dear)
        parts = [(cutoff, mpq(model.sign)), *[(bounds[v], -reduced[v]) for v in others]]
        _bound_each(model, combination(LESS, parts), bounds)


def _is_dear(model: Model, column: int, reach: mpq) -> bool:
    span = model.high[column] - model.low[column]
    return approximate(reach) < min(span if model.integer[column] else _WORTHWHILE * span, 1e9)


def _bound_each(model: Model, total: Step, bounds: dict[int, Step]) -> None:
    """By halves, since taking each column out of the whole sum would be quadratic."""
    terms = list(total.terms.items())
    if len(terms) > 1:
        for half in (terms[: len(terms) // 2], terms[len(terms) // 2 :]):
            parts = [(total, ONE), *[(bounds[j], -value) for j, value in half]]
            _bound_each(model, combination(LESS, parts), bounds)
        return
    ((column, value),) = terms
    step = combination(LESS if value > ZERO else GREATER, [(total, 1 / value)])
    if model.integer[column]:
        step = round_to_unit(step, ONE)
    else:
        step.rhs = rounded(step.rhs * 4096, -step.sense) / 4096
    if model.is_tighter(column, step.sense, step.rhs):
        model.set_bound(column, step.sense, step)
