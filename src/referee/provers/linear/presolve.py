"""Replaces the model's rows by smaller and tighter ones, each proved from the old."""

from math import inf
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model, round_to_unit
from referee.provers.linear.proof import Step, approximate, assumption, combination, unsplit

# The proof of each tightened coefficient cites the whole row.
_LONGEST_TIGHTENED: Final = 60
_WORTHWHILE: Final = mpq(101, 100)


def simplify(model: Model, deadline: Deadline) -> None:
    """Take fixed columns out of the rows and the cost, drop idle rows, and shrink big Ms."""
    fixed = model.fixed()
    rows: list[tuple[Terms, Step | None, Step | None]] = []
    for row in model.rows:
        deadline.check()
        terms = model.terms[row]
        gone = {j: value for j, value in terms.items() if j in fixed}
        sides = {
            sense: _without(model, step, sense, gone)
            for sense in (GREATER, LESS)
            if (step := model.bound(row, sense)) is not None and _can_bind(model, row, sense)
        }
        if len(sides) == 1 and len(terms) - len(gone) <= _LONGEST_TIGHTENED:
            sides = {sense: _tightened(model, step, sense) for sense, step in sides.items()}
        if sides:
            terms = next(iter(sides.values())).terms
            if (unit := model.unit_of(terms)) is not None:
                sides = {sense: round_to_unit(step, unit, sense) for sense, step in sides.items()}
            rows.append((terms, sides.get(GREATER), sides.get(LESS)))
    model.replace_rows(rows)
    settled = {j: -model.objective[j] for j in fixed if j in model.cost}
    if settled:
        sense = model.sign * GREATER
        model.free_cost = {j: value for j, value in model.cost.items() if j not in fixed}
        model.fixed_cost = combination(sense, _cancelling(model, sense, settled))


def _cancelling(model: Model, sense: int, terms: Terms) -> list[tuple[Step, mpq]]:
    """The bounds that take these terms out of a constraint, with their multipliers."""
    bounds = [(model.bound(j, -sense if a > ZERO else sense), -a) for j, a in terms.items()]
    return [(step, multiplier) for step, multiplier in bounds if step is not None]


def _without(model: Model, step: Step, sense: int, gone: Terms) -> Step:
    return combination(sense, [(step, ONE), *_cancelling(model, sense, gone)]) if gone else step


def _can_bind(model: Model, row: int, sense: int) -> bool:
    """Floats settle it for most rows."""
    terms = model.terms[row]
    near, far = (model.low, model.high) if sense == GREATER else (model.high, model.low)
    worst = sum([approximate(a) * (near[j] if a > ZERO else far[j]) for j, a in terms.items()])
    if not sense * (near[row] - worst) < 1e-9 * (1 + abs(near[row])) or abs(worst) == inf:
        return True
    least, step = model.least({j: sense * a for j, a in terms.items()}), model.bound(row, sense)
    return least is None or step is None or bool(least[0] < sense * step.rhs)


def _tightened(model: Model, step: Step, sense: int) -> Step:
    """Where one step of an integer makes the row idle, a smaller coefficient does that too."""
    if not any(model.integer[j] for j in step.terms):
        return step
    least = model.least({j: sense * value for j, value in step.terms.items()})
    if least is None or (excess := sense * step.rhs - least[0]) <= ZERO:
        return step
    worst = dict(zip(step.terms, least[1], strict=True))
    for j, value in list(step.terms.items()):
        if model.integer[j] and abs(value) > _WORTHWHILE * excess and worst[j].rhs.is_integer():
            way = 1 if sense * value > ZERO else -1
            new = way * sense * excess
            at_worst = assumption(model.terms[j], -way, worst[j].rhs, 0)
            away = assumption(model.terms[j], way, worst[j].rhs + way, 0)
            tight = combination(sense, [(step, ONE), (at_worst, new - value)])
            others = [(worst[k], a) for k, a in step.terms.items() if k != j]
            step = unsplit(
                tight, (tight, at_worst), (combination(sense, [*others, (away, new)]), away)
            )
    return step
