"""Tightens bounds row by row. Floats find what is worth it; every new bound is then proved."""

from collections.abc import Callable, Iterable, Iterator
from math import frexp, inf
from typing import Final

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.conditions import Conditions
from referee.provers.linear.model import Model, round_to_unit
from referee.provers.linear.proof import Step, approximate, combination, multiplier_text, rounded

Tighten = Callable[[int, int, Step], None]
"""Takes a variable, the sense of its new bound, and that bound."""

# Each new bound cites the whole row, so long rows cost more than they give.
_LONGEST_ROW: Final = 120
# A longer row gives a continuous column only a bound that it lacks, or nearly.
_SHORT_ROW: Final = 12
_VISITS_PER_ROW: Final = 4
# A continuous column's bound must gain this share of its range.
_WORTHWHILE: Final = 0.2
# How many continuous bounds a frugal search derives at first, and for each integer one.
_FIRST_CREDIT: Final = 500
_CREDIT_PER_INTEGER: Final = 5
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


def bound_by_single_terms(model: Model) -> None:
    """Some modellers write every bound as a row."""
    for row in model.rows:
        if len(model.terms[row]) == 1:
            ((j, value),) = model.terms[row].items()
            for row_sense in (GREATER, LESS):
                sense = row_sense if value > ZERO else -row_sense
                step = model.bound(row, row_sense)
                if step is not None and model.is_tighter(j, sense, step.rhs / value):
                    model.set_bound(
                        j, sense, step if value == 1 else combination(sense, [(step, 1 / value)])
                    )


class Propagator:
    """Works with the rows that the model has when this is made."""

    def __init__(self, model: Model, is_frugal: bool = False) -> None:
        """A frugal one stops bounding continuous columns if that seldom moves an integer.

        The relaxation implies those bounds anyway.
        """
        self._model = model
        self._credit = _FIRST_CREDIT if is_frugal and not model.statement.conditions else inf
        self._conditions = Conditions(model)
        self._rows = {
            row: [(j, approximate(value)) for j, value in terms.items()]
            for row, terms in enumerate(model.terms)
            if row >= model.size and len(terms) <= _LONGEST_ROW
        }
        self._multipliers: dict[tuple[int, int], str] = {}

    def run(self, changed: Iterable[int], tighten: Tighten) -> Step | None:
        """Follow up new bounds on the `changed` variables. Gives the absurdity, if any."""
        model = self._model
        visits: dict[int, int] = {}
        moved = list(changed)
        queue: dict[int, None] = {}
        while moved or queue:
            if moved:
                variable = moved.pop()
                for row in model.entries[variable] if variable < model.size else (variable,):
                    if row in self._rows and visits.get(row, 0) < _VISITS_PER_ROW:
                        queue[row] = None
                found = self._conditions.implied(variable)
            else:
                row = next(iter(queue))
                del queue[row]
                visits[row] = visits.get(row, 0) + 1
                found = self._implied(row)
            for variable, step in found:
                tighten(variable, step.sense, step)
                if (conflict := model.crossing(variable)) is not None:
                    return conflict
                moved.append(variable)
        return None

    def _implied(self, row: int) -> Iterator[tuple[int, Step]]:
        for sense in (GREATER, LESS):
            for column in self._promising(row, sense):
                if (step := self._derive(row, sense, column)) is not None:
                    self._credit += _CREDIT_PER_INTEGER if self._model.integer[column] else -1
                    yield column, step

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
        is_short = len(self._rows[row]) <= _SHORT_ROW
        share = 0.0 if self._credit <= 0 else 1 - _WORTHWHILE if is_short else 1e-6
        return [
            j
            for j, value in self._rows[row]
            if abs(value) * (high[j] - low[j]) * (1.0 if integer[j] else share) > slack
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
