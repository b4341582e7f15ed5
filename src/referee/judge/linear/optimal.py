"""Judges `optimal`: where the printed point's value lies against a proven range."""

from enum import Enum, auto
from math import inf
from typing import Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof, percent, percent_at_most, prove, relative
from referee.judge.linear.findings import (
    assignments,
    by_certificate,
    by_point,
    listing,
    numbers,
    why_infeasible,
)
from referee.judge.options import Options
from referee.linear.answer import Answer, Printed, Vector
from referee.linear.numbers import nearest_integer, short_text
from referee.linear.point import is_feasible, objective_radius, objective_value, violations
from referee.linear.problem import ONE, ZERO, Problem
from referee.verdict import VERIFIED, Claim, Reason

_NAME: Final = "optimal"
_HALF: Final = mpq(1, 2)
_VIOLATIONS_SHOWN: Final = 3


class _Place(Enum):
    WITHIN_GAP = auto()
    BEATEN = auto()
    UNATTAINABLE = auto()


class _Window(NamedTuple):
    """A cost, which is minimised, known to within `radius`. The gap allows it `allowance`."""

    cost: mpq
    radius: mpq
    allowance: mpq

    def place(self, bound: mpq | float, best: mpq | float) -> _Place | None:
        """Where every cost in the window lies, given that the optimum is in `bound`..`best`."""
        low, high = self.cost - self.radius, self.cost + self.radius
        if best < low - self.allowance:
            return _Place.BEATEN
        if bound > high + self.allowance:
            return _Place.UNATTAINABLE
        if bound >= high - self.allowance and best <= low + self.allowance:
            return _Place.WITHIN_GAP
        return None


class Optimality:
    """The claim that `point`, which has passed the tolerance, is optimal within `gap`."""

    def __init__(self, problem: Problem, answer: Answer, point: Vector, gap: mpq) -> None:
        self._problem = problem
        self._answer = answer
        self._point = point
        self._gap = gap
        self._sign = -1 if problem.maximize else 1
        self._value = objective_value(problem, point.values)
        radius = objective_radius(problem, _with_whole_integers(problem, point))
        self._window = self._window_of(Printed(self._value, radius))

    def _cost(self, value: mpq) -> mpq:
        return self._sign * (value - self._problem.constant)

    def _window_of(self, value: Printed) -> _Window:
        allowance = self._gap * max(ONE, abs(value.value))
        return _Window(self._cost(value.value), value.radius, allowance)

    def _goal(self, best: mpq | None) -> mpq | float:
        cost, radius, allowance = self._window
        if best is None or best > cost + radius + allowance:
            return cost + radius + 2 * allowance + mpq(1, 10**9)
        if best < cost - radius - allowance:
            return -inf
        return cost + radius - allowance if best <= cost - radius + allowance else inf

    def judge(self, options: Options) -> Claim:
        proof = prove(self._problem, options, self._goal, self._point.values)
        facts = proof.facts
        if facts.point is not None and facts.ray is not None:
            better = self._far_along(facts.point, facts.ray)
            return self._beaten(better, None, ["the problem is unbounded"])
        bound = (
            inf if facts.infeasible else -inf if facts.bound is None else self._cost(facts.bound)
        )
        best = inf if facts.value is None else self._cost(facts.value)
        place, notes = self._window.place(bound, best), []
        as_printed = self._window._replace(radius=ZERO).place(bound, best)
        if place is None and as_printed is _Place.WITHIN_GAP:
            place = as_printed if is_feasible(self._problem, self._point.values) else None
        if place is None and (printed := self._consistent_objective()) is not None:
            place = self._window_of(printed).place(bound, best)
            if place is not None:
                self._value = printed.value
                notes = ["judged by the printed objective, since the point has too few digits"]
        match place:
            case _Place.WITHIN_GAP:
                return self._verified(proof, notes)
            case _Place.BEATEN:
                assert facts.point is not None
                return self._beaten(facts.point, facts.bound, notes)
            case _Place.UNATTAINABLE:
                return self._leak(proof, notes)
            case None:
                return self._open(proof, as_printed is not None)
            case unexpected:
                assert_never(unexpected)

    def refutation_by(self, point: list[mpq]) -> Claim | None:
        """The refutation, if this exactly feasible point is better by more than the gap."""
        best = self._cost(objective_value(self._problem, point))
        is_better = self._window.place(-inf, best) is _Place.BEATEN
        return self._beaten(point, None, []) if is_better else None

    def _consistent_objective(self) -> Printed | None:
        """The printed objective, if the point's missing digits can account for it."""
        printed, radius = self._answer.objective, self._window.radius
        if printed is None or not radius:
            return None
        return printed if abs(printed.value - self._value) <= radius + printed.radius else None

    def _far_along(self, point: list[mpq], ray: list[mpq]) -> list[mpq]:
        start = self._cost(objective_value(self._problem, point))
        slope = self._cost(objective_value(self._problem, ray))
        cost, radius, allowance = self._window
        target = cost - radius - allowance - max(ONE, abs(self._value))
        steps = max(0, (target - start) // slope + 1)
        return [value + steps * rate for value, rate in zip(point, ray, strict=True)]

    def _proved_gap(self, bound: mpq) -> mpq:
        return relative(max(self._sign * (self._value - bound), ZERO), self._value)

    def _bound_and_gap(self, bound: mpq) -> str:
        gap = percent_at_most(self._proved_gap(bound))
        return f"no point is better than {short_text(bound)}: a gap of {gap}"

    def _verified(self, proof: Proof, notes: list[str]) -> Claim:
        facts = proof.facts
        assert facts.bound is not None and facts.value is not None and facts.point is not None
        gap = self._proved_gap(facts.bound)
        summary = self._bound_and_gap(facts.bound)
        noise = self._window.radius + max(ONE, abs(self._value)) / 10**9
        if self._sign * (self._value - facts.value) > noise:
            notes = [*notes, f"inside the allowed gap, {self._improvement(facts.point)}"]
        data = numbers(gap=gap, allowed_gap=self._gap)
        return by_certificate(_NAME, VERIFIED, summary, self._problem, proof, notes, data)

    def _improvement(self, point: list[mpq]) -> str:
        value = objective_value(self._problem, point)
        printed = zip(self._problem.columns, point, *self._point, strict=True)
        changes = [
            f"{column.name} = {short_text(new)}, not {short_text(old)}"
            for column, new, old, radius in printed
            if abs(new - old) > radius + abs(old) / 10**9
        ]
        share = percent(relative(value - self._value, self._value))
        reaches = f"a feasible point reaches {short_text(value)} ({share} better)"
        return f"{reaches}: {listing(changes, '; ')}" if changes else reaches

    def _beaten(self, point: list[mpq], bound: mpq | None, notes: list[str]) -> Claim:
        value = objective_value(self._problem, point)
        gap = None if bound is None else self._proved_gap(bound)
        if bound == value:
            notes = [*notes, "that point is optimal"]
        elif bound is not None:
            notes = [*notes, self._bound_and_gap(bound)]
        notes = [*notes, *self._own_gap(value, bound)]
        data = numbers(bound=bound, gap=gap, allowed_gap=self._gap)
        summary = self._improvement(point)
        return by_point(_NAME, Reason.BETTER_POINT, summary, self._problem, point, notes, data)

    def _own_gap(self, better: mpq, bound: mpq | None) -> list[str]:
        stated = self._answer.gap
        if stated is None:
            return []
        allowed = stated * abs(self._value) + self._window.radius
        if abs(self._value - better) > allowed:
            outcome = "did not hold"
        elif bound is not None and abs(self._value - bound) <= allowed:
            outcome = "held"
        else:
            outcome = "held against this point, but is not proved"
        return [f"the solver's own gap of {percent(stated)} {outcome}"]

    def _leak(self, proof: Proof, notes: list[str]) -> Claim:
        problem, facts = self._problem, proof.facts
        if facts.bound is None:
            summary = f"the problem is infeasible: {why_infeasible(problem, proof)}"
        else:
            beyond = percent(relative(self._value - facts.bound, self._value))
            summary = (
                f"no exactly feasible point is better than {short_text(facts.bound)},"
                f" so {short_text(self._value)} ({beyond} better) cannot be attained"
            )
        values = self._point.values
        notes = [*notes, *_misses("the tolerance hides that", problem, values)]
        pairs = zip(problem.columns, values, strict=True)
        rounded = [nearest_integer(value) if column.integer else value for column, value in pairs]
        if rounded != values:
            notes += _misses("with the integers rounded,", problem, rounded) or [
                "with the integers rounded, the point is feasible and its value is"
                f" {short_text(objective_value(problem, rounded))}"
            ]
        elif problem.has_integers():
            notes.append("the integers are whole already, so rounding them changes nothing")
        if facts.value is not None and facts.point is not None:
            plan = assignments(problem, facts.point)
            notes.append(f"an exactly feasible point reaches {short_text(facts.value)}: {plan}")
        if self._answer.gap is not None:
            notes.append(f"the solver's own gap of {percent(self._answer.gap)} does not cover this")
        return by_certificate(_NAME, Reason.TOLERANCE_LEAK, summary, problem, proof, notes)

    def _open(self, proof: Proof, is_down_to_digits: bool) -> Claim:
        facts = proof.facts
        if is_down_to_digits and (not proof.limit or proof.status is not None):
            reason = Reason.PRINTED_PRECISION
            summary = (
                f"the printed digits fix the point's value only to {short_text(self._value)}"
                f" +/- {short_text(self._window.radius, 2)}; {proof.so_far()}"
            )
        elif proof.limit and facts.bound is not None and facts.value is not None:
            reason = Reason.TIME_LIMIT
            within = percent_at_most(self._proved_gap(facts.bound))
            summary = (
                f"{proof.limit}; the answer is within {within}"
                f" of optimal: no point is better than {short_text(facts.bound)}"
            )
        else:
            reason, summary = proof.unfinished()
        gap = None if facts.bound is None else self._proved_gap(facts.bound)
        data = numbers(gap=gap, allowed_gap=self._gap)
        return by_certificate(_NAME, reason, summary, self._problem, proof, (), data)


def _with_whole_integers(problem: Problem, point: Vector) -> Vector:
    """An integer column that is printed down to its units has no digits missing."""
    printed = zip(problem.columns, *point, strict=True)
    radii = [
        ZERO if column.integer and value.is_integer() and radius <= _HALF else radius
        for column, value, radius in printed
    ]
    return Vector(point.values, radii)


def _misses(lead: str, problem: Problem, values: list[mpq]) -> list[str]:
    worst = violations(problem, Vector.exact(values), ZERO)[:_VIOLATIONS_SHOWN]
    return [f"{lead} {violation.describe()}" for violation in worst]
