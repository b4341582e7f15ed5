"""The rules for `optimal` where the data are rounded, so that rows may be widened."""

from contextlib import suppress
from math import inf
from typing import Final

from gmpy2 import mpq

from referee.judge.linear import rounding
from referee.judge.linear.allowances import objective_size, objective_unit
from referee.judge.linear.evidence import prove
from referee.judge.linear.optimal import Optimality, Ruling
from referee.judge.linear.window import cost_of, value_of
from referee.linear.point import NOISE, objective_value
from referee.linear.problem import ONE, ZERO
from referee.linear.widening import MOST_WIDENING, Amounts, Widening, widened
from referee.verdict import VERIFIED, Reason, Undecided

_QUICK: Final = 1000
"""Up to this many rows, an exact solution is quick."""
_NEARBY: Final = 10**4
"""A plan is near the answer if its values are at most this many times as large."""


class RoundedOptimality(Optimality):
    """A "fit" is a point that attains the answer's value, with the widening that it needs."""

    def rule(self) -> Ruling:
        fit = self._fit_before_search()
        wide = self._widened(rounding.roomy(self._problem, fit), fit) if fit else None
        if wide is not None and wide.better is None:
            return wide
        exact = self._exact(self._whole if wide is None else wide.better)
        if exact.better is not None:
            return self._unless_by_rounding(exact, exact.better)
        is_leak = exact.grounds is Reason.TOLERANCE_LEAK
        if exact.grounds is VERIFIED or (wide is None and not is_leak):
            return exact
        if not (fit := fit or self._fit(self._whole)):
            exact, point = self._unless_by_digits(exact, MOST_WIDENING)
            # Other integers than the answer's may attain its value.
            fit = self._fit(point) if point is not None and self._problem.has_integers() else None
        return self._by_widening(fit, wide) if fit else exact

    def _fit_before_search(self) -> Widening | None:
        """A fit to start from, where an exact proof would be slow or cannot be found."""
        problem, is_small = self._problem, len(self._problem.rows) <= _QUICK
        if is_small and problem.is_plain_lp():
            return None
        own = rounding.fit_of(problem, self._whole, self._options)
        if own is not None and not own:
            return None
        if own and not self._attains(objective_value(problem, own.point)):
            own = None
        if (own and not is_small) or (own is None and not problem.has_integers()):
            return own
        with suppress(Undecided):
            rest = rounding.with_integers_of(problem, self._whole)
            brief = rounding.briefly(self._options)
            if self._attains(prove(rest, brief, self._window.goal, self._whole).facts.value):
                return None
        return own or self._fit(self._whole)

    def _widened(self, amounts: Amounts, fit: Widening) -> Ruling:
        """`fit` is the point that shows that the value can be had."""
        wide = widened(self._problem, amounts)
        proof = prove(wide, self._options, self._window.goal, fit.point, self._duals, fit.point)
        return self._ruled(proof)._replace(widening=fit)

    def _fit(self, near: list[mpq]) -> Widening | None:
        problem = self._problem
        own = rounding.fit_of(problem, near, self._options)
        if own and self._attains(objective_value(problem, own.point)):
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
        gain = self._window.beaten_below - cost_of(problem, objective_value(problem, better))

        def goal(best: mpq | None) -> mpq | float:
            return inf if best is None else best - gain / 1000

        once = prove(widened(rest, amounts), options, goal, better).facts
        twice = widened(rest, {i: 2 * amount for i, amount in amounts.items()})
        bound = prove(twice, options, goal, once.point).facts.bound
        if once.point is None or once.value is None or bound is None:
            return None
        margin = (self._window.beaten_below - cost_of(problem, once.value)) / 100
        if abs(bound - once.value) >= margin:
            return None
        level = value_of(problem, cost_of(problem, once.value) + margin)
        rival = rounding.fit_of(problem, once.point, options)
        if rival is None:
            rival = rounding.attaining_point(problem, once.point, level, options)
        if rival is None:
            return None
        cost = cost_of(problem, objective_value(problem, rival.point))
        return rival if cost < self._window.beaten_below else None

    def _unless_by_rounding(self, beaten: Ruling, better: list[mpq]) -> Ruling:
        """A plan so far away that the last digits of the data may be its whole gain is no proof."""
        problem = self._problem
        extent = max([ONE, *map(abs, self._whole)])
        distance = max(map(abs, better), default=ZERO) / extent
        gain = self._window.cost - cost_of(problem, objective_value(problem, better))
        size = max(objective_size(problem, self._whole), objective_unit(problem))
        if distance <= _NEARBY or gain > NOISE * distance * size:
            return beaten
        nearby = self._ruled(self._search(rounding.boxed(problem, _NEARBY * extent), self._whole))
        if nearby.better is not None:
            return beaten._replace(better=nearby.better)
        return beaten._replace(grounds=Reason.ROUNDED_DATA, is_about_data=True)
