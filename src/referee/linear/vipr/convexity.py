"""Tangent planes to a quadratic objective, and the proof that they lie on one side of it.

The products, negated if they are maximised, less a sum of squares, leave a remainder. Since
|2ab| <= a^2 + b^2, the remainder is at least `-sum(e x^2)`, where each column's shortfall e is
what its diagonal entry lacks of the other entries' sizes. No shortfall means convex. With one,
each plane is moved by the most that the shortfall can amount to within the column's bounds.
"""

from collections.abc import Iterator
from typing import Final

from gmpy2 import lcm, mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Products, Terms
from referee.linear.vipr.rules import GREATER, LESS, Constraint, InvalidCertificate
from referee.linear.vipr.statement import Statement
from referee.linear.vipr.sums import add_multiple, slopes_at, value_at

Square = tuple[mpq, Terms]
"""A positive weight, and the sum that is squared."""

# Squares with more terms than this are multiplied out together, as matrices.
_DENSE: Final = 40


class Tangents:
    def __init__(self, statement: Statement, squares: list[Square], deadline: Deadline) -> None:
        self._statement = statement
        self._sign = -1 if statement.maximize else 1
        convex = {pair: self._sign * value for pair, value in statement.products.items()}
        self._lacking = _lacking(convex, squares, deadline)
        self.shortfalls = {j: value for j, value in self._lacking.items() if value > ZERO}
        self._lower, self._upper = box_of(statement)
        for j in self.shortfalls:
            if j not in self._lower or j not in self._upper:
                name = statement.names[j]
                raise InvalidCertificate(f"the squares do not show convexity in {name}")

    def at(self, point: list[mpq]) -> Constraint:
        """The plane that touches the sum of the products at any point, feasible or not."""
        slopes = slopes_at(self._statement.products, point)
        side = -value_at(slopes, point) / 2
        for j, shortfall in self.shortfalls.items():
            reach = max(abs(self._lower[j] - point[j]), abs(self._upper[j] - point[j]))
            side -= self._sign * shortfall * reach * reach
        terms = {j: -slope for j, slope in slopes.items()} | {len(point): ONE}
        return Constraint(terms, self._sign * GREATER, side)

    def bent(self, point: list[mpq], weights: Terms) -> Constraint:
        """The plane, plus `weight * (x - point)^2` for columns that have that much to spare."""
        plane = self.at(point)
        for j, weight in weights.items():
            if not ZERO < weight <= -self._lacking.get(j, ZERO):
                raise InvalidCertificate(f"{self._statement.names[j]} has no such weight to spare")
            tangent = square_tangent(len(point), j, point[j])
            add_multiple(plane.terms, -self._sign * weight, tangent.terms)
            plane.rhs -= self._sign * weight * tangent.rhs
        return plane


def square_tangent(size: int, column: int, value: mpq) -> Constraint:
    """`(x - value)^2 >= 0`. The columns' squares are numbered after the sum of the products."""
    terms = {size + 1 + column: ONE} | ({column: -2 * value} if value else {})
    return Constraint(terms, GREATER, -value * value)


def box_of(statement: Statement) -> tuple[Terms, Terms]:
    """By column, a lower and an upper bound from the constraints that have one term."""
    box: dict[int, Terms] = {GREATER: {}, LESS: {}}
    for constraint in statement.constraints:
        if len(constraint.terms) == 1:
            ((j, value),) = constraint.terms.items()
            for sense in (GREATER, LESS):
                if constraint.sense != (-sense if value > ZERO else sense):
                    box[sense][j] = constraint.rhs / value
    return box[GREATER], box[LESS]


def _lacking(products: Products, squares: list[Square], deadline: Deadline) -> Terms:
    """By column, the shortfall, which is negative where there is some to spare."""
    if any(weight <= ZERO for weight, _ in squares):
        raise InvalidCertificate("a square's weight is not positive")
    remainder = dict(products)
    for i, j, entry in _entries(squares, deadline):
        remainder[i, j] = remainder.get((i, j), ZERO) - (entry if i == j else 2 * entry)
    lacking: Terms = {}
    for (i, j), value in remainder.items():
        share = (-value if i == j else abs(value)) / 2
        lacking[i] = lacking.get(i, ZERO) + share
        lacking[j] = lacking.get(j, ZERO) + share
    return lacking


def _entries(squares: list[Square], deadline: Deadline) -> Iterator[tuple[int, int, mpq]]:
    """Parts of the upper triangle of the symmetric matrix that the squares add up to."""
    dense = []
    for weight, terms in squares:
        deadline.check()
        if len(terms) > _DENSE and all(value.is_integer() for value in terms.values()):
            dense.append((weight, terms))
            continue
        for i, value in terms.items():
            factor = weight * value
            yield from [(i, j, factor * other) for j, other in terms.items() if i <= j]
    if dense:
        yield from _dense_entries(dense, deadline)


def _dense_entries(squares: list[Square], deadline: Deadline) -> Iterator[tuple[int, int, mpq]]:
    from flint import fmpz_mat

    columns = sorted({j for _, terms in squares for j in terms})
    scale = lcm(*[weight.denominator for weight, _ in squares])
    rows = [[int(terms.get(j, 0)) for j in columns] for _, terms in squares]
    weights = [int(weight * scale) for weight, _ in squares]
    weighted = fmpz_mat(
        [[w * value for value in row] for w, row in zip(weights, rows, strict=True)]
    )
    transposed = fmpz_mat(rows).transpose()
    for place, row in enumerate((transposed * weighted).tolist()):
        deadline.check()
        for j, entry in zip(columns[place:], row[place:], strict=True):
            if entry:
                yield columns[place], j, mpq(int(entry), scale)
