"""Words for `feasible` and `objective`."""

from collections import Counter
from typing import Any, Final

from gmpy2 import mpq

from referee.judge.linear.allowances import tolerance_of
from referee.judge.linear.point import Feasibility
from referee.judge.linear.wording.phrases import first_lines, pointer
from referee.judge.options import Options
from referee.linear.answer import Answer, Printed, Vector
from referee.linear.numbers import decimal_text, exact_text, scaled, short_text
from referee.linear.point import assess, objective_radius
from referee.linear.problem import Problem
from referee.linear.violation import Grade, Kind, Violation, digits_apart
from referee.verdict import VERIFIED, Claim, Grounds, Reason
from referee.verdict.words import plural

_NOUNS: Final = {
    Kind.INTEGRALITY: "integrality",
    Kind.ROW: "row",
    Kind.ROUNDED_ROW: "row",
    Kind.BOUND: "bound",
    Kind.SEMICONTINUOUS: "bound",
    Kind.SOS: "set",
}


def feasible_claim(
    problem: Problem, answer: Answer, point: Vector, options: Options, ruling: Feasibility
) -> Claim:
    tolerance = tolerance_of(options)
    found = [miss for miss in ruling.misses if not miss.grade.passes]
    facts: dict[str, Any] = {"tolerance": exact_text(tolerance)}
    if trickles := [miss.to_json() for miss in ruling.misses if miss.grade is Grade.TRICKLE]:
        facts["trickles"] = trickles
    if ruling.grounds is VERIFIED:
        return _feasible(problem, tolerance, ruling.misses, facts)
    if answer.digits is None:
        _mark_explained(found, assess(problem, _as_displayed(point), tolerance, options.deadline))
    worst = found[0]
    details = first_lines((miss.describe() for miss in found[1:]), len(found) - 1)
    if explained := sum(miss.explained for miss in found):
        which = "" if explained == len(found) else f" of {explained:,} of these"
        details.append(f"{_few_digits(answer)} may be the cause{which}")
    details += _omissions(answer)
    summary = worst.describe()
    if ruling.grounds is Reason.PRINTED_PRECISION:
        scope = f"the printed digits cannot show that {_NOUNS[worst.kind]} {worst.name} holds"
    elif ruling.grounds is Reason.TOLERANCE_LEAK:
        scope = _leak(problem, point.values, worst)
        details.append(pointer("the smallest big M that is safe", needs_answer=True))
    else:
        scope = _cause(found)
        if explained == len(found):
            scope += f"; {_few_digits(answer)} may be the cause"
        details.append(pointer("the nearest plan that holds, and its cost", needs_answer=True))
    facts |= {"violation_count": len(found), "violations": [miss.to_json() for miss in found]}
    return Claim("feasible", ruling.grounds, summary, details=details, facts=facts, scope=scope)


def _feasible(
    problem: Problem, tolerance: mpq, misses: list[Violation], facts: dict[str, Any]
) -> Claim:
    size = f"{plural(len(problem.rows), 'row')} and {plural(problem.own_columns(), 'column')}"
    facts = facts | {"exact": not misses, "violations": []}
    if not misses:
        return Claim("feasible", VERIFIED, f"{size} hold exactly", facts=facts)
    notable = [miss for miss in misses if miss.grade is Grade.NOTABLE]
    scope = ""
    if notable:
        largest = max(notable, key=lambda miss: miss.absolute)
        size = short_text(largest.absolute, 3)
        scope = f"row {largest.name} is missed by {size}, which the tolerance allows"
    worst = max(misses, key=lambda miss: miss.scaled)
    within = short_text(tolerance)
    if worst.scaled > tolerance:
        within += " and a trickle" if worst.grade is Grade.TRICKLE else " and the printed digits"
    summary = f"{size} hold within {within}; the worst is {worst.name}, {worst.size()}"
    facts["worst"] = worst.to_json()
    return Claim("feasible", VERIFIED, summary, facts=facts, scope=scope)


def _cause(found: list[Violation]) -> str:
    """The worst miss, and how many there are of each kind."""
    worst = found[0]
    cause = worst.statement()
    if 1000 * worst.absolute < abs(worst.limit):
        cause += f", a miss of {short_text(worst.absolute, 3)}"
    if len(found) == 1:
        return cause
    kinds = Counter(_NOUNS[miss.kind] for miss in found)
    fractional = kinds.pop("integrality", 0)
    parts = [plural(fractional, "fractional column")] if fractional else []
    parts += [plural(count, f"broken {noun}") for noun, count in kinds.items()]
    return f"{cause} ({' and '.join(parts)} in all)"


def _leak(problem: Problem, values: list[mpq], miss: Violation) -> str:
    hidden = f"a miss of {short_text(miss.absolute, 3)} in row {miss.name}"
    if miss.leaking is None:
        return f"{hidden} is large for the row's tiny coefficients"
    j, whole = miss.leaking
    printed = short_text(values[j], digits_apart(values[j], whole, 3))
    name = problem.columns[j].name
    return f"{name} = {printed} passes for {short_text(whole)}, which hides {hidden}"


def trickle_notes(claims: list[Claim]) -> list[str]:
    notes = []
    for claim in claims:
        if trickles := claim.facts.get("trickles"):
            name, size = trickles[0]["name"], short_text(mpq(trickles[0]["absolute"]), 3)
            rest = f", the worst of {len(trickles):,} such rows" if len(trickles) > 1 else ""
            notes.append(f"with the values made whole, row {name} is missed by {size}{rest}")
    return notes


def objective_claim(
    problem: Problem, answer: Answer, point: Vector, printed: Printed, grounds: Grounds, value: mpq
) -> Claim:
    facts = {"printed": exact_text(printed.value), "value": exact_text(value)}
    if grounds is VERIFIED:
        # From a point with few digits, the printed value is the more accurate one.
        is_closer = printed.radius < objective_radius(problem, point)
        summary = short_text(printed.value if is_closer else value)
        return Claim("objective", VERIFIED, summary, facts=facts)
    miss = abs(value - printed.value)
    digits = 10 if short_text(value) != short_text(printed.value) else 25
    scope = f"{short_text(value, digits)}, not {short_text(printed.value, digits)}"
    summary = f"the point's value is {scope} (off by {short_text(miss, 3)})"
    details = _omissions(answer)
    displayed = _as_displayed(point) if answer.digits is None else point
    if miss <= printed.radius + objective_radius(problem, displayed):
        details.insert(0, f"{_few_digits(answer)} may be the cause")
    if grounds is Reason.PRINTED_PRECISION:
        scope = "the printed digits cannot show what the objective is"
    else:
        scope = f"that is {scope}"
    return Claim("objective", grounds, summary, details=details, facts=facts, scope=scope)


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


def _mark_explained(found: list[Violation], as_displayed: list[Violation]) -> None:
    left = {
        (miss.kind, miss.index)
        for miss in as_displayed
        if not miss.explained and not miss.grade.passes
    }
    for miss in found:
        miss.explained = (miss.kind, miss.index) not in left


def _few_digits(answer: Answer) -> str:
    count = "few" if answer.digits is None else answer.digits
    return f"rounding to the {count} printed digits"


def _omissions(answer: Answer) -> list[str]:
    if not answer.omitted:
        return []
    return [f"the answer leaves out {plural(answer.omitted, 'column')}, read as 0"]
