"""Sums of rows in which all the continuous columns cancel, such as total capacity against demand.

Such a row adds nothing to the relaxation, but it is a knapsack that rounding can cut.
"""

from typing import Final

from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model
from referee.provers.linear.proof import combination

# Shorter sums are tried in every round of cuts anyway.
_FEWEST_ROWS: Final = 6


def add_totals(model: Model) -> None:
    seen: set[int] = set()
    for first in model.rows:
        if first in seen or len(model.terms[first]) <= 2:
            continue
        weights = _linked(model, first)
        seen.update(weights)
        for sense in (GREATER, LESS) if len(weights) >= _FEWEST_ROWS else ():
            sides = [(model.bound(i, sense if w > ZERO else -sense), w) for i, w in weights.items()]
            parts = [(step, weight) for step, weight in sides if step is not None]
            if len(parts) == len(sides):
                total = combination(sense, parts)
                if total.terms and all(model.integer[j] for j in total.terms):
                    model.set_bound(model.add_row(total.terms), sense, total)


def _linked(model: Model, first: int) -> Terms:
    """Rows with multipliers, reached through columns that are in just two rows of some length."""
    weights, rows = {first: ONE}, [first]
    for row in rows:
        for j, value in model.terms[row].items():
            if not model.integer[j]:
                others = [i for i in model.entries[j] if i != row and len(model.terms[i]) > 2]
                if len(others) == 1 and others[0] not in weights:
                    weights[others[0]] = -weights[row] * value / model.entries[j][others[0]]
                    rows.append(others[0])
        if weights[rows[-1]].denominator.bit_length() > 400:
            break
    return weights
