"""The relaxation of a problem with a convex quadratic cost."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.provers.linear.active_set import ActiveSet
from referee.provers.linear.model import Level, Model
from referee.provers.linear.proof import Step, approximate
from referee.provers.linear.relaxation import Outcome, Relaxation
from referee.provers.linear.simplex import Infeasible

if TYPE_CHECKING:
    from referee.provers.linear.guide import Guess, Guide

# Up to this many variables, exact steps cost less than calling HiGHS.
TINY: Final = 16
_MOST_ROUNDS: Final = 60


class QuadraticRelaxation(Relaxation):
    def __init__(
        self,
        model: Model,
        deadline: Deadline,
        anchor: Sequence[mpq] | None,
        cutoff: Level,
        offer: Callable[[Sequence[mpq]], Level],
    ) -> None:
        """`anchor` is a good point. `offer` takes a nearly feasible one, and gives the cutoff."""
        self._anchor = anchor
        self._first_cutoff = cutoff
        self._offer = offer
        super().__init__(model, deadline)

    def _new_guide(self) -> "Guide | None":
        if len(self._model.terms) <= TINY:
            return None
        from referee.provers.linear.guide import Guide

        guide = Guide(self._model, self._deadline)
        if not guide.is_usable:
            return None
        guide.add_curves(self._anchor, approximate(self._first_cutoff))
        return guide

    def solve(self, cutoff: Level, with_bound: bool) -> Outcome:
        guide, start = self.guide, None
        if guide is not None:
            guess = self._refined(guide, cutoff)
            outcome = self._guessed(guide, guess, cutoff, with_bound)
            if outcome is None and guess is guess.OPTIMAL:
                near = [mpq(value) for value in guide.values()[: self._model.size]]
                if (lower := self._offer(near)) < cutoff:
                    outcome = self._guessed(guide, guess, lower, with_bound)
                    if lower == -inf:
                        outcome = next(self._bounds(guide, ()), None)
                start = self._feasible_near(near) if outcome is None else None
            if outcome is not None:
                return outcome
        if start is None:
            simplex, solved = Relaxation(self._model, self._deadline).solve_exactly()
            if isinstance(solved, Infeasible):
                return self._exact([], solved, cutoff, with_bound)
            start = simplex.values[: self._model.size]
        position = ActiveSet(self._model, start, self._deadline)
        return self._exact(position.values, position.solve(), cutoff, with_bound)

    def _refined(self, guide: "Guide", cutoff: Level) -> "Guess":
        """Add tangents until it is clear whether the node can be closed."""
        wanted = approximate(cutoff)
        for _ in range(_MOST_ROUNDS):
            guess = guide.solve()
            if guess is not guess.OPTIMAL or guide.estimate() > wanted + guide.noise():
                return guess
            error = guide.curve_error()
            room = min(wanted - guide.estimate() - error, abs(guide.estimate()) / 30)
            if error < guide.noise() or (error < room / 3 and self._seems_broken(guide)):
                return guess
            guide.refine_curves()
        return guide.solve()

    def _bounds(self, guide: "Guide", errors: Sequence[float]) -> Iterator[Step]:
        model = self._model
        if model.switches and (point := guide.touching_point()) is not None:
            from referee.provers.linear.perspective import perspective_bound

            duals, touches = guide.duals(0.0), guide.touches()
            if bound := perspective_bound(
                model, model.switches, touches, duals, point, self._deadline
            ):
                yield bound
        yield from super()._bounds(guide, errors)

    def _feasible_near(self, point: list[mpq]) -> list[mpq] | None:
        from referee.provers.linear.pricing import system_of
        from referee.provers.linear.repair import repaired

        return repaired(system_of(self._model), point, self._deadline)
