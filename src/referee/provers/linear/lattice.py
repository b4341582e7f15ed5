"""Finds a thin direction to branch on, where branching on single columns makes no headway.

Over wide or free integers, each split of one column just pushes the relaxed optimum one step
along a face. An integer combination that hardly varies over the region ends that, as x - 2y
does for 2x - 4y = 1. Lattice reduction finds such combinations.
"""

from typing import Final

from flint import fmpz_mat
from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.sums import value_at
from referee.provers.linear.model import Model
from referee.provers.linear.simplex import Simplex

_MOST_COLUMNS: Final = 40
# Widths are multiplied by this, so that they count for more than the size of the coefficients.
_RESOLUTION: Final = 1 << 24


def thin_direction(
    model: Model, simplex: Simplex, reduced: Terms, room: mpq | None, reach: mpq
) -> Terms | None:
    """Integer terms whose value at the simplex's optimum is fractional.

    Each nonbasic variable is taken to move as far as its bounds allow, but no farther than
    `reach`, nor so far that the cost rises by more than `room`.
    """
    values = simplex.values
    free = [j for j in model.integers if model.low[j] < model.high[j]]
    free.sort(key=lambda j: (values[j].is_integer(), j not in simplex.basis.basic, j))
    columns = free[:_MOST_COLUMNS]
    rows = [simplex.basis.express({j: ONE}) for j in columns]
    spans = {v: _span(model, v, reduced, room, reach) for v in set().union(*rows)}
    moving = [v for v, span in spans.items() if span]
    matrix = [
        [int(j == k) for k in columns]
        + [int(row.get(v, ZERO) * spans[v] * _RESOLUTION) for v in moving]
        for j, row in zip(columns, rows, strict=True)
    ]
    vectors = [[int(entry) for entry in row] for row in fmpz_mat(matrix).lll().tolist()]
    for vector in sorted(vectors, key=lambda entries: sum(map(abs, entries))):
        terms = {j: mpq(entry) for j, entry in sorted(zip(columns, vector, strict=False)) if entry}
        if not value_at(terms, values).is_integer():
            sign = 1 if terms[min(terms)] > 0 else -1
            return {j: sign * value for j, value in terms.items()}
    return None


def _span(model: Model, variable: int, reduced: Terms, room: mpq | None, reach: mpq) -> mpq:
    span = reach
    lower, upper = model.lower[variable], model.upper[variable]
    if lower is not None and upper is not None:
        span = min(span, upper.rhs - lower.rhs)
    if room is not None and variable in reduced:
        span = min(span, room / abs(reduced[variable]))
    return span
