"""Checks a whole certificate, section by section.

VIPR has no relation for "unbounded". A solution with the name `RAY_SOLUTION` states it here: the
step to it from the first solution can be repeated for ever, and improves the objective.
"""

from typing import Final

from gmpy2 import mpq

from referee.linear.numbers import short_text
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.vipr.derivations import Derivations
from referee.linear.vipr.rules import GREATER, LESS, Constraint, InvalidCertificate
from referee.linear.vipr.statement import Match, Statement, match
from referee.linear.vipr.sums import value_at, without_long_denominators
from referee.linear.vipr.words import Words, indices_of
from referee.source import Source

_VERSIONS: Final = ("1.0", "1.1")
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
        self.raised: dict[int, mpq] = {}


def is_vipr(source: Source) -> bool:
    return Words(source).peek() == "VER"


def check_certificate(source: Source, problem: Problem | None = None) -> Certified:
    """Raises `InvalidCertificate` with the line and the cause, unless every step holds."""
    words = Words(source)
    try:
        statement = _read_statement(words)
    except InvalidCertificate as error:
        raise InvalidCertificate(f"line {words.line}: {error}") from None
    matched = None if problem is None else match(statement, problem)
    try:
        certified = _check_proof(words, statement)
    except InvalidCertificate as error:
        raise InvalidCertificate(f"line {words.line}: {error}") from None
    if problem is not None and matched is not None:
        _translate(certified, matched, problem)
    return certified


def _read_statement(words: Words) -> Statement:
    if words.peek() != "VER":
        raise words.source.error(max(words.line, 1), "not a VIPR certificate: expected VER")
    words.expect("VER")
    version = words.word()
    if version not in _VERSIONS:
        cause = f"VIPR version {version[:40]} is not one of {' and '.join(_VERSIONS)}"
        raise words.source.error(words.line, cause)
    words.expect("VAR")
    names = words.take(words.count())
    words.expect("INT")
    integers = set(indices_of(words.take(words.count())))
    if integers and max(integers) >= len(names):
        raise InvalidCertificate(f"there is no variable {max(integers)}")
    words.expect("OBJ")
    sense = words.word()
    if sense not in ("min", "max"):
        raise InvalidCertificate(f"expected min or max, not {sense[:40]}")
    statement = Statement(names, integers, sense == "max", words.terms(len(names), words.count()))
    words.expect("CON")
    count = words.count()
    words.count()  # How many of them are bounds makes no difference.
    for _ in range(count):
        words.word()
        statement.constraints.append(words.constraint(len(names), statement.objective))
    return statement


def _check_proof(words: Words, statement: Statement) -> Certified:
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
    _check_derivations(words, statement, certified)
    if words.peek():
        raise InvalidCertificate("there is more after the last step")
    return certified


def _beats(certified: Certified, value: mpq, other: mpq) -> bool:
    return bool(value > other if certified.maximize else value < other)


def _check_solutions(words: Words, statement: Statement, certified: Certified) -> None:
    words.expect("SOL")
    first = None
    for _ in range(words.count()):
        words.source.deadline.check()
        name = words.word()
        point = [ZERO] * len(statement.names)
        for column, coordinate in words.terms(len(point), words.count()).items():
            point[column] = coordinate
        _require_feasible(name, point, statement)
        first = point if first is None else first
        if name == RAY_SOLUTION:
            certified.ray = [end - start for start, end in zip(first, point, strict=True)]
            _require_ray(certified.ray, statement, certified)
            continue
        if name.startswith(_RAY_PREFIX):
            raise words.source.error(words.line, f"{name} needs a later release of Referee")
        value = value_at(statement.objective, point)
        if certified.value is None or _beats(certified, value, certified.value):
            certified.point, certified.value = point, value


def _require_feasible(name: str, point: list[mpq], statement: Statement) -> None:
    for column in statement.integers:
        if not point[column].is_integer():
            raise InvalidCertificate(f"solution {name}: {statement.names[column]} is fractional")
    scaled, scale = without_long_denominators(point)
    for constraint in statement.constraints:
        sides = constraint
        if scale is not ONE:
            sides = Constraint(constraint.terms, constraint.sense, scale * constraint.rhs)
        if not sides.admits(value_at(constraint.terms, scaled)):
            broken = constraint.describe(statement.names)
            raise InvalidCertificate(f"solution {name} violates {broken}")


def _require_ray(ray: list[mpq], statement: Statement, certified: Certified) -> None:
    if not _beats(certified, value_at(statement.objective, ray), ZERO):
        raise InvalidCertificate("the ray does not improve the objective")
    for constraint in statement.constraints:
        if not Constraint({}, constraint.sense, ZERO).admits(value_at(constraint.terms, ray)):
            raise InvalidCertificate(f"the ray leaves {constraint.describe(statement.names)}")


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


def _check_derivations(words: Words, statement: Statement, certified: Certified) -> None:
    goal = None
    if certified.infeasible:
        goal = Constraint({}, GREATER, ONE)
    elif certified.bound is not None:
        sense = LESS if statement.maximize else GREATER
        goal = Constraint(statement.objective, sense, certified.bound)
    if goal is not None and not goal.terms and not goal.is_absurd():
        goal = None  # An objective without terms is 0 everywhere.
    words.expect("DER")
    certified.steps = words.count()
    derivations = Derivations(words, statement, certified.value)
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


def _in_columns(values: list[mpq], matched: Match) -> list[mpq]:
    moved = [ZERO] * len(values)
    for stated, column in enumerate(matched.columns):
        moved[column] = values[stated]
    return moved
