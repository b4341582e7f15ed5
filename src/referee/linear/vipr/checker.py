"""Checks a whole certificate, section by section.

VIPR has no relation for "unbounded". A solution with the name `RAY_SOLUTION` states it here: the
step to it from the first solution can be repeated for ever, and improves the objective.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.digits import is_rounded
from referee.linear.numbers import short_text
from referee.linear.problem import ONE, ZERO, Problem, Terms
from referee.linear.vipr.derivations import Derivations
from referee.linear.vipr.rules import GREATER, LESS, Constraint, InvalidCertificate
from referee.linear.vipr.sections import read_statement
from referee.linear.vipr.statement import Match, Statement, match, statement_of
from referee.linear.vipr.sums import form_at, slopes_at, value_at, without_long_denominators
from referee.linear.vipr.words import Words
from referee.source import Source

if TYPE_CHECKING:
    from referee.linear.vipr.convexity import Square
    from referee.linear.widening import Widening

_RAY_PREFIX: Final = "referee-ray-"
RAY_SOLUTION: Final = _RAY_PREFIX + "1"


class Certified:
    """What a valid certificate proves. No point is better than `bound`; `point` has `value`.

    Given a problem, all of it is in that problem's columns and units.
    """

    def __init__(self, maximize: bool) -> None:
        self.maximize = maximize
        self.infeasible = False
        self.bound: mpq | None = None
        self.point: list[mpq] | None = None
        self.value: mpq | None = None
        self.ray: list[mpq] | None = None
        self.steps = 0
        self.premises: list[int] = []
        """The constraints that the steps cite. Given a problem, their `Statement.owners`."""
        self.multipliers: list[tuple[int, mpq]] = []
        """Of a proof in one step, numbered as `premises` are."""
        self.conditions: list[str] = []
        """The names of those that the steps branch on."""
        self.first: list[mpq] | None = None
        """The first solution, in the stated order."""
        self.widening: Widening | None = None
        """If the certificate states the problem with wider rows, which `point` then needs."""
        self.raised: Terms = {}
        """What the bound takes to be added to the squares of some columns, to make them convex."""


def is_vipr(source: Source) -> bool:
    return Words(source).peek() == "VER"


def check_certificate(source: Source, problem: Problem | None = None) -> Certified:
    """Raises `InvalidCertificate` with the line and the cause, unless every step holds."""
    words = Words(source)
    try:
        statement, squares = read_statement(words)
        certified = _check_claims(words, statement)
    except InvalidCertificate as error:
        raise InvalidCertificate(f"line {words.line}: {error}") from None
    matched = None if problem is None else _matched(statement, certified, problem)
    try:
        _check_derivations(words, statement, squares, certified)
        if words.peek():
            raise InvalidCertificate("there is more after the last step")
    except InvalidCertificate as error:
        raise InvalidCertificate(f"line {words.line}: {error}") from None
    if certified.raised:
        from referee.linear.vipr.rounding import holds_back

        if certified.point is None or holds_back(certified.raised, statement, certified.point):
            certified.bound = None
    if problem is not None and matched is not None:
        _translate(certified, matched, problem)
    return certified


def _matched(statement: Statement, certified: Certified, problem: Problem) -> Match:
    own = statement_of(problem)
    if statement.names == own.names and is_rounded(problem):
        from referee.linear.vipr.rounding import stated_raises, stated_widening
        from referee.linear.widening import widened

        if certified.first is not None:
            amounts, certified.widening = stated_widening(statement, own, problem, certified.first)
            if certified.widening is not None:
                own = statement_of(widened(problem, amounts))
        certified.raised = stated_raises(statement, own)
        own.products |= {(j, j): statement.products[j, j] for j in certified.raised}
    matched = match(statement, own)
    statement.conditions = own.conditions  # The same ones, with their names.
    return matched


def _check_claims(words: Words, statement: Statement) -> Certified:
    certified = Certified(statement.maximize)
    words.expect("RTP")
    attained = None
    if words.peek() == "infeas":
        words.expect("infeas")
        certified.infeasible = True
    else:
        words.expect("range")
        low, high = words.word(), words.word()
        lower = None if low == "-inf" else words.number(low)
        upper = None if high == "inf" else words.number(high)
        certified.bound, attained = (upper, lower) if statement.maximize else (lower, upper)
    _check_solutions(words, statement, certified)
    _check_range(certified, attained)
    if certified.ray is not None:
        # With products or conditions, the ray may hold only from where it was checked.
        assert certified.first is not None
        certified.point, certified.value = certified.first, statement.value(certified.first)
    return certified


def _beats(certified: Certified, value: mpq, other: mpq) -> bool:
    return bool(value > other if certified.maximize else value < other)


def _check_solutions(words: Words, statement: Statement, certified: Certified) -> None:
    words.expect("SOL")
    for _ in range(words.count()):
        words.source.deadline.check()
        name = words.name(of_solution=True)
        point = words.point(len(statement.names))
        _require_feasible(name, point, statement, words.source.deadline)
        first = certified.first = point if certified.first is None else certified.first
        if name == RAY_SOLUTION:
            certified.ray = [end - start for start, end in zip(first, point, strict=True)]
            _require_ray(first, certified.ray, statement, certified)
            continue
        if name.startswith(_RAY_PREFIX):
            raise words.source.error(words.line, f"{name} needs a later release of Referee")
        value = statement.value(point)
        if certified.value is None or _beats(certified, value, certified.value):
            certified.point, certified.value = point, value


def _require_feasible(
    name: str, point: list[mpq], statement: Statement, deadline: Deadline
) -> None:
    for column in statement.integers:
        if not point[column].is_integer():
            raise InvalidCertificate(f"solution {name}: {statement.names[column]} is fractional")
    scaled, scale = without_long_denominators(point)
    for constraint in statement.constraints:
        sides = constraint
        if scale is not ONE:
            deadline.check()
            sides = Constraint(constraint.terms, constraint.sense, scale * constraint.rhs)
        if not sides.admits(value_at(constraint.terms, scaled)):
            broken = constraint.describe(statement.names)
            raise InvalidCertificate(f"solution {name} violates {broken}")
    still = [ZERO] * len(point)
    for condition in statement.conditions:
        if not condition.admits(point, still):
            raise InvalidCertificate(f"solution {name} violates {condition.name}")


def _require_ray(
    start: list[mpq], ray: list[mpq], statement: Statement, certified: Certified
) -> None:
    slope = value_at(statement.objective, ray) + value_at(slopes_at(statement.products, start), ray)
    if not _beats(certified, form_at(statement.products, ray) or slope, ZERO):
        raise InvalidCertificate("the ray does not improve the objective")
    for constraint in statement.constraints:
        if not constraint.keeps(ray):
            raise InvalidCertificate(f"the ray leaves {constraint.describe(statement.names)}")
    for condition in statement.conditions:
        if not condition.admits(start, ray):
            raise InvalidCertificate(f"the ray leaves {condition.name}")


def _check_range(certified: Certified, attained: mpq | None) -> None:
    """Besides the stated range, this makes the `sol` rule sound."""
    value, bound = certified.value, certified.bound
    if attained is not None and (value is None or _beats(certified, attained, value)):
        raise InvalidCertificate(f"no solution reaches {short_text(attained)}")
    if value is not None and certified.infeasible:
        raise InvalidCertificate("it states that there is no solution, and lists one")
    if value is not None and bound is not None and _beats(certified, value, bound):
        raise InvalidCertificate(f"a solution is better than the bound {short_text(bound)}")
    if certified.ray is not None and bound is not None:
        raise InvalidCertificate("it states a bound, and lists a ray")


def _check_derivations(
    words: Words, statement: Statement, squares: list[Square] | None, certified: Certified
) -> None:
    derivations = Derivations(words, statement, squares, certified.value)
    goal = None
    if certified.infeasible:
        goal = Constraint({}, GREATER, ONE)
    elif certified.bound is not None:
        sense = LESS if statement.maximize else GREATER
        goal = Constraint(derivations.objective, sense, certified.bound)
    if goal is not None and not goal.terms and not goal.is_absurd():
        goal = None  # An objective without terms is 0 everywhere.
    words.expect("DER")
    certified.steps = words.count()
    is_open = False
    for _ in range(certified.steps):
        words.source.deadline.check()
        step = derivations.check_next()
        if goal is not None and not step.assumptions and step.dominates(goal):
            goal = None
        is_open = bool(step.assumptions)
    if goal is not None:
        wanted = "infeasibility" if certified.infeasible else f"the bound {short_text(goal.rhs)}"
        note = ": the last one still rests on an assumption" if is_open else ""
        raise InvalidCertificate(f"no step proves {wanted}{note}")
    given = range(len(statement.constraints))
    certified.premises = [index for index in given if index not in derivations.uncited]
    used = [statement.conditions[number] for number in sorted(derivations.conditions)]
    certified.conditions = [condition.name for condition in used]
    if certified.steps == 1:
        certified.multipliers = list(zip(*derivations.last_combination, strict=True))


def _translate(certified: Certified, matched: Match, problem: Problem) -> None:
    certified.maximize = problem.maximize
    owners = matched.owners
    certified.premises = [owners[k] for k in certified.premises if owners]
    certified.multipliers = [
        (owners[k], matched.scale * multiplier) for k, multiplier in certified.multipliers if owners
    ]
    if certified.bound is not None:
        certified.bound = matched.scale * certified.bound + problem.constant
    if certified.value is not None:
        certified.value = matched.scale * certified.value + problem.constant
    if certified.point is not None:
        certified.point = _in_columns(certified.point, matched)
    if certified.ray is not None:
        certified.ray = _in_columns(certified.ray, matched)
    if certified.point is not None and (certified.widening is not None or certified.raised):
        from referee.linear.point import objective_value

        certified.point = (
            certified.point if certified.widening is None else certified.widening.point
        )
        certified.value = value = objective_value(problem, certified.point)
        if certified.bound is not None and _beats(certified, value, certified.bound):
            certified.bound = value


def _in_columns(values: list[mpq], matched: Match) -> list[mpq]:
    moved = [ZERO] * len(values)
    for stated, column in enumerate(matched.columns):
        moved[column] = values[stated]
    return moved
