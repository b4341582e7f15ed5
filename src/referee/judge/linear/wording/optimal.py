"""Words for `optimal`."""

from typing import Any, Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.evidence import percent, percent_at_most
from referee.judge.linear.findings import (
    assignments,
    by_certificate,
    by_point,
    numbers,
    why_infeasible,
    widening_facts,
    widening_text,
)
from referee.judge.linear.optimal import Ruling
from referee.judge.linear.window import cost_of
from referee.judge.linear.wording.phrases import first_lines, pointer
from referee.linear.answer import Answer, Vector
from referee.linear.numbers import short_text
from referee.linear.point import NOISE, gradient, objective_value, violations
from referee.linear.problem import ZERO, Problem
from referee.linear.whole import made_whole
from referee.verdict import VERIFIED, Claim, Reason
from referee.verdict.words import plural

_NAME: Final = "optimal"
_ROUNDING: Final = "to the rounding of the data"
_IN_HEADLINE: Final = 3


class _Change(NamedTuple):
    """`gain` is this column's part of the whole gain; it is negative for a price that is paid."""

    name: str
    old: mpq
    new: mpq
    gain: mpq

    def describe(self) -> str:
        effect = "gains" if self.gain > 0 else "loses"
        worth = f" ({effect} {short_text(abs(self.gain))})" if self.gain else ""
        return f"{self.name} = {short_text(self.new)}, not {short_text(self.old)}{worth}"


def optimal_claim(
    problem: Problem, answer: Answer, point: Vector, tolerance: mpq, ruling: Ruling
) -> Claim:
    words = _Words(problem, answer, point, ruling)
    if ruling.grounds is VERIFIED:
        return words.verified()
    if ruling.grounds is Reason.BETTER_POINT and ruling.better is not None:
        return words.beaten(ruling.better)
    if ruling.grounds is Reason.TOLERANCE_LEAK:
        return words.leak(tolerance)
    return words.down_to_data() if ruling.is_about_data else words.open()


class _Words:
    def __init__(self, problem: Problem, answer: Answer, point: Vector, ruling: Ruling) -> None:
        self._problem = problem
        self._answer = answer
        self._point = point
        self._ruling = ruling
        self._value = ruling.window.value
        self._proved = ruling.proof.facts
        self._notes: list[str] = []
        gap = ruling.gap
        self._facts: dict[str, Any] = {}
        self._facts |= numbers(allowed_gap=gap.stated or gap.share)
        if (bound := self._proved.bound) is not None:
            short = self._short_of(bound)
            relative = gap.relative(short, self._value)
            self._facts |= numbers(bound=bound, gap=relative, absolute_gap=short)
        if gap.stated:
            self._facts |= numbers(stated_gap=gap.stated)
        if ruling.is_by_printed_objective:
            self._notes.append(
                "judged by the printed objective, since the point has too few digits"
            )
        if ruling.widening:
            self._notes.append(f"widened for rounding: {widening_text(problem, ruling.widening)}")
            self._facts |= widening_facts(problem, ruling.widening)
        if raised := self._proved.raised:
            squares = plural(len(raised), "square")
            self._notes.append(f"convex once the cost of {squares} is raised for rounding")
            self._facts["raised"] = numbers(**{problem.columns[j].name: raised[j] for j in raised})

    def _short_of(self, value: mpq) -> mpq:
        """By how much `value` is better than the answer's; 0 if it is not."""
        return max(self._ruling.window.cost - cost_of(self._problem, value), ZERO)

    def _is_noise(self, difference: mpq) -> bool:
        return bool(difference <= self._ruling.window.radius + NOISE * abs(self._value))

    def _gap_to(self, bound: mpq) -> str:
        short = self._short_of(bound)
        if short and self._ruling.gap.is_near_zero(self._value):
            return f"{short_text(short, 3)} (absolute)"
        return percent_at_most(self._ruling.gap.relative(short, self._value))

    def _bound_and_gap(self, bound: mpq) -> str:
        return f"no point is better than {short_text(bound)}: a gap of {self._gap_to(bound)}"

    def _amount(self, difference: mpq) -> str:
        is_comparable = difference < 100 * abs(self._value)
        share = f" ({percent(difference / abs(self._value))})" if is_comparable else ""
        return short_text(difference) + share

    def _claim(self, summary: str, scope: str) -> Claim:
        grounds, proof = self._ruling.grounds, self._ruling.proof
        evidence = self._notes, self._facts, scope
        return by_certificate(_NAME, grounds, summary, self._problem, proof, *evidence)

    def verified(self) -> Claim:
        proved, stated = self._proved, self._ruling.gap.stated
        assert proved.bound is not None and proved.value is not None and proved.point is not None
        limits = []
        if not stated and not self._is_noise(self._short_of(proved.bound)):
            limits.append(f"within {self._gap_to(proved.bound)}")
        if self._ruling.widening or proved.raised:
            limits.append(_ROUNDING)
        gain = self._short_of(proved.value)
        if not self._ruling.widening and not self._is_noise(gain):
            changes = self._changes(proved.point)
            self._notes.append(f"inside the allowed gap, {self._reaches(proved.value)}")
            self._notes += first_lines(map(_Change.describe, changes), len(changes))
            self._facts["improvable"] = True
        scope = f"optimal {', '.join(limits)}" if limits else "optimal"
        if stated:
            proved_gap = ", ".join([f"within {self._gap_to(proved.bound)} of the optimum", *limits])
            scope = f"{proved_gap}; the answer states a gap of {percent_at_most(stated)}"
            if "improvable" in self._facts and gain > self._ruling.gap.allowance(self._value):
                scope += f"; a plan is better by {self._amount(gain)}"
        return self._claim(self._bound_and_gap(proved.bound), scope)

    def _reaches(self, value: mpq) -> str:
        gain = self._amount(self._short_of(value))
        return f"a feasible point reaches {short_text(value)}, better by {gain}"

    def _changes(self, better: list[mpq]) -> list[_Change]:
        """The largest first. They go into the facts too."""
        problem, (values, radii) = self._problem, self._point
        # Half way, the slopes of a quadratic objective share out the gain exactly.
        halfway = [(old + new) / 2 for old, new in zip(values, better, strict=True)]
        slopes, sign = gradient(problem, halfway), 1 if problem.maximize else -1
        changes = [
            _Change(problem.columns[j].name, old, new, sign * slopes.get(j, ZERO) * (new - old))
            for j, old, new in zip(range(problem.own_columns()), values, better, strict=False)
            if abs(new - old) > radii[j] + NOISE * max(1, abs(old))
        ]
        changes.sort(key=lambda each: (abs(each.gain), abs(each.new - each.old)), reverse=True)
        self._facts["change_count"] = len(changes)
        self._facts["changes"] = [
            {"name": each.name, **numbers(value=each.old, better=each.new, gain=each.gain)}
            for each in changes
        ]
        return changes

    def beaten(self, better: list[mpq]) -> Claim:
        value, bound = objective_value(self._problem, better), self._proved.bound
        changes, gain = self._changes(better), self._short_of(value)
        notes = [*first_lines(map(_Change.describe, changes), len(changes)), *self._notes]
        scope = f"a plan is better by {self._amount(gain)}{_main_changes(changes)}"
        if self._proved.ray is not None:
            scope = "the problem is unbounded"
            notes += [scope, pointer("what can grow without end")]
            self._facts["unbounded"] = True
        elif bound == value:
            notes.append("that point is optimal")
        elif bound is not None:
            notes.append(self._bound_and_gap(bound))
        if self._ruling.widening:
            scope += f", {_ROUNDING}"
        if (stated := self._answer.gap) is not None:
            notes.append(f"the solver's own gap of {percent(stated)} {self._fate(stated, gain)}")
        facts = self._facts | numbers(gain=gain)
        summary = self._reaches(value)
        return by_point(
            _NAME, Reason.BETTER_POINT, summary, self._problem, better, notes, facts, scope
        )

    def _fate(self, stated: mpq, gain: mpq) -> str:
        allowed = stated * abs(self._value) + self._ruling.window.radius
        if gain > allowed:
            return "did not hold"
        if self._proved.bound is not None and self._short_of(self._proved.bound) <= allowed:
            return "held"
        return "held against this point, but is not proved"

    def _out_of_reach(self) -> str:
        bound = self._proved.bound
        if bound is None:
            return f"the problem is infeasible: {why_infeasible(self._problem, self._ruling.proof)}"
        return (
            f"no exactly feasible point is better than {short_text(bound)},"
            f" so {short_text(self._value)} cannot be attained"
        )

    def _misses(self, lead: str, values: list[mpq]) -> list[str]:
        found = violations(self._problem, Vector.exact(values), ZERO)
        return first_lines((f"{lead} {miss.describe()}" for miss in found), len(found))

    def leak(self, tolerance: mpq) -> Claim:
        problem, proved, values = self._problem, self._proved, self._point.values
        self._notes += self._misses("the tolerance hides that", values)
        if (whole := made_whole(problem, values, tolerance)) != values:
            self._notes += self._misses("with the values made whole,", whole) or [
                "with the values made whole, the point is feasible and its value is"
                f" {short_text(objective_value(problem, whole))}"
            ]
        found = violations(problem, Vector.exact(whole), ZERO)
        self._facts |= {"violation_count": len(found), "violations": [v.to_json() for v in found]}
        if proved.value is not None and proved.point is not None:
            reaches = f"an exactly feasible point reaches {short_text(proved.value)}"
            self._notes.append(f"{reaches}: {assignments(problem, proved.point)}")
        if (stated := self._answer.gap) is not None:
            self._notes.append(f"the solver's own gap of {percent(stated)} does not cover this")
        self._notes.append(pointer("the nearest plan that holds", needs_answer=True))
        scope = "the problem is infeasible"
        if proved.bound is not None:
            scope = f"every real plan is worse by {self._amount(abs(proved.bound - self._value))}"
            scope += " or more"
        return self._claim(self._out_of_reach(), scope)

    def down_to_data(self) -> Claim:
        if (better := self._ruling.better) is not None:
            reaches = self._reaches(objective_value(self._problem, better))
            summary = f"{reaches}, but the last digits of the data may be all that it gains by"
            return self._claim(summary, "the optimum turns on the last digits of the data")
        self._notes.append("write the problem's numbers with more digits")
        summary = f"{self._out_of_reach()}; half a unit in the data's last digits would mend that"
        return self._claim(summary, "the problem's numbers have too few digits to tell")

    def open(self) -> Claim:
        proof, bound, window = self._ruling.proof, self._proved.bound, self._ruling.window
        scope = "feasible; no bound is proved"
        if bound is not None:
            scope = f"feasible, and within {self._gap_to(bound)} of the optimum"
        if self._ruling.grounds is Reason.PRINTED_PRECISION:
            summary = (
                f"the printed digits fix the point's value only to {short_text(self._value)}"
                f" +/- {short_text(window.radius, 2)}; {proof.so_far()}"
            )
            return self._claim(summary, "the printed digits cannot show what the objective is")
        if proof.limit and bound is not None:
            return self._claim(f"{proof.limit}; {self._bound_and_gap(bound)}", scope)
        return self._claim(proof.unfinished()[1], scope)


def _main_changes(changes: list[_Change]) -> str:
    """The few changes that bring most of what is gained."""
    gains = [change for change in changes if change.gain > 0]
    left = sum((change.gain for change in gains), ZERO) / 2
    for count, change in enumerate(gains[:_IN_HEADLINE], 1):
        left -= change.gain
        if left < 0:
            named = ", ".join(f"{c.name} = {short_text(c.new)}" for c in gains[:count])
            return f", {'with' if count == len(changes) else 'mostly from'} {named}"
    return f", with {plural(len(changes), 'change')}" if changes else ""
