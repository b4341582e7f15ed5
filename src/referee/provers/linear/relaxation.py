"""The relaxation under the model's present bounds: guessed where it can be, else exact."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import Terms
from referee.linear.vipr.rules import GREATER
from referee.provers.linear.conditions import Choice, Conditions
from referee.provers.linear.model import Level, Model
from referee.provers.linear.proof import Step, approximate, rounded
from referee.provers.linear.simplex import Infeasible, Optimal, Simplex, Solved, Unbounded

if TYPE_CHECKING:
    from referee.provers.linear.guide import Guess, Guide

# Up to this many rows times columns, exact pivots cost less than calling HiGHS.
_TINY: Final = 400
_INTEGRALITY: Final = 1e-6
_CLEAR_FRACTION: Final = 1e-3


class Fractional(NamedTuple):
    """A relaxed optimum that must be branched on.

    `columns` are those that are not integers. Without any, `choice` is a broken condition.
    """

    estimate: float
    columns: dict[int, mpq | float]
    choice: Choice | None = None
    bound: Step | None = None


class Integral(NamedTuple):
    point: list[mpq]
    bound: Step


class Endless(NamedTuple):
    """The cost falls for ever along `ray`, from `values`."""

    values: list[mpq]
    ray: Terms


Outcome = Step | Fractional | Integral | Endless
"""A step is an absurdity, or a bound that reaches the cutoff."""


class Relaxation:
    def __init__(self, model: Model, deadline: Deadline) -> None:
        self._model = model
        self._deadline = deadline
        self.conditions = Conditions(model)
        self._simplex: Simplex | None = None
        self.counts: list[int] = []
        """Rows of integer columns that may be branched on like a column."""
        self.guide = self._new_guide()

    def _new_guide(self) -> "Guide | None":
        if not needs_guide(self._model):
            return None
        from referee.provers.linear.guide import Guide

        return Guide(self._model, self._deadline)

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
        guess = None
        if self.guide is not None:
            guess = self.guide.solve()
            if (outcome := self._guessed(self.guide, guess, cutoff, with_bound)) is not None:
                return outcome
        simplex, solved = self._pivot(guess)
        return self._exact(simplex.values, solved, cutoff, with_bound)

    def _exact(self, values: list[mpq], solved: Solved, cutoff: Level, with_bound: bool) -> Outcome:
        model = self._model
        match solved:
            case Unbounded():
                return Endless(list(values), solved.ray)
            case Infeasible():
                return proven(model.farkas(solved.farkas))
            case Optimal():
                point = values[: model.size]
                level = model.value(point)
                broken = self.broken(values, approximate(level))
                is_pruned = level >= cutoff or level > self.threshold(cutoff)
                if broken is not None and not is_pruned and not with_bound:
                    return broken
                bound = proven(model.cost_bound(solved.reduced, point))
                if broken is None:
                    return Integral(point, bound)
                return self._reaching(bound, cutoff) if is_pruned else broken._replace(bound=bound)
            case unexpected:
                assert_never(unexpected)

    def broken(self, values: list[mpq], estimate: float) -> Fractional | None:
        """What exact values break, if anything."""
        columns = {j: values[j] for j in self._model.integers if not values[j].is_integer()}
        choice = None if columns else self.conditions.most_broken(values, 0)
        return Fractional(estimate, columns, choice) if columns or choice else None

    def _seems_broken(self, guide: "Guide") -> Fractional | None:
        columns = guide.fractional(_INTEGRALITY)
        choice = None
        if columns and self.counts:
            sums = {row: guide.row_value(row) for row in self.counts}
            columns |= {row: x for row, x in sums.items() if abs(x - round(x)) > _CLEAR_FRACTION}
        if not columns and self._model.statement.conditions:
            choice = self.conditions.most_broken(guide.values(), _INTEGRALITY)
        return Fractional(guide.estimate(), dict(columns), choice) if columns or choice else None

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
        """None where only exact arithmetic can tell."""
        if guess is guess.INFEASIBLE:
            return self._farkas(guide)
        if guess is guess.UNKNOWN:
            return None
        noise = guide.noise()
        excess = guide.estimate() - approximate(self.threshold(cutoff))
        if excess > noise:
            for bound in self._bounds(guide, (excess, 1e-6 * noise)):
                if self._model.level(bound := self._reaching(bound, cutoff)) >= cutoff:
                    return bound
            return None
        if excess > -noise and self._model.unit is None:
            return None
        broken = self._seems_broken(guide)
        if broken is None or not with_bound:
            return broken
        return broken._replace(bound=next(self._bounds(guide, (100 * noise,)), None))

    def _bounds(self, guide: "Guide", errors: Sequence[float]) -> Iterator[Step]:
        """Ever dearer ones from the guide's duals, which are cut short by each error in turn."""
        from referee.provers.linear.pricing import repaired_bound

        model, point = self._model, guide.touching_point()
        for error in errors:
            if (bound := model.priced(guide.duals(error), point)) is None:
                break
            yield bound
        if bound := repaired_bound(model, guide.duals(0.0), point, self._deadline):
            yield bound

    def _farkas(self, guide: "Guide") -> Step | None:
        from referee.provers.linear.pricing import repaired_absurdity

        for error in (1e-3, 0.0):
            if step := self._model.farkas(
                self._model.reduced({}, duals := guide.farkas_duals(error))
            ):
                return step
        return repaired_absurdity(self._model, duals, self._deadline) if duals else None


def needs_guide(model: Model) -> bool:
    return model.size * len(model.rows) > _TINY


def proven(step: Step | None) -> Step:
    if step is None:
        raise AssertionError("an exact solution proves nothing")
    return step
