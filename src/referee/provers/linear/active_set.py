"""The exact minimum of a convex quadratic cost, from any feasible point.

Some variables are held where they are, and the cost is minimised over the rest. One that holds the
cost up is then let go, and one that meets its bound is held. Just enough are held for the minimum
over the rest to be unique.
"""

from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.sums import add_multiple, value_at
from referee.provers.linear.lifting import factored
from referee.provers.linear.model import Model
from referee.provers.linear.simplex import Optimal, Position, Unbounded

# After this many steps in a row that gain nothing, the lowest index goes first, against cycling.
_STALLED: Final = 20


class ActiveSet(Position):
    def __init__(self, model: Model, point: list[mpq], deadline: Deadline) -> None:
        super().__init__(model, [*point, *(value_at(model.terms[i], point) for i in model.rows)])
        self._deadline = deadline
        self._hessian = model.hessian()
        everything = range(len(model.terms))
        self._held = {
            v for v in everything if not (self.can_move(v, True) & self.can_move(v, False))
        }

    def solve(self) -> Optimal | Unbounded:
        model, stalls = self._model, 0
        while True:
            self._factor()
            slopes = model.gradient(self.values)
            step, duals = self._move({j: -slope for j, slope in slopes.items()}, {})
            length, blocker = self.first_block(step, True) or (ONE, -1)
            self.advance(min(length, ONE), step)
            if length < ONE:
                self._held.add(blocker)
                continue
            reduced = model.reduced(model.gradient(self.values), duals)
            improving = [v for v, d in reduced.items() if self.can_move(v, d < ZERO)]
            if not improving:
                return Optimal(reduced)
            steepest = max(improving, key=lambda v: abs(reduced[v]))
            freed = min(improving) if stalls > _STALLED else steepest
            way = self._freeing(freed, -ONE if reduced[freed] > ZERO else ONE)
            bend = self._curvature(way)
            block = self.first_block(way, True)
            self._held.remove(freed)
            if bend > ZERO and (block is None or abs(reduced[freed]) / bend < block[0]):
                self.advance(abs(reduced[freed]) / bend, way)
            elif block is None:
                return Unbounded(way)
            else:
                self.advance(block[0], way)
                self._held.add(block[1])
            stalls = stalls + 1 if block is not None and not block[0] else 0

    def _factor(self) -> None:
        """The free columns and the held rows are the unknowns; those that depend on others drop."""
        model = self._model
        columns = set(range(model.size))
        unknowns = self._held ^ columns

        def matrix() -> dict[int, Terms]:
            return {v: {k: a for k, a in self._line(v).items() if k in unknowns} for v in unknowns}

        self._factors = factored(matrix, self._deadline)
        if self._factors.columns != unknowns:
            unknowns = self._factors.columns
            self._held = unknowns ^ columns
            self._factors = factored(matrix, self._deadline)

    def _line(self, variable: int) -> Terms:
        model = self._model
        if variable >= model.size:
            return model.terms[variable]
        return self._hessian.get(variable, {}) | model.entries[variable]

    def _move(self, sides: Terms, moves: Terms) -> tuple[Terms, Terms]:
        """How all variables move, on top of `moves` of held columns, and the held rows' duals."""
        model, unknowns = self._model, self._factors.rows
        solution = self._factors.solve({v: side for v, side in sides.items() if v in unknowns})
        moves = moves | {j: move for j, move in solution.items() if j < model.size}
        for j, move in list(moves.items()):
            add_multiple(moves, move, model.entries[j])
        return moves, {i: -value for i, value in solution.items() if i >= model.size}

    def _freeing(self, variable: int, sign: mpq) -> Terms:
        if variable >= self._model.size:
            return self._move({variable: sign}, {})[0]
        sides = {v: -sign * value for v, value in self._line(variable).items()}
        return self._move(sides, {variable: sign})[0]

    def _curvature(self, way: Terms) -> mpq:
        rows = ((rate, self._hessian.get(i, {})) for i, rate in way.items())
        return sum(
            [rate * a * way[j] for rate, row in rows for j, a in row.items() if j in way], ZERO
        )
