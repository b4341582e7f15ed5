"""The rules for `optimal`.

It takes a bound, to show that no plan is better, and a point, to show that the value can be had.
Both are about the problem itself or, where its data are rounded, about the problem widened.
"""

from contextlib import suppress
from functools import cached_property
from typing import Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.judge.linear import rounding
from referee.judge.linear.allowances import NOISE, Gap, objective_size, objective_unit, tolerance_of
from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.window import Place, Window, cost_of, value_of
from referee.judge.options import Options
from referee.linear.answer import Answer, Vector
from referee.linear.point import is_feasible, objective_radius, objective_value
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.whole import made_whole, without_whole_radii
from referee.linear.widening import MOST_WIDENING, Amounts, Widening, needed, widened
from referee.verdict import VERIFIED, Grounds, Reason, Undecided

_QUICK: Final = 1000
"""Up to this many rows, an exact solution is quick."""
_NEARBY: Final = 10**4


class Ruling(NamedTuple):
    """What became of `optimal`, judged at `window` by `proof`.

    `better` is a plan that beats the answer. `widening` is what the deciding point needs.
    """

    grounds: Grounds
    window: Window
    gap: Gap
    proof: Proof
    better: list[mpq] | None = None
    widening: Widening | None = None
    is_by_printed_objective: bool = False
    is_about_data: bool = False
    """Whether it is the problem's digits that leave it undecided, and not the answer's."""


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

    @cached_property
    def _may_widen(self) -> bool:
        return rounding.may_widen(self._problem, self._options)

    def rule(self) -> Ruling:
        """Raises `Undecided` if a search shows nothing."""
        fit = self._fit_before_search()
        wide = self._widened(rounding.roomy(self._problem, fit), fit) if fit else None
        if wide is not None and wide.better is None:
            return wide
        exact = self._exact(self._whole if wide is None else wide.better)
        if exact.grounds is Reason.BETTER_POINT and exact.better is not None:
            return self._unless_by_rounding(exact, exact.better)
        if exact.grounds is VERIFIED or (wide is None and not self._is_leak(exact)):
            return exact
        if not fit and self._may_widen:
            fit = self._fit(self._whole)
        return self._by_widening(fit, wide) if fit else self._unless_by_digits(exact)

    def _is_leak(self, ruling: Ruling) -> bool:
        return ruling.grounds is Reason.TOLERANCE_LEAK

    def _exact(self, hint: list[mpq] | None) -> Ruling:
        return self._ruled(self._search(self._problem, hint))

    def _widened(self, amounts: Amounts, fit: Widening) -> Ruling:
        """`fit` is the point that shows that the value can be had."""
        wide = widened(self._problem, amounts)
        proof = prove(wide, self._options, self._window.goal, fit.point, self._duals, fit.point)
        return self._ruled(proof)._replace(widening=fit)

    def _search(self, problem: Problem, hint: list[mpq] | None) -> Proof:
        return prove(problem, self._options, self._window.goal, hint, self._duals)

    def _fit_before_search(self) -> Widening | None:
        """A widened point to start from, where an exact proof would be slow or cannot be found."""
        problem, is_small = self._problem, len(self._problem.rows) <= _QUICK
        if (is_small and problem.is_plain_lp()) or not self._may_widen:
            return None
        own = needed(problem, self._whole, self._options.deadline)
        if own is not None and not own:
            return None
        if own and not self._attains(objective_value(problem, own.point)):
            own = None
        if own and not is_small:
            return own
        if not problem.has_integers() and own is None:
            return None
        with suppress(Undecided):
            rest = rounding.with_integers_of(problem, self._whole)
            brief = rounding.briefly(self._options)
            if self._attains(prove(rest, brief, self._window.goal, self._whole).facts.value):
                return None
        return own or self._fit(self._whole)

    def _attains(self, value: mpq | None) -> bool:
        return value is not None and cost_of(self._problem, value) <= self._attained_at

    @property
    def _attained_at(self) -> mpq:
        return max(window.attained_at for window in (self._window, self._printed or self._window))

    def _fit(self, near: list[mpq]) -> Widening | None:
        problem = self._problem
        own = needed(problem, near, self._options.deadline)
        if own and self._attains(objective_value(problem, near)):
            return own
        level = value_of(problem, self._attained_at - self._window.above / 2)
        return rounding.attaining_point(problem, near, level, self._options)

    def _by_widening(self, fit: Widening, wide: Ruling | None) -> Ruling:
        """The answer needs `fit`. `wide` is the ruling with room to spare, if it has been made."""
        amounts = rounding.roomy(self._problem, fit)
        wide = wide or self._widened(amounts, fit)
        if wide.better is None:
            return wide
        if (rival := self._rival(amounts, wide.better)) is not None:
            return wide._replace(better=rival.point, widening=rival)
        narrow = self._widened(rounding.doubled(fit), fit)
        if narrow.better is None:
            return narrow
        return narrow._replace(grounds=Reason.ROUNDED_DATA, is_about_data=True)

    def _rival(self, amounts: Amounts, better: list[mpq]) -> Widening | None:
        """A better plan of the widened problem, if twice the widening would gain little more."""
        problem, options = self._problem, self._options
        rest = rounding.with_integers_of(problem, better)
        once = prove(widened(rest, amounts), options, None, better).facts
        twice = widened(rest, {i: 2 * amount for i, amount in amounts.items()})
        bound = prove(twice, options, None, better).facts.bound
        if once.point is None or once.value is None or bound is None:
            return None
        margin = (self._window.beaten_below - cost_of(problem, once.value)) / 100
        if abs(bound - once.value) >= margin:
            return None
        level = value_of(problem, cost_of(problem, once.value) + margin)
        rival = needed(problem, once.point, options.deadline)
        if rival is None:
            rival = rounding.attaining_point(problem, once.point, level, options)
        if rival is None:
            return None
        cost = cost_of(problem, objective_value(problem, rival.point))
        return rival if cost < self._window.beaten_below else None

    def _unless_by_digits(self, leak: Ruling) -> Ruling:
        """A leak stands only if no reading of the data's last digits attains the value."""
        problem = self._problem
        if not tolerance_of(self._options):
            return leak
        loose = rounding.loosened(problem, self._whole, MOST_WIDENING if self._may_widen else ZERO)
        if loose is None:
            return leak
        proof = self._search(loose, self._whole)
        if self._is_leak(self._ruled(proof)):
            return leak
        if proof.facts.point is None or (proof.limit and not self._attains(proof.facts.value)):
            reason, message = proof.unfinished()
            raise Undecided(message, reason)
        if self._may_widen and problem.has_integers() and (fit := self._fit(proof.facts.point)):
            return self._by_widening(fit, None)
        return leak._replace(grounds=Reason.PRINTED_PRECISION, is_about_data=True)

    def _unless_by_rounding(self, beaten: Ruling, better: list[mpq]) -> Ruling:
        """A plan so far away that the last digits of the data may be its whole gain is no proof."""
        problem = self._problem
        extent = max([ONE, *map(abs, self._whole)])
        distance = max(map(abs, better), default=ZERO) / extent
        gain = self._window.cost - cost_of(problem, objective_value(problem, better))
        size = max(objective_size(problem, self._whole), objective_unit(problem))
        if distance <= _NEARBY or gain > NOISE * distance * size or not self._may_widen:
            return beaten
        nearby = self._ruled(self._search(rounding.boxed(problem, _NEARBY * extent), self._whole))
        if nearby.better is not None:
            return beaten._replace(better=nearby.better)
        return beaten._replace(grounds=Reason.ROUNDED_DATA, is_about_data=True)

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
