"""A simplex basis: how the basic variables follow the others."""

from collections.abc import Iterable
from typing import Final

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.sums import add_multiple, without_long_denominators
from referee.provers.linear.lifting import factored
from referee.provers.linear.model import Model

_EXCHANGES_BEFORE_FACTORING: Final = 16


class Basis:
    """Only the basic columns and the nonbasic rows are factored; the other rows just add up.

    Any set of variables will do as a start: it is trimmed and filled up to a regular basis.
    """

    def __init__(self, model: Model, basic: Iterable[int], deadline: Deadline) -> None:
        self._model = model
        self._deadline = deadline
        self.basic = set(basic)
        self._factor()

    def _factor(self) -> None:
        self._factors = factored(self._kernel, self._deadline)
        self._tight, self._columns = self._factors.rows, self._factors.columns
        self._exchanges: list[tuple[int, Terms]] = []
        self.basic = self._columns.union(self._model.rows) - self._tight

    def _kernel(self) -> dict[int, Terms]:
        model, basic = self._model, self.basic
        return {
            i: {j: value for j, value in model.terms[i].items() if j in basic}
            for i in model.rows
            if i not in basic
        }

    def add_row(self, variable: int) -> None:
        self.basic.add(variable)
        self._factor()

    def exchange(self, entering: int, leaving: int, direction: Terms) -> None:
        """`direction` is `move({entering: 1})`."""
        self.basic.remove(leaving)
        self.basic.add(entering)
        if len(self._exchanges) == _EXCHANGES_BEFORE_FACTORING:
            self._factor()
        else:
            self._exchanges.append((leaving, direction))

    def move(self, shifts: Terms) -> Terms:
        """How every variable moves when the nonbasic ones move by `shifts`."""
        size, entries, tight = self._model.size, self._model.entries, self._tight
        moves = {j: shift for j, shift in shifts.items() if j < size and j not in self._columns}
        sides = {i: shift for i, shift in shifts.items() if i in tight}
        loose: Terms = {}
        for j, shift in moves.items():
            add_multiple(loose, shift, entries[j])
        for i in tight.intersection(loose):
            sides[i] = sides.get(i, ZERO) - loose.pop(i)
        solution = self._factors.solve({i: side for i, side in sides.items() if side})
        _add_combination(loose, solution, entries, tight)
        moves |= solution
        moves |= loose
        moves |= {i: shift for i, shift in shifts.items() if i in tight}
        for leaving, direction in self._exchanges:
            if miss := shifts.get(leaving, ZERO) - moves.get(leaving, ZERO):
                add_multiple(moves, miss / direction[leaving], direction)
        return moves

    def express(self, weights: Terms) -> Terms:
        """The sum of nonbasic variables that equals a sum of any variables."""
        terms, columns = self._model.terms, self._columns
        weights = dict(weights)
        result: Terms = {}
        for leaving, direction in reversed(self._exchanges):
            if slope := sum([w * direction[v] for v, w in weights.items() if v in direction]):
                share = {leaving: slope / direction[leaving]}
                add_multiple(weights, -ONE, share)
                add_multiple(result, ONE, share)
        size = self._model.size
        for i in [v for v in weights if v >= size and v not in self._tight]:
            add_multiple(weights, weights.pop(i), terms[i])
        sides = {j: weights.pop(j) for j in columns.intersection(weights)}
        duals = self._factors.solve_transposed(sides)
        _add_combination(weights, {i: -dual for i, dual in duals.items()}, terms, columns)
        add_multiple(weights, ONE, duals)
        add_multiple(weights, ONE, result)
        return weights


def _add_combination(total: Terms, weights: Terms, lines: list[Terms], skipped: set[int]) -> None:
    """`total += sum(weights[k] * lines[k])`, without the entries that are `skipped`."""
    multipliers, scale = without_long_denominators(list(weights.values()))
    part = total if scale is ONE else {}
    for k, multiplier in zip(weights, multipliers, strict=True):
        add_multiple(part, multiplier, {v: a for v, a in lines[k].items() if v not in skipped})
    if part is not total:
        add_multiple(total, ONE, {v: value / scale for v, value in part.items()})
