"""Stronger bounds for squares of columns that a binary switches off, as in a sparse portfolio.

Where x <= u z, the square of x is at least x^2 / z. The relaxation would otherwise spread its
weight thinly over many columns, at almost no cost.
"""

from typing import Final, NamedTuple

import numpy as np
from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Products, Terms
from referee.linear.vipr.rules import GREATER, LESS
from referee.linear.vipr.sums import add_multiple
from referee.provers.linear.model import Model
from referee.provers.linear.pricing import repaired_duals
from referee.provers.linear.proof import (
    Step,
    approximate,
    assumption,
    combination,
    terms_text,
    unsplit,
)

_MOST_DENSE: Final = 800
_HALVINGS: Final = 7


class Switch(NamedTuple):
    """`link` is `column <= reach * binary`, and `weight` is the part of the square set aside."""

    column: int
    binary: int
    reach: float
    link: Step
    binary_lower: Step
    weight: mpq
    cuts: dict[float, Step]
    """Those that have been proved, by the value that they touch. Many nodes share them."""


def switches_of(model: Model, convex: Products) -> list[Switch]:
    """The cost stays convex when their weights are taken off its diagonal."""
    found: dict[int, Switch] = {}
    for row in model.rows:
        terms = model.terms[row]
        if len(terms) != 2:
            continue
        x, z = sorted(terms, key=model.integer.__getitem__)
        side, lower = model.bound(row, LESS if terms[x] > ZERO else GREATER), model.lower[z]
        is_binary = model.integer[z] and (model.low[z], model.high[z]) == (0, 1)
        reach, square = approximate(-terms[z] / terms[x]), convex.get((x, x), ZERO)
        if is_binary and lower and side and not side.rhs and 0 < reach < 1e9 and square > ZERO:
            link = combination(LESS, [(side, 1 / terms[x])])
            found[x] = Switch(x, z, min(reach, model.high[x]), link, lower, square, {})
    share = _spare_share(convex, list(found)) if found else 0.0
    return [s._replace(weight=mpq(share * float(s.weight))) for s in found.values() if share]


def _spare_share(convex: Products, switched: list[int]) -> float:
    """Of these diagonal entries, found by bisection."""
    coupled = sorted({k for i, j in convex if i != j for k in (i, j)})
    if len(coupled) > _MOST_DENSE:
        return 0.0
    place = {j: k for k, j in enumerate(coupled)}
    matrix = np.zeros((len(coupled), len(coupled)))
    for (i, j), value in convex.items():
        if i in place:
            matrix[place[i], place[j]] += approximate(value) / 2
            matrix[place[j], place[i]] += approximate(value) / 2
    diagonal = np.diag(matrix.diagonal() * np.isin(coupled, switched))
    share = 0.0
    for halving in range(1, _HALVINGS + 1):
        trial = share + 0.5**halving
        if np.linalg.eigvalsh(matrix - trial * diagonal).min(initial=1.0) > 0:
            share = trial
    return 0.99 * share


def perspective_bound(
    model: Model,
    switches: list[Switch],
    touches: list[dict[float, float]],
    duals: Terms,
    point: list[mpq],
    deadline: Deadline,
) -> Step | None:
    """The rest of the cost is touched at `point`, and each switched square at its own values."""
    assert model.tangents is not None
    weights = {switch.column: switch.weight for switch in switches}
    bent = model.tangents.bent(point, weights)
    text = f"{terms_text({j: x for j, x in enumerate(point) if x})} {terms_text(weights)}"
    parts = [(Step(bent.terms, bent.sense, bent.rhs, "bent", (), text), ONE)]
    for switch, shares in zip(switches, touches, strict=True):
        left = ONE
        for touch, wanted in [*shares.items(), (0.0, 1.0)]:
            if share := min(mpq(wanted), left):
                if touch not in switch.cuts:
                    switch.cuts[touch] = _below_square(model, switch, mpq(touch))
                parts.append((switch.cuts[touch], model.sign * switch.weight * share))
                left -= share
    plane = combination(bent.sense, parts)
    cost = dict(model.cost)
    add_multiple(cost, -model.sign * ONE, {j: a for j, a in plane.terms.items() if j < model.size})
    if (bound := model.bound_with(model.reduced(cost, duals), plane)) is not None:
        return bound
    found = repaired_duals(model, cost, duals, None, deadline)
    return found and model.bound_with(model.reduced(cost, found[0]), plane)


def _below_square(model: Model, switch: Switch, touch: mpq) -> Step:
    """`x^2 >= 2 touch x - touch^2 z`, by the two values of z."""
    x, square = switch.column, model.size + 1 + switch.column
    flat = Step({square: ONE}, GREATER, ZERO, "sqr", (), f"{x} 0")
    if touch <= ZERO:
        return flat
    tangent = Step(
        {square: ONE, x: -2 * touch}, GREATER, -touch * touch, "sqr", (), f"{x} {touch!s}"
    )
    binary = model.terms[switch.binary]
    off, on = assumption(binary, LESS, ZERO, 0), assumption(binary, GREATER, ONE, 0)
    emptied = [(switch.link, -2 * touch), (off, 2 * touch * switch.link.terms[switch.binary])]
    first = combination(GREATER, [(flat, ONE), *emptied, (switch.binary_lower, touch * touch)])
    second = combination(GREATER, [(tangent, ONE), (on, touch * touch)])
    return unsplit(first, (first, off), (second, on))
