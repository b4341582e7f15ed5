"""Check a point against a problem, exactly or by the MIPLIB checker's scaled tolerance."""

from collections.abc import Iterator
from math import lcm
from typing import Final

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.linear.answer import Vector
from referee.linear.numbers import nearest_integer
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
    positive, negative = _sums(_costs(problem), problem.products, point)
    miss = abs(problem.constant + positive + negative - claimed)
    return bool(miss <= tolerance * max(ONE, abs(claimed), positive))


def objective_radius(problem: Problem, point: Vector) -> mpq:
    """How far the digits that were not printed can move the point's value."""
    return _reach(_costs(problem), problem.products, point)


def is_feasible(problem: Problem, point: list[mpq], deadline: Deadline = NEVER) -> bool:
    """Whether every constraint holds exactly."""
    return next(_Check(problem, Vector.exact(point), ZERO).violations(deadline), None) is None


def violations(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> list[Violation]:
    """What the point misses by more than the tolerance, worst first."""
    return assess(problem, point, tolerance, deadline)[0]


def assess(
    problem: Problem, point: Vector, tolerance: mpq, deadline: Deadline = NEVER
) -> tuple[list[Violation], Violation | None]:
    """The violations, and the worst miss that the tolerance forgives."""
    check = _Check(problem, point, tolerance)
    found = sorted(check.violations(deadline), key=lambda violation: -violation.scaled)
    return found, check.forgiven


class _Point:
    """Values, and the same as integers over one denominator unless that would be huge."""

    def __init__(self, values: list[mpq]) -> None:
        self.values = values
        self.denominator = 1
        self.numerators: list[int] | None = None
        for denominator in {value.denominator for value in values}:
            self.denominator = lcm(self.denominator, int(denominator))
            if self.denominator > _LARGEST_DENOMINATOR:
                return
        common = mpq(self.denominator)
        self.numerators = [int(value * common) if value else 0 for value in values]

    def sums(self, row: Row) -> tuple[mpq, mpq]:
        """The row's activity, and the sum of its positive terms."""
        if row.packed is None or row.products or self.numerators is None:
            positive, negative = _sums(row.terms, row.products, self.values)
            return positive + negative, positive
        above, below, denominator = row.packed.sums(self.numerators)
        denominator *= self.denominator
        return mpq(above + below, denominator), mpq(above, denominator)


class _Check:
    def __init__(self, problem: Problem, point: Vector, tolerance: mpq) -> None:
        if len(point.values) != len(problem.columns):
            raise ValueError("the point needs one value for each column")
        self.problem = problem
        self.printed = point
        self.values = point.values
        self.tolerance = tolerance
        self.point = _Point(point.values)
        self.rounded: _Point | None = None
        self.forgiven: Violation | None = None

    def violations(self, deadline: Deadline) -> Iterator[Violation]:
        columns, rows = self.problem.columns, self.problem.rows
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
                reach = _reach(row.terms, row.products, self.printed)
                violation.explained = self._within(violation, scale, reach)
                return violation
        if self.tolerance and self._has_only_integers(row):
            return self._rounded_row(index, row)
        return None

    def _has_only_integers(self, row: Row) -> bool:
        columns = self.problem.columns
        for i, j in row.products or ():
            if not (columns[i].integer and columns[j].integer):
                return False
        if row.packed is None:
            return all(columns[j].integer or not value for j, value in row.terms.items())
        packed = row.packed
        return all(
            columns[packed.columns[k]].integer or packed.is_zero(k)
            for k in range(len(packed.columns))
        )

    def _rounded_row(self, index: int, row: Row) -> Violation | None:
        """Whole numbers carry no rounding error, so their size earns the row no allowance."""
        if self.rounded is None:
            self.rounded = _Point(
                [v if v.denominator == 1 else nearest_integer(v) for v in self.values]
            )
        value, _ = self.rounded.sums(row)
        limit = _missed(value, row.lower, row.upper)
        if limit is None:
            return None
        scale = max(ONE, abs(limit))
        violation = Violation(Kind.ROUNDED_ROW, index, row.name, row.line, value, limit, scale)
        return None if self._within(violation, scale, self._lost_units(row)) else violation

    def _lost_units(self, row: Row) -> mpq:
        """How far the row moves with those integers that were printed without their last digits."""
        radii = self.printed.radii
        terms = {j: value for j, value in row.terms.items() if radii[j] > _HALF}
        products = {
            (i, j): value
            for (i, j), value in (row.products or {}).items()
            if max(radii[i], radii[j]) > _HALF
        }
        return _reach(terms, products, self.printed)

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
