"""Check a point against a problem, exactly or by the MIPLIB checker's scaled tolerance."""

from collections.abc import Iterator
from typing import Final

from gmpy2 import lcm, mpq, mpz

from referee.limits import NEVER, Deadline
from referee.linear.answer import Vector
from referee.linear.numbers import nearest_integer
from referee.linear.packed import PackedMatrix
from referee.linear.problem import ONE, ZERO, Column, Problem, Products, Row, Sos, Terms
from referee.linear.violation import Kind, Violation

DEFAULT_TOLERANCE: Final = mpq(1, 100_000)
_HALF: Final = mpq(1, 2)
_LARGEST_DENOMINATOR: Final = 10**400


def activity(row: Row, point: list[mpq]) -> mpq:
    positive, negative = _sums(row.terms, row.products, point)
    return positive + negative


def objective_value(problem: Problem, point: list[mpq]) -> mpq:
    positive, negative = _sums(_costs(problem), problem.products, point)
    return problem.constant + positive + negative


def objective_holds(problem: Problem, point: list[mpq], claimed: mpq, tolerance: mpq) -> bool:
    return assess_objective(problem, point, claimed, tolerance)[1]


def assess_objective(
    problem: Problem, point: list[mpq], claimed: mpq, tolerance: mpq
) -> tuple[mpq, bool]:
    """The point's value, and whether `claimed` is within the tolerance of it."""
    positive, negative = _sums(_costs(problem), problem.products, point)
    value = problem.constant + positive + negative
    return value, bool(abs(value - claimed) <= tolerance * max(ONE, abs(claimed), positive))


def objective_radius(problem: Problem, point: Vector) -> mpq:
    """How far the digits that were not printed can move the point's value."""
    return _reach(_costs(problem), problem.products, point)


def is_feasible(problem: Problem, point: list[mpq], deadline: Deadline = NEVER) -> bool:
    """Whether every constraint holds exactly."""
    return next(_Check(problem, Vector.exact(point), ZERO, deadline).violations(), None) is None


def violations(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> list[Violation]:
    """What the point misses by more than the tolerance, worst first."""
    return assess(problem, point, tolerance, deadline)[0]


def assess(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> tuple[list[Violation], Violation | None]:
    """The violations, and the worst miss that the tolerance forgives."""
    check = _Check(problem, point, tolerance, deadline)
    found = sorted(check.violations(), key=lambda violation: -violation.scaled)
    return found, check.forgiven


class _Point:
    """Sums rows at some values. Packed rows are summed all at once, in whole numbers."""

    def __init__(self, values: list[mpq], deadline: Deadline) -> None:
        self.values = values
        self._deadline = deadline
        self._matrix: PackedMatrix | None = None
        self._sums: list[int] = []
        self._denominator = mpz(1)

    def sums(self, row: Row) -> tuple[mpq, mpq]:
        """The row's activity, and the sum of its positive terms."""
        if row.packed is not None and self._matrix is None:
            self._sum_all(row.packed)
        if row.packed is not self._matrix or not self._sums or row.products:
            positive, negative = _sums(row.terms, row.products, self.values)
            return positive + negative, positive
        above, below = self._sums[2 * row.place], self._sums[2 * row.place + 1]
        return mpq(above + below, self._denominator), mpq(above, self._denominator)

    def size(self, row: Row) -> mpq:
        """The sum of the magnitudes of the row's terms."""
        value, positive = self.sums(row)
        return 2 * positive - value

    def _sum_all(self, matrix: PackedMatrix) -> None:
        self._matrix = matrix
        common = mpz(1)
        for denominator in {value.denominator for value in self.values}:
            common = lcm(common, denominator)
            if common > _LARGEST_DENOMINATOR:
                return
        numerators = [int(v.numerator * (common // v.denominator)) if v else 0 for v in self.values]
        self._sums = matrix.sums(numerators, self._deadline)
        self._denominator = common * matrix.denominator


class _Whole:
    """The integer columns of a printed point."""

    def __init__(self, problem: Problem, point: Vector, deadline: Deadline) -> None:
        columns = problem.columns
        rounded = [
            nearest_integer(point.values[j]) if columns[j].integer else ZERO
            for j in range(len(columns))
        ]
        self.rounded = _Point(rounded, deadline)
        self.lost_units = _Point([r if r > _HALF else ZERO for r in point.radii], deadline)
        """The radii of those that were printed without their last digits."""
        self._others = _Point([ZERO if column.integer else ONE for column in columns], deadline)

    def spans(self, row: Row) -> bool:
        """Whether the row has no other columns."""
        others = self._others.values
        if any(others[i] or others[j] for i, j in row.products or ()):
            return False
        return not self._others.size(row)


class _Check:
    def __init__(self, problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline) -> None:
        if len(point.values) != len(problem.columns):
            raise ValueError("the point needs one value for each column")
        self.problem = problem
        self.printed = point
        self.values = point.values
        self.tolerance = tolerance
        self.deadline = deadline
        self.point = _Point(point.values, deadline)
        self.radii = _Point(point.radii, deadline)
        self.whole = (
            _Whole(problem, point, deadline) if tolerance and problem.has_integers() else None
        )
        self.forgiven: Violation | None = None

    def violations(self) -> Iterator[Violation]:
        columns, rows, deadline = self.problem.columns, self.problem.rows, self.deadline
        for index in range(len(columns)):
            if index % 4096 == 0:
                deadline.check()
            column = columns[index]
            if (violation := self._bounds(index, column)) is not None:
                yield violation
            if column.integer and (violation := self._integrality(index)) is not None:
                yield violation
        for index in range(len(rows)):
            if index % 64 == 0:
                deadline.check()
            if (violation := self._row(index, rows[index])) is not None:
                yield violation
        for index, sos in enumerate(self.problem.sos):
            if (violation := self._sos(index, sos)) is not None:
                yield violation

    def _tolerates(self, violation: Violation) -> bool:
        if violation.scaled > self.tolerance:
            return False
        if self.forgiven is None or violation.scaled > self.forgiven.scaled:
            self.forgiven = violation
        return True

    def _of_column(self, kind: Kind, index: int, limit: mpq, scale: mpq) -> Violation | None:
        column = self.problem.columns[index]
        violation = Violation(
            kind, index, column.name, column.line, self.values[index], limit, scale
        )
        if self._tolerates(violation):
            return None
        violation.explained = self._within(violation, scale, self.printed.radii[index])
        return violation

    def _within(self, violation: Violation, scale: mpq, reach: mpq) -> bool:
        return bool(violation.absolute <= self.tolerance * scale + reach)

    def _bounds(self, index: int, column: Column) -> Violation | None:
        value = self.values[index]
        limit = _missed(value, column.lower, column.upper)
        if limit is None:
            return None
        scale = max(ONE, abs(limit), abs(value))
        if not column.semicontinuous:
            return self._of_column(Kind.BOUND, index, limit, scale)
        if value == 0:
            return None
        if abs(value) <= self.tolerance:
            limit, scale = ZERO, ONE
        return self._of_column(Kind.SEMICONTINUOUS, index, limit, scale)

    def _integrality(self, index: int) -> Violation | None:
        value = self.values[index]
        if value.denominator == 1:
            return None
        return self._of_column(Kind.INTEGRALITY, index, nearest_integer(value), ONE)

    def _row(self, index: int, row: Row) -> Violation | None:
        if row.indicator is not None:
            column, trigger = row.indicator
            if abs(self.values[column] - trigger) > self.tolerance:
                return None
        value, positive = self.point.sums(row)
        limit = _missed(value, row.lower, row.upper)
        if limit is not None:
            scale = max(ONE, abs(limit), positive)
            violation = Violation(Kind.ROW, index, row.name, row.line, value, limit, scale)
            if not self._tolerates(violation):
                reach = _row_reach(row, self.values, self.radii)
                violation.explained = self._within(violation, scale, reach)
                return violation
        if self.whole is None or not self.whole.spans(row):
            return None
        return self._rounded_row(index, row, self.whole)

    def _rounded_row(self, index: int, row: Row, whole: _Whole) -> Violation | None:
        """Whole numbers carry no rounding error, so their size earns the row no allowance."""
        value, _ = whole.rounded.sums(row)
        limit = _missed(value, row.lower, row.upper)
        if limit is None:
            return None
        scale = max(ONE, abs(limit))
        violation = Violation(Kind.ROUNDED_ROW, index, row.name, row.line, value, limit, scale)
        reach = _row_reach(row, self.values, whole.lost_units)
        return None if self._within(violation, scale, reach) else violation

    def _sos(self, index: int, sos: Sos) -> Violation | None:
        """The miss is the largest member outside the best choice of neighbours."""
        sizes = [abs(self.values[member]) for member in sos.members()]
        order = sorted(range(len(sizes)), key=lambda place: -sizes[place])
        for rank in range(1, min(len(order), sos.kind + 1)):
            if max(order[: rank + 1]) - min(order[: rank + 1]) >= sos.kind:
                excess = sizes[order[rank]]
                violation = Violation(Kind.SOS, index, sos.name, sos.line, excess, ZERO, ONE)
                return None if excess == 0 or self._tolerates(violation) else violation
        return None


def _missed(value: mpq, lower: mpq | None, upper: mpq | None) -> mpq | None:
    """The limit that `value` is beyond; of two crossed limits, the farther."""
    if lower is not None and value < lower:
        return upper if upper is not None and value - upper > lower - value else lower
    return upper if upper is not None and value > upper else None


def _row_reach(row: Row, values: list[mpq], radii: _Point) -> mpq:
    if row.products:
        return _reach(row.terms, row.products, Vector(values, radii.values))
    return radii.size(row)


def _costs(problem: Problem) -> Terms:
    return {j: column.cost for j, column in enumerate(problem.columns) if column.cost}


def _sums(terms: Terms, products: Products | None, point: list[mpq]) -> tuple[mpq, mpq]:
    """The sums of the positive and of the negative terms."""
    parts = [value * point[j] for j, value in terms.items() if point[j]]
    if products:
        parts += [value * point[i] * point[j] for (i, j), value in products.items()]
    positive = negative = ZERO
    for part in parts:
        if part > ZERO:
            positive += part
        else:
            negative += part
    return positive, negative


def _reach(terms: Terms, products: Products | None, point: Vector) -> mpq:
    """How far an expression can move while each value stays within its radius."""
    values, radii = point.values, point.radii
    reach = ZERO
    for j, value in terms.items():
        if radii[j]:
            reach += abs(value) * radii[j]
    for (i, j), value in (products or {}).items():
        widest = (abs(values[i]) + radii[i]) * (abs(values[j]) + radii[j])
        reach += abs(value) * (widest - abs(values[i] * values[j]))
    return reach
