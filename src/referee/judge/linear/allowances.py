"""How far an answer may be from exact: the tolerance and the gap, as the options set them."""

from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.options import Options
from referee.linear.answer import Answer
from referee.linear.digits import is_rounded
from referee.linear.numbers import to_exact
from referee.linear.point import DEFAULT_TOLERANCE, NOISE, objective_sums
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.whole import constant_part

LP_GAP: Final = mpq(1, 10**5)
MILP_GAP: Final = mpq(1, 10**4)
_FLOOR: Final = mpq(1, 10**6)
_WHOLE_WEIGHT: Final = mpq(1, 10**6)


def tolerance_of(options: Options) -> mpq:
    return DEFAULT_TOLERANCE if options.tolerance is None else to_exact(options.tolerance)


def may_widen(problem: Problem, options: Options) -> bool:
    return bool(tolerance_of(options)) and is_rounded(problem)


def objective_unit(problem: Problem) -> mpq:
    """1, or the largest cost if that is less, so that no floor swallows a small objective."""
    costs = (*(column.cost for column in problem.columns), *problem.products.values())
    return min(ONE, max(map(abs, costs), default=ZERO) or ONE)


def objective_size(problem: Problem, point: list[mpq]) -> mpq:
    """The sum of the magnitudes of the objective's terms.

    Whole terms lose no more than a float's last digit, and a big M among them must earn nothing.
    """
    positive, negative = objective_sums(problem, point)
    above, below = objective_sums(problem, constant_part(problem, point))
    return positive - negative - (1 - _WHOLE_WEIGHT) * (above - below)


class Gap(NamedTuple):
    """A `share` of the objective, or `floor` if that is more.

    `stated` is the answer's own gap, where that is wider and so is what the answer claims.
    """

    share: mpq
    floor: mpq
    stated: mpq = ZERO

    def allowance(self, value: mpq) -> mpq:
        return max(self.share * abs(value), self.floor)

    def claimed(self, value: mpq) -> mpq:
        """The usual allowance comes on top of a stated gap, which is a rounded number itself."""
        return self.stated * abs(value) + self.allowance(value)

    def is_near_zero(self, value: mpq) -> bool:
        return bool(self.share * abs(value) < self.floor or not value)

    def relative(self, difference: mpq, value: mpq) -> mpq:
        """At most `share` just where the difference is within the allowance."""
        if not self.is_near_zero(value):
            return difference / abs(value)
        return difference * self.share / self.floor if self.floor else difference


def gap_of(problem: Problem, answer: Answer, point: list[mpq], options: Options) -> Gap:
    tolerance = tolerance_of(options)
    if options.gap is not None:
        share = to_exact(options.gap)
    elif not tolerance:
        share = ZERO
    else:
        share = LP_GAP if problem.is_plain_lp() else MILP_GAP
    floor = ZERO
    if tolerance:
        floor += min(share, _FLOOR) * objective_unit(problem)
        floor += min(share, NOISE) * objective_size(problem, point)
    if options.gap is None and answer.gap is not None and answer.gap > share:
        return Gap(share, floor, answer.gap)
    return Gap(share, floor)
