"""Check a point against a problem, exactly or within a tolerance."""

from collections.abc import Iterator
from typing import Final

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.linear.answer import Vector
from referee.linear.digits import LONG, MEDIUM, data_reach
from referee.linear.numbers import nearest_integer
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Sos, Terms, costs_of
from referee.linear.sums import RowSums, reach, signed_sums
from referee.linear.violation import Grade, Kind, Violation
from referee.linear.whole import Sizes, made_whole, missed, pinned, strays, without_whole_radii

DEFAULT_TOLERANCE: Final = mpq(1, 100_000)
MOST_EXCUSED: Final = mpq(1, 100)
"""The largest scaled miss that a trickle or missing digits can excuse."""
NOISE: Final = mpq(1, 10**9)
"""The share of a sum's terms that floating-point arithmetic may lose."""


def activity(row: Row, point: list[mpq]) -> mpq:
    positive, negative = signed_sums(row.terms, row.products, point)
    return positive + negative


def objective_sums(problem: Problem, point: list[mpq]) -> tuple[mpq, mpq]:
    """The sums of the objective's positive and of its negative terms."""
    return signed_sums(costs_of(problem), problem.products, point)


def objective_value(problem: Problem, point: list[mpq]) -> mpq:
    positive, negative = objective_sums(problem, point)
    return problem.constant + positive + negative


def objective_radius(problem: Problem, point: Vector) -> mpq:
    """How far the digits that were not printed can move the point's value."""
    return reach(costs_of(problem), problem.products, point)


def gradient(problem: Problem, point: list[mpq]) -> Terms:
    slopes = costs_of(problem)
    for (i, j), value in problem.products.items():
        slopes[i] = slopes.get(i, ZERO) + value * point[j]
        slopes[j] = slopes.get(j, ZERO) + value * point[i]
    return slopes


def is_feasible(problem: Problem, point: list[mpq], deadline: Deadline = NEVER) -> bool:
    """Whether every constraint holds exactly."""
    return next(exact_misses(problem, point, deadline), None) is None


def exact_misses(
    problem: Problem, point: list[mpq], deadline: Deadline = NEVER
) -> Iterator[Violation]:
    return _Check(problem, Vector.exact(point), ZERO, deadline, {}).misses()


def violations(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> list[Violation]:
    """The misses that do not pass, in the order of `assess`."""
    found = assess(problem, point, tolerance, deadline)
    return [violation for violation in found if not violation.grade.passes]


def assess(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> list[Violation]:
    """Every miss, the gravest first. Of those that are forgiven, only the worst is kept."""
    found = []
    forgiven: Violation | None = None
    check = _Check(problem, point, tolerance, deadline, {})
    for violation in check.misses():
        if violation.grade is not Grade.FORGIVEN:
            found.append(violation)
        elif forgiven is None or violation.scaled > forgiven.scaled:
            forgiven = violation
    passes = all(violation.grade.passes for violation in found)
    if tolerance and passes and (found or forgiven) and problem.has_integers():
        # Only a miss that was let pass can hide a big M on a column that is not an integer itself.
        pins = pinned(problem, check.whole, tolerance, deadline)
        again = _Check(problem, point, tolerance, deadline, pins).misses() if pins else ()
        grave = [miss for miss in again if not miss.grade.passes and miss.scaled > MOST_EXCUSED]
        if grave:
            return sorted(grave, key=_gravity)
    found.sort(key=_gravity)
    return found if forgiven is None else [*found, forgiven]


def _gravity(violation: Violation) -> tuple[int, bool, mpq, mpq]:
    """A column that should be whole comes first: it is the cause of what its rows then show."""
    is_effect = violation.kind is not Kind.INTEGRALITY
    return violation.grade.value, is_effect, -violation.scaled, -violation.absolute


class _Check:
    """`pins` are values of continuous columns that count as whole too."""

    def __init__(
        self, problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline, pins: Terms
    ) -> None:
        if len(point.values) != len(problem.columns):
            raise ValueError("the point needs one value for each column")
        self.problem = problem
        self.tolerance = tolerance
        self.deadline = deadline
        self.printed = RowSums(point.values, deadline)
        self.printed_radii = RowSums(point.radii, deadline)
        self.whole = made_whole(problem, point.values, tolerance)
        for j, value in pins.items():
            self.whole[j] = value
        self.radii = RowSums(without_whole_radii(problem, point).radii, deadline)
        self.sizes = Sizes(problem, self.whole, deadline, pins)

    def misses(self) -> Iterator[Violation]:
        columns, rows, deadline = self.problem.columns, self.problem.rows, self.deadline
        for index in range(len(columns)):
            if index % 4096 == 0:
                deadline.check()
            column = columns[index]
            if (violation := self._bounds(index, column)) is not None:
                yield violation
            if column.integer and (violation := self._integrality(index, column)) is not None:
                yield violation
        for index in range(len(rows)):
            if index % 64 == 0:
                deadline.check()
            if (violation := self._row(index, rows[index])) is not None:
                yield violation
        for index, sos in enumerate(self.problem.sos):
            if (violation := self._sos(index, sos)) is not None:
                yield violation

    def _graded(self, violation: Violation, scale: mpq, digits: mpq) -> Violation:
        """`digits` is how far digits that were not written could move the value."""
        if violation.scaled <= self.tolerance:
            violation.grade = Grade.FORGIVEN
        elif digits and violation.absolute <= self.tolerance * scale + digits:
            violation.explained = True
            if self.tolerance:
                is_small = violation.scaled <= MOST_EXCUSED
                violation.grade = Grade.FORGIVEN if is_small else Grade.UNCLEAR
        return violation

    def _bounds(self, index: int, column: Column) -> Violation | None:
        value = self.whole[index] if column.integer else self.printed.values[index]
        limit = missed(value, column.lower, column.upper)
        if limit is None or (column.semicontinuous and value == 0):
            return None
        if column.semicontinuous and abs(value) <= self.tolerance:
            limit = ZERO
        scale = max(ONE, abs(limit - value)) if column.integer else max(ONE, abs(limit), abs(value))
        kind = Kind.SEMICONTINUOUS if column.semicontinuous else Kind.BOUND
        violation = Violation(kind, index, column.name, column.line, value, limit, scale)
        return self._graded(violation, scale, self.radii.values[index])

    def _integrality(self, index: int, column: Column) -> Violation | None:
        value = self.printed.values[index]
        if value.denominator == 1:
            return None
        nearest = nearest_integer(value)
        violation = Violation(
            Kind.INTEGRALITY, index, column.name, column.line, value, nearest, ONE
        )
        return self._graded(violation, ONE, ZERO)

    def _row(self, index: int, row: Row) -> Violation | None:
        if row.indicator is not None and self.whole[row.indicator[0]] != row.indicator[1]:
            return None
        value, _ = self.sizes.sums.of(row)
        limit = missed(value, row.lower, row.upper)
        if limit is None:
            return None
        scale = self.sizes.of(row)
        violation = Violation(Kind.ROW, index, row.name, row.line, value, limit, scale)
        if violation.scaled <= self.tolerance:
            violation.grade = self._tolerated(row, violation)
            return violation
        digits = self._reach(row, self.radii)
        if not self.tolerance:
            return self._graded(violation, scale, digits)
        digits += data_reach(row, self.whole, LONG)
        if self._graded(violation, scale, digits).grade is Grade.BROKEN:
            self._trace(row, violation, self.tolerance * scale)
        return violation

    def _tolerated(self, row: Row, violation: Violation) -> Grade:
        """Grade a miss within the tolerance, which takes no account of the row's own units."""
        miss = violation.absolute
        is_large = miss > MOST_EXCUSED
        if violation.scaled <= NOISE or not (
            is_large or miss > MOST_EXCUSED * self.sizes.of(row, ZERO)
        ):
            return Grade.FORGIVEN
        miss -= self._reach(row, self.radii) + data_reach(row, self.whole, MEDIUM)
        columns = self.problem.columns
        rates = [abs(value) for j, value in row.terms.items() if not columns[j].integer]
        unit = min(ONE, max(rates or map(abs, row.terms.values()), default=ONE))
        if row.products or miss <= MOST_EXCUSED * (ONE if is_large else self.sizes.of(row, unit)):
            return Grade.FORGIVEN
        # `a / M - b / M + y <= 1 - 8 / M` is a big-M row that was divided through.
        is_divided = not is_large and 0 < len(rates) < len(row.terms)
        return Grade.LEAK if is_divided else Grade.NOTABLE

    def _trace(self, row: Row, violation: Violation, allowed: mpq) -> None:
        """Grade a miss that the solver may not have had before its values were made whole."""
        printed, _ = self.printed.of(row)
        limit = missed(printed, row.lower, row.upper)
        is_small = violation.scaled <= MOST_EXCUSED
        shift = abs(printed - violation.value)
        # The shift is known only to its printed digits, and those of a near-integer count here.
        hidden = self._reach(row, self.printed_radii)
        if shift:
            violation.kind = Kind.ROUNDED_ROW
            if limit is None or abs(printed - limit) <= allowed + min(shift, hidden):
                violation.grade = Grade.TRICKLE if is_small else Grade.LEAK
                violation.leaking = None if is_small else self._leaking(row)
                return
        if is_small and violation.absolute <= allowed + hidden:
            # A value that is printed as 1 may have been a near-integer that trickled.
            violation.explained = True
            violation.grade = Grade.UNCLEAR

    def _leaking(self, row: Row) -> tuple[int, mpq]:
        printed, whole = self.printed.values, self.whole
        columns = [*row.terms, *(j for pair in row.products or () for j in pair)]
        j = max(columns, key=lambda k: abs(row.terms.get(k, ONE) * (printed[k] - whole[k])))
        return j, whole[j]

    def _reach(self, row: Row, radii: RowSums) -> mpq:
        if row.products and any(radii.values[i] or radii.values[j] for i, j in row.products):
            return reach(row.terms, row.products, Vector(self.whole, radii.values))
        return radii.magnitude(row)

    def _sos(self, index: int, sos: Sos) -> Violation | None:
        """The miss is the largest member that must be zero."""
        members = strays(sos, self.printed.values)
        if not members:
            return None
        excess = abs(self.printed.values[members[0]])
        violation = Violation(Kind.SOS, index, sos.name, sos.line, excess, ZERO, ONE)
        return self._graded(violation, ONE, ZERO)
