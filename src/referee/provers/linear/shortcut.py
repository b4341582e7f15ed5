"""A point and a bound for a large LP, close enough for a goal, without an exact basis.

The answer's own point and duals are tried first. One floating-point solve replaces them if they
are missing, or too far apart.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Final, NamedTuple

import numpy as np
from gmpy2 import mpq

from referee.limits import Deadline, TimeLimit
from referee.linear.flat import Flat
from referee.linear.problem import ZERO, Terms
from referee.provers.linear import highs
from referee.provers.linear.model import Goal
from referee.provers.linear.proof import approximate
from referee.provers.linear.repair import repaired
from referee.provers.linear.system import Floats, System, floats

# A bound this large stands for infinity: the noise in a reduced cost would spoil the sum.
_HUGE: Final = 1e7
_POLISH_ITERATIONS: Final = 2000
_MOST_TILTS: Final = 50
_MARGIN: Final = 2e-9


class Found(NamedTuple):
    """Either may be missing. The duals are by row of the flat problem, for its minimised cost."""

    point: list[mpq] | None = None
    duals: Terms | None = None


class Shortcut:
    def __init__(self, flat: Flat, goal: Goal, deadline: Deadline) -> None:
        self._flat = flat
        self._goal = goal
        self._deadline = deadline
        self._system = System.of_flat(flat)
        self._costs = floats(flat.costs)
        self._found = Found()
        self._best: mpq | None = None
        self._bound = -inf

    def run(self, hint: Sequence[mpq], is_exact: bool, duals: Sequence[mpq] | None) -> Found:
        """`is_exact` says that the hint is known to be feasible."""
        try:
            with np.errstate(all="ignore"):
                self._offer_point(list(hint) if is_exact else self._repaired(hint))
                if duals is not None:
                    self._offer_duals(duals, floats(hint), True)
                for point, prices in () if self._is_done() else self._solutions(floats(hint)):
                    if self._best is None or self._enough() > self._costs @ point:
                        self._offer_point(self._repaired([mpq(x) for x in point.tolist()]))
                    if not self._is_done():
                        self._offer_duals([mpq(y) for y in prices.tolist()], point, False)
                    if self._is_done():
                        break
        except TimeLimit:
            # What has been found so far is the result.
            pass
        return self._found

    def _enough(self) -> float:
        return approximate(self._goal(self._best))

    def _is_done(self) -> bool:
        return self._best is not None and self._bound >= self._enough()

    def _repaired(self, values: Sequence[mpq]) -> list[mpq] | None:
        return repaired(self._system, values, self._deadline)

    def _offer_point(self, point: list[mpq] | None) -> None:
        cost = inf if point is None else float(self._costs @ floats(point))
        if np.isfinite(cost) and (self._best is None or cost < self._best):
            self._found, self._best = self._found._replace(point=point), mpq(cost)

    def _offer_duals(self, duals: Sequence[mpq], point: Floats, is_hasty: bool) -> None:
        """Only the columns that lack a bound constrain the duals."""
        flat, system = self._flat, self._system
        low, high = system.low[: system.size], system.high[: system.size]
        no_lower, no_upper = point - low > _HUGE, high - point > _HUGE
        open_ended = np.flatnonzero(no_lower | no_upper)
        columns = open_ended.tolist()
        lower = [None if side is not None else ZERO for side in flat.row_upper]
        upper = [None if side is not None else ZERO for side in flat.row_lower]
        lower += [flat.costs[j] if no_lower[j] else None for j in columns]
        upper += [flat.costs[j] if no_upper[j] else None for j in columns]
        transposed = System(lower, upper, *system.columns_of(open_ended))
        exact = repaired(transposed, duals, self._deadline, is_hasty)
        if exact is None:
            return
        prices = floats(exact)
        reduced = self._costs - system.combined(prices)
        reduced[((reduced > 0) & no_lower) | ((reduced < 0) & no_upper)] = 0.0
        weights = np.concatenate([reduced, prices])
        bound = float(np.nansum(weights * np.where(weights > 0, system.low, system.high)))
        if bound > self._bound:
            self._bound = bound
            self._found = self._found._replace(duals={i: y for i, y in enumerate(exact) if y})

    def _solutions(self, hint: Floats) -> Iterator[tuple[Floats, Floats]]:
        """HiGHS's point and duals, first for costs that are tilted towards missing bounds.

        Under the true costs, such duals leave each of those columns a margin on the safe side.
        """
        system, size = self._system, self._system.size
        scale = min(float(np.abs(self._costs).max(initial=0.0)), 1.0) or 1.0
        costs = self._costs / scale
        solver = highs.solved_near(system, costs, hint, inf, self._deadline)
        if solver is None:
            return
        highs.tighten_tolerances(solver)
        solver.setOptionValue("simplex_iteration_limit", _POLISH_ITERATIONS)
        way = (hint - system.low[:size] > _HUGE) * 1.0 - (system.high[:size] - hint > _HUGE)
        tilt = _MARGIN * way * (1 + np.abs(costs))
        for tries_left in reversed(range(_MOST_TILTS)):
            solver.changeColsCost(size, np.arange(size, dtype=np.int32), costs + tilt)
            if highs.run(solver, self._deadline) == highs.STATUS.kUnbounded and tries_left:
                # The columns of a ray that costs nothing can have no margin.
                _, exists, ray = solver.getPrimalRay()
                tilt = tilt * (np.abs(ray) < 1e-9) * (exists and tries_left > 1)
                continue
            solution = solver.getSolution()
            point, duals = np.array(solution.col_value), scale * np.array(solution.row_dual)
            if np.isfinite(point).all() and np.isfinite(duals).all():
                yield point, duals
            if not tilt.any():
                return
            tilt = 0 * tilt
