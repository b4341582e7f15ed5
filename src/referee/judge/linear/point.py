"""The claims that a printed point makes: `feasible` and `objective`."""

from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.answer import Answer, Printed, Vector
from referee.linear.numbers import decimal_text, exact_text, scaled, short_text
from referee.linear.point import assess, assess_objective, objective_radius
from referee.linear.problem import Problem
from referee.linear.violation import Violation
from referee.verdict import VERIFIED, Claim, Reason

_SHOWN: Final = 5
_IN_FACTS: Final = 100


def judge_feasible(
    problem: Problem, answer: Answer, point: Vector, tolerance: mpq, deadline: Deadline
) -> Claim:
    found, forgiven = assess(problem, point, tolerance, deadline)
    if not found:
        return _feasible(problem, tolerance, forgiven)
    if answer.digits is None:
        found = assess(problem, _as_displayed(point), tolerance, deadline)[0] or found
    details = [violation.describe() for violation in found[1:_SHOWN]]
    if len(found) > _SHOWN:
        details.append(f"and {len(found) - _SHOWN:,} more")
    explained = sum(violation.explained for violation in found)
    if explained:
        which = "" if explained == len(found) else f" of {explained:,} of these"
        details.append(f"{_few_digits(answer)} may be the cause{which}")
    facts = {
        "tolerance": exact_text(tolerance),
        "violation_count": len(found),
        "violations": [violation.to_json() for violation in found[:_IN_FACTS]],
    }
    details += _omissions(answer)
    summary = found[0].describe()
    return Claim("feasible", Reason.VIOLATED_CONSTRAINT, summary, details=details, facts=facts)


def _feasible(problem: Problem, tolerance: mpq, forgiven: Violation | None) -> Claim:
    size = f"{_counted(len(problem.rows), 'row')} and {_counted(len(problem.columns), 'column')}"
    facts = {"tolerance": exact_text(tolerance), "exact": forgiven is None, "violations": []}
    if forgiven is None:
        return Claim("feasible", VERIFIED, f"{size} hold exactly", facts=facts)
    return Claim(
        "feasible",
        VERIFIED,
        f"{size} hold within {short_text(tolerance)}; "
        f"the worst is {forgiven.name}, {forgiven.size()}",
        facts=facts | {"worst": forgiven.to_json()},
    )


def judge_objective(
    problem: Problem, answer: Answer, point: Vector, printed: Printed, tolerance: mpq
) -> Claim:
    value, holds = assess_objective(problem, point.values, printed.value, tolerance)
    facts = {"printed": exact_text(printed.value), "value": exact_text(value)}
    if holds:
        return Claim("objective", VERIFIED, short_text(value), facts=facts)
    miss = abs(value - printed.value)
    digits = 10 if short_text(value) != short_text(printed.value) else 25
    summary = (
        f"the point's value is {short_text(value, digits)}, "
        f"not {short_text(printed.value, digits)} (off by {short_text(miss, 3)})"
    )
    details = _omissions(answer)
    displayed = _as_displayed(point) if answer.digits is None else point
    if miss <= printed.radius + objective_radius(problem, displayed):
        details.insert(0, f"{_few_digits(answer)} may be the cause")
    return Claim("objective", Reason.WRONG_OBJECTIVE, summary, details=details, facts=facts)


def _as_displayed(point: Vector) -> Vector:
    """The point, supposing that a spreadsheet rounded it at the last place that it shows."""
    texts = {value: decimal_text(value) or "" for value in set(point.values)}
    places = max((len(text.partition(".")[2]) for text in texts.values()), default=0)
    radius = scaled(5, -places - 1)
    radii = [
        max(own, radius) if own and value.denominator != 1 else own
        for value, own in zip(point.values, point.radii, strict=True)
    ]
    return Vector(point.values, radii)


def _few_digits(answer: Answer) -> str:
    count = "few" if answer.digits is None else answer.digits
    return f"rounding to the {count} printed digits"


def _omissions(answer: Answer) -> list[str]:
    if not answer.omitted:
        return []
    return [f"the answer leaves out {_counted(answer.omitted, 'column')}, read as 0"]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
