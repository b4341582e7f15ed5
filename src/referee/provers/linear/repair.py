"""Moves a point that nearly meets a system of constraints to one that meets it exactly.

The same serves for the columns of an LP and for its duals. The tight rows are first solved as
equations, which is quick where their matrix is nearly triangular. Where it is not, the exact
vertex has thousands of digits. So the point is moved a hair's breadth inside every inequality
that has an inside, and only the true equations are left, with many variables to choose from.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import frexp, inf, ldexp
from typing import Final

import numpy as np
from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ZERO, Terms
from referee.linear.vipr.sums import without_long_denominators
from referee.provers.linear import highs
from referee.provers.linear.lifting import factored
from referee.provers.linear.lu import Factors, SwellingFractions
from referee.provers.linear.proof import approximate
from referee.provers.linear.system import Floats, Indices, System, floats, watched

# As shares of a row's size: nearer than this to a limit is at it, and is too near for floats.
_TIGHT: Final = 1e-11
_NEAR: Final = 1e-9
# In units of the largest miss: a limit that is this far away is ignored, and this near is reached.
_FAR: Final = 1e6
_REACHED: Final = 1e-5
# Each round shrinks the misses that are left by HiGHS's tolerance, and keeps the room gained.
_ROUNDS: Final = 3


def repaired(
    system: System, start: Sequence[mpq], deadline: Deadline, is_hasty: bool = False
) -> list[mpq] | None:
    """None if no exact point was found nearby. `is_hasty` tries only a vertex of short digits."""
    with np.errstate(all="ignore"):
        point = list(start)
        for j in _near(system, floats(point), _NEAR):
            if j < system.size:
                point[j] += _miss(system, j, point[j])
        rough = floats(point)
        near = _near(system, rough, _NEAR)
        values = {v: system.exactly(v, point) for v in watched(near, deadline)}
        if not any(_miss(system, v, value) for v, value in values.items()):
            return point
        tight = _near(system, rough, _TIGHT)
        with suppress(SwellingFractions):
            if (found := _solved(system, point, tight, deadline, False)) is not None:
                return found
        for _ in range(0 if is_hasty else _ROUNDS):
            if (inside := _inside(system, point, values, deadline)) is None:
                break
            point, tight = inside
            if (found := _solved(system, point, tight, deadline, True)) is not None:
                return found
            near = _near(system, floats(point), _NEAR)
            values = {v: system.exactly(v, point) for v in watched(near, deadline)}
        return None


def _near(system: System, point: Floats, share: float) -> list[int]:
    """The variables and rows that are near a limit or past it."""
    values, sizes = system.roughly(point), system.sizes(point)
    noise = share * min(1.0, float(np.abs(point).max(initial=0.0))) / 100
    margin = share * sizes + system.sizes(np.full(system.size, noise))
    is_clear = (values - system.low > margin) & (system.high - values > margin)
    near: list[int] = np.flatnonzero(~is_clear).tolist()
    return near


def _miss(system: System, variable: int, value: mpq) -> mpq:
    """What must be added to the value to bring it within its limits."""
    lower, upper = system.lower[variable], system.upper[variable]
    if lower is not None and value < lower:
        return lower - value
    return upper - value if upper is not None and value > upper else ZERO


def _to_limit(system: System, variable: int, value: mpq) -> mpq:
    """What must be added to the value to bring it to the nearer limit."""
    limits = (system.lower[variable], system.upper[variable])
    return min([limit - value for limit in limits if limit is not None], key=abs, default=ZERO)


def _solved(
    system: System, start: list[mpq], tight: list[int], deadline: Deadline, may_lift: bool
) -> list[mpq] | None:
    """Put the `tight` variables and rows at their limits, by moving the other variables."""
    size, point = system.size, list(start)
    pinned = {j for j in tight if j < size}
    for j in pinned:
        point[j] += _to_limit(system, j, point[j])
    rows = [v for v in tight if v >= size]

    def matrix() -> dict[int, Terms]:
        return {
            v: {j: a for j, a in system.terms(v - size).items() if j not in pinned}
            for v in watched(rows, deadline)
        }

    factors = factored(matrix, deadline) if may_lift else Factors(matrix(), deadline, None, True)
    sides = {
        v: _to_limit(system, v, system.exactly(v, point)) for v in watched(factors.rows, deadline)
    }
    for j, move in factors.solve({v: side for v, side in sides.items() if side}).items():
        point[j] += move
    scaled, scale = without_long_denominators(point)
    for v in watched(_near(system, floats(point), _NEAR), deadline):
        if v not in factors.rows:
            value = point[v] if v < size else system.exactly(v, scaled) / scale
            if _miss(system, v, value):
                return None
    return point


def _inside(
    system: System, point: list[mpq], values: Terms, deadline: Deadline
) -> tuple[list[mpq], list[int]] | None:
    """A point with room in the inequalities, and the variables and rows that still have none.

    An LP finds the move, magnified so that the largest miss is 1 and rounding errors are small.
    """
    size = system.size
    norms = np.concatenate([np.ones(size), np.zeros(system.height)])
    np.maximum.at(norms, size + system.entry_rows, np.abs(system.entries))
    norms[norms == 0] = 1.0
    rough = system.roughly(floats(point))
    low, high = system.low - rough, system.high - rough
    for v, value in values.items():
        lower, upper = system.lower[v], system.upper[v]
        low[v] = -inf if lower is None else approximate(lower - value)
        high[v] = inf if upper is None else approximate(upper - value)
    unit = ldexp(1, frexp(float(np.max(np.maximum(low, -high) / norms)))[1])
    low, high = low / (unit * norms), high / (unit * norms)
    low[low < -_FAR], high[high > _FAR] = -inf, inf
    moves = _roomiest(system, norms, low, high, deadline)
    if moves is None:
        return None
    moved = list(point)
    for j in np.flatnonzero(moves).tolist():
        moved[j] += mpq(float(moves[j])) * mpq(unit)
    reached = system.roughly(moves) / norms
    return moved, np.flatnonzero(np.minimum(reached - low, high - reached) < _REACHED).tolist()


def _roomiest(
    system: System, norms: Floats, low: Floats, high: Floats, deadline: Deadline
) -> Floats | None:
    """Each near limit gets a column from 0 to 1 that is rewarded for keeping that far from it."""
    size = system.size
    places: Indices = np.where(np.minimum(-low, high) > 2, 0, np.where(-low < high, -1, 1))
    spaced = np.flatnonzero((places != 0) & (high - low > 2))
    spacers = np.full(len(places), -1)
    spacers[spaced] = size + np.arange(len(spaced))
    low, high = low.copy(), high.copy()
    for limit, place in ((high, -1), (low, 1)):
        limit[(spacers >= 0) & (places == place)] += place
    rows, columns = system.entry_rows, system.entry_columns
    entries = system.entries / norms[size + rows]
    copied, spaced_rows = spacers[columns] >= 0, spaced[spaced >= size]
    ones = np.ones(len(spaced))
    solver = highs.loaded(
        np.concatenate([np.zeros(size), -ones]),
        np.concatenate([low[:size], 0 * ones, low[size:]]),
        np.concatenate([high[:size], ones, high[size:]]),
        np.concatenate([rows, rows[copied], spaced_rows - size]),
        np.concatenate([columns, spacers[columns[copied]], spacers[spaced_rows]]),
        np.concatenate([entries, (-places[columns] * entries)[copied], places[spaced_rows]]),
    )
    if solver.getNumRow() != system.height:
        return None
    start = np.concatenate([places[:size], ones.astype(int), places[size:]])
    if not highs.run_from(solver, start, deadline):
        return None
    solution = np.array(solver.getSolution().col_value)
    moves, spaced_columns = solution[:size], spaced[spaced < size]
    moves[spaced_columns] -= places[spaced_columns] * solution[spacers[spaced_columns]]
    return moves
