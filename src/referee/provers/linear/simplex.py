"""The simplex method in exact arithmetic, with bounds, from any basis."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.sums import add_multiple
from referee.provers.linear.basis import Basis
from referee.provers.linear.model import Model

# After this many pivots in a row that gain nothing, Bland's rule takes over: it cannot cycle.
_STALLED: Final = 40


class Optimal(NamedTuple):
    reduced: Terms
    """The cost as a sum of nonbasic variables: reduced costs of columns, and duals of rows."""


class Infeasible(NamedTuple):
    farkas: Terms
    """A sum of variables that is zero, though their bounds make it positive."""


class Unbounded(NamedTuple):
    ray: Terms


Solved = Optimal | Infeasible | Unbounded


class Start(NamedTuple):
    """A suggested basis. `suspect` is a basic variable that may show infeasibility at once."""

    basic: Iterable[int]
    at_upper: Iterable[int] = ()
    suspect: int | None = None


class Position:
    """Values of all the model's variables, and how far their bounds let them move."""

    def __init__(self, model: Model, values: list[mpq]) -> None:
        self._model = model
        self.values = values

    def advance(self, length: mpq, direction: Terms) -> None:
        values = self.values
        if length:
            for variable, rate in direction.items():
                values[variable] += length * rate

    def can_move(self, variable: int, upwards: bool) -> bool:
        step = self._model.upper[variable] if upwards else self._model.lower[variable]
        return step is None or step.rhs != self.values[variable]

    def first_block(self, direction: Terms, forwards: bool) -> tuple[mpq, int] | None:
        model = self._model
        blocks = []
        for variable, rate in direction.items():
            step = model.upper[variable] if (rate > ZERO) == forwards else model.lower[variable]
            if step is not None:
                blocks.append((abs((step.rhs - self.values[variable]) / rate), variable))
        return min(blocks, default=None)


class Simplex(Position):
    """Solves the model under its present bounds, which must not cross, from the last basis.

    `values` has a value for every variable, and is feasible unless the outcome is `Infeasible`.
    """

    def __init__(self, model: Model, deadline: Deadline, start: Start | None = None) -> None:
        super().__init__(model, [ZERO] * len(model.terms))
        self._deadline = deadline
        start = start or Start(model.rows)
        self.basis = Basis(model, start.basic, deadline)
        self._at_upper = set(start.at_upper)
        self._suspect = start.suspect
        self._reduced: Terms | None = None

    def add_row(self, variable: int) -> None:
        terms = self._model.terms[variable]
        self.values.append(sum((a * self.values[j] for j, a in terms.items()), ZERO))
        self.basis.add_row(variable)

    def solve(self) -> Solved:
        """Phase one is the dual method, with each cost that stands in its way turned round."""
        reduced = self._reduced
        if reduced is None:
            reduced = self.basis.express(self._model.cost)
        self._reduced = None
        self._place_nonbasic(reduced)
        turned = {v: -d for v, d in reduced.items() if self.can_move(v, d < ZERO)}
        if turned and self._violated(False) is not None:
            if (infeasible := self._dual(reduced | turned)) is not None:
                return infeasible
            reduced = self.basis.express(self._model.cost)
        self._reduced = reduced
        if turned:
            return self._primal(reduced) or Optimal(reduced)
        return self._dual(reduced) or Optimal(reduced)

    def _place_nonbasic(self, reduced: Terms) -> None:
        """Put each at a bound, and at the one that its cost prefers unless the start has a say."""
        model, basic, values = self._model, self.basis.basic, self.values
        shifts = {}
        for variable, value in enumerate(values):
            if variable in basic:
                continue
            lower, upper = model.lower[variable], model.upper[variable]
            if lower is None or upper is None:
                step = lower or upper
            elif variable in reduced and self._suspect is None:
                step = lower if reduced[variable] > ZERO else upper
            elif variable in self._at_upper or value == upper.rhs:
                step = upper
            else:
                step = lower
            if shift := (ZERO if step is None else step.rhs) - value:
                shifts[variable] = shift
        self._at_upper.clear()
        if shifts:
            for variable, move in self.basis.move(shifts).items():
                values[variable] += move

    def _violated(self, lowest_index: bool) -> tuple[int, mpq] | None:
        """A basic variable outside its bounds, and the move that takes it back."""
        lowers, uppers, values = self._model.lower, self._model.upper, self.values
        misses = {}
        for variable in self.basis.basic:
            lower, upper, value = lowers[variable], uppers[variable], values[variable]
            if lower is not None and value < lower.rhs:
                misses[variable] = lower.rhs - value
            elif upper is not None and value > upper.rhs:
                misses[variable] = upper.rhs - value
        if not misses:
            return None
        if self._suspect is not None and self._suspect in misses:
            return self._suspect, misses[self._suspect]
        chosen = min(misses) if lowest_index else max(misses, key=lambda v: abs(misses[v]))
        return chosen, misses[chosen]

    def _dual(self, reduced: Terms) -> Infeasible | None:
        stalls = 0
        while (violated := self._violated(stalls > _STALLED)) is not None:
            self._deadline.check()
            self._suspect = None
            leaving, miss = violated
            row = self.basis.express({leaving: ONE})
            rising = miss > ZERO
            ratios = [
                (abs(reduced[v] / rate) if v in reduced else ZERO, v)
                for v, rate in row.items()
                if self.can_move(v, (rate > ZERO) == rising)
            ]
            if not ratios:
                sign = ONE if rising else -ONE
                return Infeasible({leaving: sign} | {v: -sign * rate for v, rate in row.items()})
            ratio, entering = min(ratios)
            if stalls <= _STALLED:
                entering = max((v for r, v in ratios if r == ratio), key=lambda v: abs(row[v]))
            stalls = 0 if ratio else stalls + 1
            direction = self.basis.move({entering: ONE})
            self.advance(miss / row[entering], direction)
            self._pivot(entering, leaving, direction, row, reduced)
        return None

    def _primal(self, reduced: Terms) -> Unbounded | None:
        stalls = 0
        while improving := [v for v, d in reduced.items() if self.can_move(v, d < ZERO)]:
            self._deadline.check()
            if stalls > _STALLED:
                entering = min(improving)
            else:
                entering = max(improving, key=lambda v: abs(reduced[v]))
            sign = ONE if reduced[entering] < ZERO else -ONE
            direction = self.basis.move({entering: ONE})
            blocked = self.first_block(direction, sign > ZERO)
            if blocked is None:
                return Unbounded({v: sign * rate for v, rate in direction.items()})
            length, leaving = blocked
            stalls = 0 if length else stalls + 1
            self.advance(sign * length, direction)
            if leaving != entering:
                row = self.basis.express({leaving: ONE})
                self._pivot(entering, leaving, direction, row, reduced)
        return None

    def _pivot(
        self, entering: int, leaving: int, direction: Terms, row: Terms, reduced: Terms
    ) -> None:
        if entering in reduced:
            factor = reduced[entering] / row[entering]
            add_multiple(reduced, -factor, row)
            reduced[leaving] = factor
        self.basis.exchange(entering, leaving, direction)
