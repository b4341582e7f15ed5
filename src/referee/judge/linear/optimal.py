"""The rules for `optimal`.

It takes a bound, to show that no plan is better, and a point, to show that the value can be had.
"""

from typing import TYPE_CHECKING, NamedTuple, assert_never

from gmpy2 import mpq

from referee.judge.linear.allowances import Gap, objective_size, tolerance_of
from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.window import Place, Window, cost_of
from referee.judge.options import Options
from referee.linear.answer import Answer, Vector
from referee.linear.point import is_feasible, objective_radius, objective_value
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.whole import made_whole, without_whole_radii
from referee.verdict import VERIFIED, Grounds, Reason, Undecided

if TYPE_CHECKING:
    from referee.linear.widening import Widening


class Ruling(NamedTuple):
    """What became of `optimal`, judged at `window` by `proof`.

    `better` is a plan that beats the answer. `widening` is what the deciding point needs.
    """

    grounds: Grounds
    window: Window
    gap: Gap
    proof: Proof
    better: list[mpq] | None = None
    widening: "Widening | None" = None
    is_by_printed_objective: bool = False
    is_about_data: bool = False
    """Whether it is the problem's digits that leave it undecided, and not the answer's."""


def flattered_plan(problem: Problem, point: Vector, tolerance: mpq, gap: Gap) -> Vector | None:
    """The point made whole, if that makes it clearly worse. It must then be optimal too.

    A slack of -1e-8 with a penalty of 1e9 can give a poor plan the optimum's value.
    """
    whole = made_whole(problem, point.values, tolerance)
    if whole == point.values:
        return None
    value, real = objective_value(problem, point.values), objective_value(problem, whole)
    loss = cost_of(problem, real) - cost_of(problem, value)
    allowed = gap.allowance(value) + tolerance * objective_size(problem, whole)
    return Vector(whole, point.radii) if loss > allowed else None


class Optimality:
    """The claim that `point`, which has passed the tolerance, is optimal."""

    def __init__(
        self, problem: Problem, answer: Answer, point: Vector, gap: Gap, options: Options
    ) -> None:
        self._problem = problem
        self._options = options
        self._values = point.values
        self._duals = None if answer.duals is None else answer.duals.values
        tolerance = tolerance_of(options)
        self._whole = made_whole(problem, point.values, tolerance)
        self._gap = gap
        value = objective_value(problem, point.values)
        radius = objective_radius(problem, without_whole_radii(problem, point))
        self._window = Window.around(problem, value, radius if tolerance else ZERO, self._gap)
        self._printed: Window | None = None
        printed = answer.objective
        if (
            printed
            and self._window.radius
            and abs(printed.value - value) <= radius + printed.radius
        ):
            self._printed = Window.around(problem, printed.value, printed.radius, self._gap)

    def rule(self) -> Ruling:
        """Raises `Undecided` if a search shows nothing."""
        exact = self._exact(self._whole)
        is_leak = exact.grounds is Reason.TOLERANCE_LEAK and tolerance_of(self._options)
        return self._unless_by_digits(exact, ZERO)[0] if is_leak else exact

    def _unless_by_digits(self, leak: Ruling, share: mpq) -> tuple[Ruling, list[mpq] | None]:
        """A leak stands only if no reading of the data's last digits attains the value.

        Rounded rows may also give by `share` of their size. Returns any point that attains it too.
        """
        from referee.judge.linear.rounding import loosened

        loose = loosened(self._problem, self._whole, share)
        if loose is None:
            return leak, None
        proof = self._search(loose, self._whole)
        if self._ruled(proof).grounds is Reason.TOLERANCE_LEAK:
            return leak, None
        if proof.facts.point is None or (proof.limit and not self._attains(proof.facts.value)):
            reason, message = proof.unfinished()
            raise Undecided(message, reason)
        unclear = leak._replace(grounds=Reason.PRINTED_PRECISION, is_about_data=True)
        return unclear, proof.facts.point

    def _exact(self, hint: list[mpq] | None) -> Ruling:
        return self._ruled(self._search(self._problem, hint))

    def _search(self, problem: Problem, hint: list[mpq] | None) -> Proof:
        return prove(problem, self._options, self._window.goal, hint, self._duals)

    def _attains(self, value: mpq | None) -> bool:
        return value is not None and cost_of(self._problem, value) <= self._attained_at

    @property
    def _attained_at(self) -> mpq:
        return max(window.attained_at for window in (self._window, self._printed or self._window))

    def _ruled(self, proof: Proof) -> Ruling:
        problem, window = self._problem, self._window
        place = window.place(problem, proof)
        as_printed = window._replace(radius=ZERO).place(problem, proof)
        if (place, as_printed) == (Place.OPEN, Place.WITHIN_GAP) and is_feasible(
            problem, self._values
        ):
            place = as_printed
        if place is Place.OPEN and self._printed is not None:
            place = self._printed.place(problem, proof)
            window = window if place is Place.OPEN else self._printed
        better = None
        grounds: Grounds
        match place:
            case Place.WITHIN_GAP:
                grounds = VERIFIED
            case Place.BEATEN:
                grounds, better = Reason.BETTER_POINT, self._better(proof)
            case Place.UNATTAINABLE:
                grounds = Reason.TOLERANCE_LEAK
            case Place.OPEN:
                is_finished = not proof.limit or proof.status is not None
                by_digits = as_printed is not Place.OPEN and is_finished
                grounds = Reason.PRINTED_PRECISION if by_digits else proof.unfinished()[0]
            case unexpected:
                assert_never(unexpected)
        by_printed = window is not self._window
        return Ruling(grounds, window, self._gap, proof, better, None, by_printed)

    def _better(self, proof: Proof) -> list[mpq]:
        """The proof's point, or one far enough along its ray to leave no doubt."""
        problem, start, ray = self._problem, proof.facts.point, proof.facts.ray
        assert start is not None
        if ray is None:
            return start
        target = self._window.beaten_below - max(ONE, abs(self._window.value))
        point, steps = start, 1
        while cost_of(problem, objective_value(problem, point)) >= target:
            self._options.deadline.check()
            point = [value + steps * rate for value, rate in zip(start, ray, strict=True)]
            steps *= max(2, steps // 16)
        return point
