"""Tightens bounds row by row. Floats find what is worth it; every new bound is then proved."""

from collections import deque
from collections.abc import Callable, Iterable
from math import frexp, inf
from typing import Final

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model, round_to_unit
from referee.provers.linear.proof import Step, approximate, multiplier_text, rounded

Tighten = Callable[[int, int, Step], None]
"""Takes a variable, the sense of its new bound, and that bound."""

# Each new bound cites the whole row, so long rows cost more than they give.
_LONGEST_ROW: Final = 120
_VISITS_PER_ROW: Final = 4
# A continuous column's bound must gain this share of its range.
_WORTHWHILE: Final = 0.2
_NOISE: Final = 1e-9


def round_sides(model: Model) -> Step | None:
    """Round every bound to a value that its variable can take. Gives the absurdity, if any."""
    for variable, terms in enumerate(model.terms):
        unit = model.unit_of(terms)
        for sense in (GREATER, LESS):
            if unit is not None and (step := model.bound(variable, sense)) is not None:
                model.set_bound(variable, sense, round_to_unit(step, unit, sense))
        if (conflict := model.crossing(variable)) is not None:
            return conflict
    return None


class Propagator:
    """Works with the rows that the model has when this is made."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._rows = {
            row: [(j, approximate(value)) for j, value in terms.items()]
            for row, terms in enumerate(model.terms)
            if row >= model.size and len(terms) <= _LONGEST_ROW
        }
        self._multipliers: dict[tuple[int, int], str] = {}

    def run(self, changed: Iterable[int], tighten: Tighten) -> Step | None:
        """Follow up new bounds on the `changed` columns. Gives the absurdity, if any."""
        model = self._model
        visits: dict[int, int] = {}
        queued: set[int] = set()
        queue: deque[int] = deque()

        def wake(column: int) -> None:
            for row in model.entries[column]:
                if row in self._rows and row not in queued and visits.get(row, 0) < _VISITS_PER_ROW:
                    queued.add(row)
                    queue.append(row)

        for column in changed:
            wake(column)
        while queue:
            row = queue.popleft()
            visits[row] = visits.get(row, 0) + 1
            for sense in (GREATER, LESS):
                for column in self._promising(row, sense):
                    found = self._derive(row, sense, column)
                    if found is not None:
                        tighten(column, found.sense, found)
                        if (conflict := model.crossing(column)) is not None:
                            return conflict
                        wake(column)
            queued.discard(row)
        return None

    def _promising(self, row: int, sense: int) -> list[int]:
        """The columns whose bounds this side of the row seems to tighten."""
        model = self._model
        low, high = model.low, model.high
        slack = high[row] if sense == LESS else -low[row]
        if slack == inf:
            return []
        near, far = (low, high) if sense == LESS else (high, low)
        activity = 0.0
        unbounded = []
        for j, value in self._rows[row]:
            term = value * (near[j] if value > 0 else far[j])
            if -inf < term < inf:
                activity += term
            else:
                unbounded.append(j)
        if unbounded:
            return unbounded if len(unbounded) == 1 else []
        slack += sense * activity + _NOISE
        integer = model.integer
        return [
            j
            for j, value in self._rows[row]
            if abs(value) * (high[j] - low[j]) * (1.0 if integer[j] else 1 - _WORTHWHILE) > slack
        ][: 1 if slack < 0 else None]

    def _derive(self, row: int, row_sense: int, column: int) -> Step | None:
        """The bound on `column` from one side of `row`, if it is worth having."""
        model = self._model
        terms = model.terms[row]
        side = model.bound(row, row_sense)
        if side is None:
            return None
        rest = side.rhs
        premises = [side]
        near, far = (model.lower, model.upper) if row_sense == LESS else (model.upper, model.lower)
        for j, value in terms.items():
            if j != column:
                step = near[j] if value > ZERO else far[j]
                if step is None:
                    return None
                premises.append(step)
                if step.rhs:
                    rest -= value * step.rhs
        coefficient = terms[column]
        sense = row_sense if coefficient > ZERO else -row_sense
        bound = self._worthwhile(column, sense, rest / coefficient)
        if bound is None:
            return None
        if (row, column) not in self._multipliers:
            others = [-value / coefficient for j, value in terms.items() if j != column]
            self._multipliers[row, column] = multiplier_text([ONE / coefficient, *others])
        step = Step(
            model.terms[column], sense, bound, "lin", premises, self._multipliers[row, column]
        )
        if model.integer[column]:
            if any(premise.sense for premise in premises):
                step.rule, step.rhs = "rnd", rounded(bound, sense)
            else:
                return round_to_unit(step, ONE)
        return step

    def _worthwhile(self, column: int, sense: int, bound: mpq) -> mpq | None:
        model = self._model
        old = model.bound(column, sense)
        if abs(bound) > 10**12:
            return None
        if model.integer[column]:
            return bound if old is None or sense * (bound - old.rhs) > ZERO else None
        if old is not None:
            span = min(model.high[column] - model.low[column], 1.0 + abs(approximate(old.rhs)))
            if sense * approximate(bound - old.rhs) <= _WORTHWHILE * span:
                return None
        if bound.denominator > 10**6:
            # Loosened a little, so that digits do not pile up from one bound to the next.
            grid = mpq(2) ** (frexp(approximate(bound))[1] - 24)
            return rounded(bound / grid, -sense) * grid
        return bound
