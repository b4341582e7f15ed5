"""Exact sums of a row's or an objective's terms at a point."""

from typing import Final

from gmpy2 import lcm, mpq, mpz

from referee.limits import Deadline
from referee.linear.answer import Vector
from referee.linear.packed import PackedMatrix
from referee.linear.problem import ONE, ZERO, Products, Row, Terms

_LARGEST_DENOMINATOR: Final = 10**400


class RowSums:
    """Sums rows at some values. Packed rows are summed all at once, in whole numbers."""

    def __init__(self, values: list[mpq], deadline: Deadline) -> None:
        self.values = values
        self._is_zero = not any(values)
        self._deadline = deadline
        self._matrix: PackedMatrix | None = None
        self._sums: list[int] = []
        self._denominator = mpz(1)

    def of(self, row: Row) -> tuple[mpq, mpq]:
        """The row's activity, and the sum of its positive terms."""
        if self._is_zero:
            return ZERO, ZERO
        if row.packed is not None and self._matrix is None:
            self._sum_all(row.packed)
        if row.packed is not self._matrix or not self._sums or row.products:
            positive, negative = signed_sums(row.terms, row.products, self.values)
            return positive if negative is ZERO else positive + negative, positive
        above, below = self._sums[2 * row.place], self._sums[2 * row.place + 1]
        return mpq(above + below, self._denominator), mpq(above, self._denominator)

    def magnitude(self, row: Row) -> mpq:
        """The sum of the magnitudes of the row's terms."""
        value, positive = self.of(row)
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


def signed_sums(terms: Terms, products: Products | None, point: list[mpq]) -> tuple[mpq, mpq]:
    """The sums of the positive and of the negative terms."""
    positive = negative = ZERO
    for j, value in terms.items():
        if part := point[j]:
            if value is not ONE:
                part = value * part
            if part > ZERO:
                positive = part if positive is ZERO else positive + part
            else:
                negative = part if negative is ZERO else negative + part
    if products:
        parts = [value * point[i] * point[j] for (i, j), value in products.items()]
        positive += sum([part for part in parts if part > ZERO], ZERO)
        negative += sum([part for part in parts if part < ZERO], ZERO)
    return positive, negative


def reach(terms: Terms, products: Products | None, point: Vector) -> mpq:
    """How far an expression can move while each value stays within its radius."""
    values, radii = point.values, point.radii
    total = ZERO
    for j, value in terms.items():
        if radii[j]:
            total += abs(value) * radii[j]
    for (i, j), value in (products or {}).items():
        widest = (abs(values[i]) + radii[i]) * (abs(values[j]) + radii[j])
        total += abs(value) * (widest - abs(values[i] * values[j]))
    return total
