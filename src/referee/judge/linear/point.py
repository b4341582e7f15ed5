"""The rules for the claims that a printed point makes: `feasible` and `objective`."""

from typing import NamedTuple, assert_never

from gmpy2 import mpq

from referee.judge.linear.allowances import objective_size, objective_unit
from referee.limits import Deadline
from referee.linear.answer import Printed, Vector
from referee.linear.point import (
    MOST_EXCUSED,
    NOISE,
    assess,
    objective_radius,
    objective_sums,
    objective_value,
)
from referee.linear.problem import Problem
from referee.linear.violation import Grade, Violation
from referee.linear.whole import constant_part, made_whole, without_whole_radii
from referee.verdict import VERIFIED, Grounds, Reason


class Feasibility(NamedTuple):
    grounds: Grounds
    misses: list[Violation]
    """The gravest first."""


def rule_on_point(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline
) -> Feasibility:
    misses = assess(problem, point, tolerance, deadline)
    match misses[0].grade if misses else Grade.FORGIVEN:
        case Grade.BROKEN:
            return Feasibility(Reason.VIOLATED_CONSTRAINT, misses)
        case Grade.LEAK:
            return Feasibility(Reason.TOLERANCE_LEAK, misses)
        case Grade.UNCLEAR:
            return Feasibility(Reason.PRINTED_PRECISION, misses)
        case Grade.TRICKLE | Grade.NOTABLE | Grade.FORGIVEN:
            return Feasibility(VERIFIED, misses)
        case unexpected:
            assert_never(unexpected)


def rule_on_objective(
    problem: Problem, point: Vector, printed: Printed, tolerance: mpq
) -> tuple[Grounds, mpq]:
    """The objective is judged as a row is. Also returns the point's value."""
    positive, negative = objective_sums(problem, point.values)
    value = problem.constant + positive + negative
    miss = abs(value - printed.value)
    if miss <= tolerance * abs(printed.value):
        return VERIFIED, value
    if not tolerance:
        return Reason.WRONG_OBJECTIVE, value
    # Some solvers work out the objective after they have made the integers whole.
    whole = made_whole(problem, point.values, tolerance)
    miss = min(miss, abs(objective_value(problem, whole) - printed.value))
    constant, _ = objective_sums(problem, constant_part(problem, point.values))
    own = max(objective_unit(problem), abs(printed.value))
    scale = max(own, positive - constant)
    # A profit is not right merely because it is small beside the revenue and the costs.
    allowed = min(tolerance * scale, max(tolerance, MOST_EXCUSED) * own) + printed.radius
    digits = objective_radius(problem, point) + NOISE * objective_size(problem, whole)
    if miss <= max(allowed, min(allowed + digits, MOST_EXCUSED * scale)):
        return VERIFIED, value
    if miss <= allowed + objective_radius(problem, without_whole_radii(problem, point)):
        return Reason.PRINTED_PRECISION, value
    return Reason.WRONG_OBJECTIVE, value
