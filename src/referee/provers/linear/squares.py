"""Writes a convex quadratic form as a sum of squares, or finds a direction in which it is not.

An exact LDL^T swells on dense matrices. So one in floating point is taken, of the matrix with a
slightly smaller diagonal: what that leaves over outweighs the rounding errors.
"""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from math import frexp, inf, ldexp, sqrt
from typing import Any, Final, NamedTuple

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Products, Terms
from referee.linear.vipr.convexity import Square
from referee.linear.vipr.rounding import LARGEST_RAISE
from referee.provers.linear.proof import approximate

Matrix = dict[int, dict[int, Any]]
"""Symmetric, by rows, of fractions or of floats."""

# Bits of fractions that an exact factorisation may work through: at first, and for a singular one.
_EASY: Final = 200_000
_HARD: Final = 10_000_000
_DENSE: Final = 40
_ROUNDING: Final = 4e-15
_RAISES: Final = (mpq(1, 10**12), LARGEST_RAISE)


class NotConvex(Exception):
    def __init__(self, direction: Terms) -> None:
        self.direction = direction


class _Pivot(NamedTuple):
    """The square `weight * (x[column] + rest)^2`."""

    column: int
    weight: Any
    rest: dict[int, Any]


class _TooLong(Exception):
    pass


def sum_of_squares(
    products: Products, may_raise: Callable[[int], bool], deadline: Deadline
) -> tuple[list[Square], Terms]:
    """The squares, and by how much they take some diagonal entries to be raised.

    A square's first term is in no later square. Raises `NotConvex`.
    """
    squares: list[Square] = []
    raised: Terms = {}
    for block in _blocks(products):
        found, share = _of_block(block, all(map(may_raise, block)), deadline)
        squares += found
        if share:
            raised |= {j: share * row[j] for j, row in block.items()}
    return squares, raised


def _blocks(products: Products) -> Iterator[Matrix]:
    matrix: Matrix = {}
    for (i, j), value in products.items():
        matrix.setdefault(i, {i: ZERO})[j] = value if i == j else value / 2
        matrix.setdefault(j, {j: ZERO})[i] = matrix[i][j]
    while matrix:
        block = dict([matrix.popitem()])
        pending = list(block)
        while pending:
            reached = [j for j in block[pending.pop()] if j in matrix]
            block |= {j: matrix.pop(j) for j in reached}
            pending += reached
        yield block


def _of_block(block: Matrix, may_raise: bool, deadline: Deadline) -> tuple[list[Square], mpq]:
    if (squares := _exactly(block, _EASY, may_raise, deadline)) is not None:
        return squares, ZERO
    if all(0 < approximate(row[j]) < inf for j, row in block.items()):
        if not isinstance(found := _roughly(block, ZERO, deadline), NotConvex):
            return found, ZERO
        if (squares := _exactly(block, _HARD, may_raise, deadline)) is not None:
            return squares, ZERO
        for share in _RAISES if may_raise else ():
            if not isinstance(found := _roughly(block, share, deadline), NotConvex):
                return found, share
        way = {j: mpq(rate) for j, rate in found.direction.items() if abs(rate) < inf}
        if sum(way[i] * way.get(j, ZERO) * a for i in way for j, a in block[i].items()) < ZERO:
            raise NotConvex(way)
    return _exactly(block, inf, False, deadline) or [], ZERO


def _exactly(
    block: Matrix, bits: float, may_raise: bool, deadline: Deadline
) -> list[Square] | None:
    """None if that takes too long, or if a raised diagonal could still help."""
    pivots: list[_Pivot] = []
    try:
        _eliminate({j: dict(row) for j, row in block.items()}, pivots, deadline, bits)
    except _TooLong:
        return None
    except NotConvex:
        if may_raise:
            return None
        raise
    return [(weight, {column: ONE} | rest) for column, weight, rest in pivots]


def _roughly(block: Matrix, share: mpq, deadline: Deadline) -> list[Square] | NotConvex:
    """With whole coefficients, for the matrix whose diagonal is raised by `share` of itself."""
    matrix = {j: {k: approximate(a) for k, a in row.items()} for j, row in block.items()}
    roots = {j: sqrt(row[j]) for j, row in matrix.items()}
    total = sum(roots.values())
    for j, row in matrix.items():
        row[j] += float(share) * row[j] - _ROUNDING * roots[j] * total
    pivots: list[_Pivot] = []
    try:
        _eliminate(matrix, pivots, deadline, None)
    except NotConvex as failure:
        return failure
    places = 54 - frexp(min(roots.values()))[1]
    squares = []
    for column, weight, rest in pivots:
        factor = ldexp(sqrt(weight), places)
        terms = {j: mpq(round(factor * value)) for j, value in ({column: 1.0} | rest).items()}
        squares.append((mpq(4) ** -places, {j: value for j, value in terms.items() if value}))
    return squares


def _eliminate(
    matrix: Matrix, pivots: list[_Pivot], deadline: Deadline, bits: float | None
) -> None:
    """The shortest row first. `bits` limits the work on fractions, and is None for floats."""
    queue = [(len(row), j) for j, row in matrix.items()]
    heapify(queue)
    while queue:
        length, column = heappop(queue)
        if column not in matrix or len(matrix[column]) != length:
            continue
        deadline.check()
        if bits is None and length > _DENSE:
            return _eliminate_dense(matrix, pivots, deadline)
        row = matrix.pop(column)
        weight = row.pop(column)
        if weight <= 0 and (weight or any(row.values())):
            other = max(row, key=lambda j: abs(row[j])) if not weight else None
            if other is None:
                raise _way_down({column: weight / weight}, pivots)
            rate = -(abs(matrix[other][other]) + 1) / row[other]
            raise _way_down({column: rate, other: rate / rate}, pivots)
        if bits is not None:
            bits -= length * length * (weight.numerator * weight.denominator).bit_length()
            if bits < 0:
                raise _TooLong
        rest = {j: value / weight for j, value in row.items() if value}
        for j, value in row.items():
            target = matrix[j]
            del target[column]
            # An entry that has cancelled must add no zeros to its row, which their columns lack.
            for k, factor in rest.items() if value else ():
                target[k] = target.get(k, 0) - value * factor
            heappush(queue, (len(target), j))
        if weight:
            pivots.append(_Pivot(column, weight, rest))
    return None


def _eliminate_dense(matrix: Matrix, pivots: list[_Pivot], deadline: Deadline) -> None:
    import numpy as np

    columns = list(matrix)
    place = {j: k for k, j in enumerate(columns)}
    dense = np.zeros((len(columns), len(columns)))
    for j, row in matrix.items():
        dense[place[j], [place[k] for k in row]] = list(row.values())
    for k, column in enumerate(columns):
        deadline.check()
        dense[k, k:] -= (dense[:k, k] * dense.diagonal()[:k]) @ dense[:k, k:]
        weight = float(dense[k, k])
        if not weight > 0:
            raise _way_down({column: 1.0}, pivots)
        dense[k, k + 1 :] /= weight
        rest = zip(columns[k + 1 :], dense[k, k + 1 :].tolist(), strict=True)
        pivots.append(_Pivot(column, weight, {j: value for j, value in rest if value}))


def _way_down(direction: dict[int, Any], pivots: list[_Pivot]) -> NotConvex:
    """Extend a direction of negative curvature so that it makes each square found so far zero."""
    for column, _, rest in reversed(pivots):
        if rate := -sum(value * direction[j] for j, value in rest.items() if j in direction):
            direction[column] = rate
    return NotConvex(direction)
