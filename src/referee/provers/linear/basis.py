"""A simplex basis: how the basic variables follow the others."""

from collections.abc import Iterable
from typing import Final

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.provers.linear.lu import Factors, subtract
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
        model, basic = self._model, self.basic
        rows = range(model.size, len(model.terms))
        kernel = {
            i: {j: value for j, value in model.terms[i].items() if j in basic}
            for i in rows
            if i not in basic
        }
        self._factors = Factors(kernel, self._deadline)
        self._tight = {pivot.row for pivot in self._factors.pivots}
        self._columns = {pivot.column for pivot in self._factors.pivots}
        self._exchanges: list[tuple[int, Terms]] = []
        self.basic = self._columns | {i for i in rows if i not in self._tight}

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
            subtract(loose, -shift, entries[j])
        for i in tight.intersection(loose):
            sides[i] = sides.get(i, ZERO) - loose.pop(i)
        for j, shift in self._factors.solve({i: v for i, v in sides.items() if v}).items():
            moves[j] = shift
            subtract(loose, -shift, {i: a for i, a in entries[j].items() if i not in tight})
        moves.update(loose)
        moves.update({i: shift for i, shift in shifts.items() if i in tight})
        for leaving, direction in self._exchanges:
            if miss := moves.get(leaving, ZERO) - shifts.get(leaving, ZERO):
                subtract(moves, miss / direction[leaving], direction)
        return moves

    def express(self, weights: Terms) -> Terms:
        """The sum of nonbasic variables that equals a sum of any variables."""
        terms, columns = self._model.terms, self._columns
        weights = dict(weights)
        result: Terms = {}
        for leaving, direction in reversed(self._exchanges):
            if slope := sum([w * direction[v] for v, w in weights.items() if v in direction]):
                share = {leaving: slope / direction[leaving]}
                subtract(weights, ONE, share)
                subtract(result, -ONE, share)
        size = self._model.size
        for i in [v for v in weights if v >= size and v not in self._tight]:
            subtract(weights, -weights.pop(i), terms[i])
        sides = {j: weights.pop(j) for j in columns.intersection(weights)}
        for i, dual in self._factors.solve_transposed(sides).items():
            subtract(weights, dual, {j: a for j, a in terms[i].items() if j not in columns})
            weights[i] = weights.get(i, ZERO) + dual
        subtract(weights, -ONE, result)
        return {v: weight for v, weight in weights.items() if weight}
