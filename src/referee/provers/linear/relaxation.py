"""The linear relaxation under the model's present bounds: guessed where it can be, else exact."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import Terms
from referee.linear.vipr.rules import GREATER
from referee.linear.vipr.sums import add_multiple, value_at
from referee.provers.linear.model import Level, Model
from referee.provers.linear.proof import Step, approximate, rounded
from referee.provers.linear.simplex import Infeasible, Optimal, Simplex, Solved, Unbounded

if TYPE_CHECKING:
    from referee.provers.linear.guide import Guess, Guide

# Up to this many rows times columns, exact pivots cost less than calling HiGHS.
_TINY: Final = 400
_INTEGRALITY: Final = 1e-6


class Fractional(NamedTuple):
    """A relaxed optimum that must be branched on. `columns` are those that are not integers."""

    estimate: float
    columns: dict[int, mpq | float]
    bound: Step | None


class Integral(NamedTuple):
    point: list[mpq]
    bound: Step


Outcome = Step | Fractional | Integral | Unbounded
"""A step is an absurdity, or a bound that reaches the cutoff."""


class Relaxation:
    def __init__(self, model: Model, deadline: Deadline) -> None:
        self._model = model
        self._deadline = deadline
        self._integers = sorted(model.statement.integers)
        self._simplex: Simplex | None = None
        self.guide: Guide | None = None
        if model.size * (len(model.terms) - model.size) > _TINY:
            from referee.provers.linear import guide

            self.guide = guide.Guide(model, deadline)

    def add_row(self, terms: Terms) -> int:
        variable = self._model.add_row(terms)
        if self.guide is not None:
            self.guide.add_rows(variable)
        elif self._simplex is not None:
            self._simplex.add_row(variable)
        return variable

    def solve_once(self) -> tuple[Simplex, Solved]:
        """For an LP: nothing may be asked afterwards."""
        return self._pivot(None if self.guide is None else self.guide.solve_once())

    def solve_exactly(self) -> tuple[Simplex, Solved]:
        return self._pivot(None if self.guide is None else self.guide.solve())

    def _pivot(self, guess: "Guess | None") -> tuple[Simplex, Solved]:
        if self.guide is not None and guess is not None:
            self._simplex = Simplex(self._model, self._deadline, self.guide.start(guess))
        elif self._simplex is None:
            self._simplex = Simplex(self._model, self._deadline)
        return self._simplex, self._simplex.solve()

    def solve(self, cutoff: Level, with_bound: bool) -> Outcome:
        """`with_bound` asks for a proven bound even where it falls short of the cutoff."""
        if self.guide is None:
            return self._exact(None, cutoff, with_bound)
        guess = self.guide.solve()
        outcome = self._guessed(self.guide, guess, cutoff, with_bound)
        return self._exact(guess, cutoff, with_bound) if outcome is None else outcome

    def _exact(self, guess: "Guess | None", cutoff: Level, with_bound: bool) -> Outcome:
        model = self._model
        simplex, outcome = self._pivot(guess)
        match outcome:
            case Unbounded():
                return outcome
            case Infeasible():
                return proven(model.farkas(outcome.farkas))
            case Optimal():
                values = simplex.values
                level = value_at(model.cost, values)
                columns = {j: values[j] for j in self._integers if not values[j].is_integer()}
                is_pruned = level >= cutoff or level > self.threshold(cutoff)
                if columns and not is_pruned and not with_bound:
                    return Fractional(approximate(level), columns, None)
                bound = proven(model.cost_bound(outcome.reduced))
                if not columns:
                    return Integral(values[: model.size], bound)
                if is_pruned:
                    return self._reaching(bound, cutoff)
                return Fractional(approximate(level), columns, bound)
            case unexpected:
                assert_never(unexpected)

    def threshold(self, cutoff: Level) -> Level:
        """Any bound above this one can be rounded up to the cutoff."""
        unit = self._model.unit
        if unit is None or isinstance(cutoff, float):
            return cutoff
        return (rounded(cutoff / unit, GREATER) - 1) * unit

    def _reaching(self, bound: Step, cutoff: Level) -> Step:
        return bound if self._model.level(bound) >= cutoff else self._model.round_up(bound)

    def _guessed(
        self, guide: "Guide", guess: "Guess", cutoff: Level, with_bound: bool
    ) -> Step | Fractional | None:
        """None where only exact pivots can tell."""
        if guess is guess.INFEASIBLE:
            return self._farkas(guide)
        if guess is guess.UNKNOWN:
            return None
        estimate = guide.estimate()
        noise = 1e-9 * max(1.0, abs(estimate))
        excess = estimate - approximate(self.threshold(cutoff))
        if excess > noise:
            for error in (excess, 1e-6 * noise):
                if (bound := self._bound(guide, error)) is not None:
                    bound = self._reaching(bound, cutoff)
                    if self._model.level(bound) >= cutoff:
                        return bound
            return None
        if excess > -noise and self._model.unit is None:
            return None
        columns = self._fractional(guide.columns())
        if not columns:
            return None
        return Fractional(estimate, columns, self._bound(guide, noise) if with_bound else None)

    def _fractional(self, values: Sequence[float]) -> dict[int, mpq | float]:
        low, high = self._model.low, self._model.high
        return {
            j: values[j]
            for j in self._integers
            if _INTEGRALITY < values[j] % 1 < 1 - _INTEGRALITY and low[j] < values[j] < high[j]
        }

    def _bound(self, guide: "Guide", error: float) -> Step | None:
        return self._model.cost_bound(self._reduced(self._model.cost, guide.duals(error)))

    def _farkas(self, guide: "Guide") -> Step | None:
        for error in (1e-3, 1e-15):
            if step := self._model.farkas(self._reduced({}, guide.farkas_duals(error))):
                return step
        return None

    def _reduced(self, cost: Terms, duals: Terms) -> Terms:
        """Whatever the duals are, this sum of variables equals `cost`."""
        reduced = cost | duals
        for row, dual in duals.items():
            add_multiple(reduced, -dual, self._model.terms[row])
        return reduced


def proven(step: Step | None) -> Step:
    if step is None:
        raise AssertionError("the exact simplex ended on a basis that proves nothing")
    return step
