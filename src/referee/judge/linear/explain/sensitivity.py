"""The range of every limit and every cost at an LP's optimum, as far as time allows."""

from contextlib import suppress
from typing import Final

from referee.judge.linear.explain.ranges import Optimum, Span
from referee.judge.linear.explain.variants import share
from referee.judge.options import Options
from referee.limits import TimeLimit
from referee.linear.problem import ZERO, Problem
from referee.provers.linear.explain.vertex import Vertex

# Each widest range costs two more solves, so only this many rows and columns get them.
_SMALL: Final = 200


class Sensitivity:
    """Ranges by owner; one that time did not reach is missing.

    `rival_prices` holds the rows whose price is proved not unique, and `doubtful` those whose
    price is not proved either way. `may_be_wider` says that a range may go on past its ends.
    """

    def __init__(self, problem: Problem, vertex: Vertex, options: Options) -> None:
        self.optimum = optimum = Optimum(problem, vertex.point, vertex.prices)
        self.columns = range(len(problem.columns))
        self.rows = [
            len(problem.columns) + i
            for i, row in enumerate(problem.rows)
            if (row.lower, row.upper) != (None, None)
        ]
        self.shifts: dict[int, Span] = {}
        self.rival_prices: dict[int, Span] = {}
        with suppress(TimeLimit):
            for row in self.rows:
                options.deadline.check()
                self.shifts[row] = optimum.limit_shifts(row, vertex.plan_rates(row))
            for column in self.columns:
                options.deadline.check()
                self.shifts[column] = optimum.cost_shifts(column, vertex.price_rates(column))
        self.doubtful = [row for row in self.rows if self._is_doubtful(row)]
        # At a tie, another basis has the same prices or the same plan, and may carry them farther.
        binding = sum(map(optimum.binds, range(len(optimum.items))))
        tied = self.rows if len(optimum.prices) < len(self.columns) else []
        tied = [*tied, *self.columns] if binding > len(self.columns) else tied
        self.may_be_wider = bool(tied)
        if len(optimum.items) <= _SMALL:
            options = share(options, 3 / 4)
            self.doubtful = [row for row in self.doubtful if not self._settle(row, options)]
            self.may_be_wider = not all(self._widen(owner, options) for owner in tied)

    @property
    def is_complete(self) -> bool:
        return len(self.shifts) == len(self.rows) + len(self.columns)

    def _is_doubtful(self, row: int) -> bool:
        """A price that holds on both sides of its limit is the slope there, and so is unique."""
        low, high = self.shifts.get(row, Span(ZERO, ZERO))
        return self.optimum.binds(row) and not low < 0 < high

    def _settle(self, row: int, options: Options) -> bool:
        prices = self.optimum.all_prices(row, options)
        if prices is not None and prices.low != prices.high:
            self.rival_prices[row] = prices
        return prices is not None

    def _widen(self, owner: int, options: Options) -> bool:
        optimum = self.optimum
        widest = (
            optimum.widest_cost_shifts if owner in self.columns else optimum.widest_limit_shifts
        )
        if (shifts := widest(owner, options)) is not None:
            self.shifts[owner] = shifts
        return shifts is not None
