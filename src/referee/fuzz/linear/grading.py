"""Tells a fault from what a floating-point solver is allowed: its tolerances and its gap.

The verdict is not touched. The category only decides how a run counts and groups the answer.
"""

from typing import Final

from gmpy2 import mpq

from referee.fuzz.failure import Category, Failure
from referee.linear.answer import Answer, Vector
from referee.linear.point import DEFAULT_TOLERANCE, objective_radius, objective_value, violations
from referee.linear.problem import ONE, Problem
from referee.linear.violation import Kind, Violation
from referee.verdict import Claim, Reason, Verdict

_NOISE: Final = mpq(1, 10**9)


def failure_of(refuted: Claim, verdict: Verdict, problem: Problem, answer: Answer) -> Failure:
    """`refuted` is a claim of `verdict` or, from the oracle, one that was judged at gap 0."""
    assert refuted.reason is not None
    category = _category(refuted, verdict, problem, answer)
    is_unbounded = "the problem is unbounded" in refuted.details
    return Failure(category, refuted.reason, str(refuted.claim), is_unbounded)


def _category(refuted: Claim, verdict: Verdict, problem: Problem, answer: Answer) -> Category:
    point = answer.point
    if refuted.reason is Reason.TOLERANCE_LEAK:
        return Category.TOLERANCE_LEAK
    if point is None:
        return Category.FAULT
    if refuted.reason is Reason.VIOLATED_CONSTRAINT:
        missed = violations(problem, point, DEFAULT_TOLERANCE)
        if all(_is_within_reach(violation, problem) for violation in missed):
            return Category.TOLERANCE_LEAK
    if refuted.reason is Reason.BETTER_POINT and (
        verdict.reason is None or _stated_gap_holds(refuted, problem, point, answer.gap)
    ):
        return Category.WITHIN_GAP
    return Category.FAULT


def is_beaten(verdict: Verdict, problem: Problem, answer: Answer) -> bool:
    """Whether the proof of a verified `optimal` holds a better point, inside the allowed gap."""
    point = answer.point
    for claim in verdict.claims:
        if claim.claim == "optimal" and "objective" in claim.facts and point is not None:
            value = objective_value(problem, point.values)
            gain = (mpq(claim.facts["objective"]) - value) * (1 if problem.maximize else -1)
            # A tolerance lets a value drift as far as the tolerance times the costs.
            costs = sum(abs(column.cost) for column in problem.columns if not column.integer)
            drift = DEFAULT_TOLERANCE * costs + _NOISE * max(ONE, abs(value))
            return bool(gain > objective_radius(problem, point) + drift)
    return False


def _is_within_reach(violation: Violation, problem: Problem) -> bool:
    """Whether moving each column by the tolerance could mend the row, as it does with a big M."""
    if violation.kind not in (Kind.ROW, Kind.ROUNDED_ROW):
        return False
    reach = sum(map(abs, problem.rows[violation.index].terms.values()))
    return bool(violation.absolute <= DEFAULT_TOLERANCE * reach)


def _stated_gap_holds(refuted: Claim, problem: Problem, point: Vector, gap: mpq | None) -> bool:
    if gap is None or "bound" not in refuted.facts:
        return False
    value = objective_value(problem, point.values)
    allowed = gap * abs(value) + objective_radius(problem, point)
    return bool(abs(value - mpq(refuted.facts["bound"])) <= allowed)
