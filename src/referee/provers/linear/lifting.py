"""Solves linear systems whose rational factors would swell, by Dixon's p-adic lifting.

The matrix is factored once modulo a prime. Each solve with those factors gives one more digit, in
base p, of every unknown, and with enough digits the fractions can be recovered.
"""

from collections.abc import Callable
from itertools import count
from typing import Final

from gmpy2 import isqrt, lcm, mpq, mpz

from referee.limits import Deadline
from referee.linear.problem import Terms
from referee.provers.linear.lu import Factors, SwellingFractions

Integers = dict[int, mpz]

_PRIME: Final = mpz(2) ** 521 - 1
# A fraction that leaves this many bits of the modulus unused is almost surely no accident.
_SPARE_BITS: Final = 32


class LiftedFactors:
    """Does what `Factors` does over the rationals."""

    def __init__(self, rows: dict[int, Terms], deadline: Deadline) -> None:
        self._deadline = deadline
        self._scales = {i: _denominator(row) for i, row in rows.items()}
        whole = {i: _times(row, self._scales[i]) for i, row in rows.items()}
        residues = {i: {j: a for j, a in row.items() if a % _PRIME} for i, row in whole.items()}
        self._factors = Factors(residues, deadline, _PRIME)
        self.rows, self.columns = self._factors.rows, self._factors.columns
        self._by_row: dict[int, Integers] = {i: {} for i in self.rows}
        self._by_column: dict[int, Integers] = {j: {} for j in self.columns}
        for i in self.rows:
            for j in self.columns.intersection(whole[i]):
                self._by_row[i][j] = self._by_column[j][i] = whole[i][j]

    def solve(self, sides: Terms) -> Terms:
        scaled = {i: side * self._scales[i] for i, side in sides.items()}
        return _lift(self._by_row, self._factors.solve, scaled, self._deadline)

    def solve_transposed(self, sides: Terms) -> Terms:
        solution = _lift(self._by_column, self._factors.solve_transposed, sides, self._deadline)
        return {i: value * self._scales[i] for i, value in solution.items()}


def factored(matrix: Callable[[], dict[int, Terms]], deadline: Deadline) -> Factors | LiftedFactors:
    try:
        return Factors(matrix(), deadline)
    except SwellingFractions:
        return LiftedFactors(matrix(), deadline)


def _denominator(terms: Terms) -> mpz:
    return lcm(1, *{value.denominator for value in terms.values()})


def _times(terms: Terms, scale: mpz) -> Integers:
    return {key: (value * scale).numerator for key, value in terms.items()}


def _product(row: Integers, values: Integers) -> mpz:
    return sum([entry * values[j] for j, entry in row.items() if j in values], mpz(0))


def _lift(
    matrix: dict[int, Integers],
    solve_modulo: Callable[[Integers], Integers],
    sides: Terms,
    deadline: Deadline,
) -> Terms:
    scale = _denominator(sides)
    wanted = _times(sides, scale)
    residual = wanted
    digits: Integers = {}
    modulus = mpz(1)
    next_attempt = 1
    for place in count(1):
        latest = solve_modulo(dict(residual))
        for j, digit in latest.items():
            digits[j] = digits.get(j, 0) + digit * modulus
        modulus *= _PRIME
        if place == next_attempt:
            next_attempt += 1 + place // 6
            numerators, common = _recovered(digits, modulus, deadline)
            if common and all(
                _product(row, numerators) == common * wanted.get(i, 0) for i, row in matrix.items()
            ):
                break
        residual = {
            i: left // _PRIME
            for i, row in matrix.items()
            if (left := residual.get(i, 0) - _product(row, latest))
        }
    denominator = common * scale
    solution = {}
    for j, numerator in numerators.items():
        deadline.check()
        if numerator:
            solution[j] = mpq(numerator, denominator)
    return solution


def _recovered(digits: Integers, modulus: mpz, deadline: Deadline) -> tuple[Integers, mpz]:
    """Short numerators and their one denominator, which is 0 if more digits are needed."""
    limit = isqrt(modulus) >> _SPARE_BITS
    common = mpz(1)
    numerators: Integers = {}
    for j, value in digits.items():
        deadline.check()
        numerator, factor = _fraction(value * common % modulus, modulus, limit)
        if factor != 1:
            common *= factor
            if common > limit:
                return {}, mpz(0)
            numerators = {k: earlier * factor for k, earlier in numerators.items()}
        numerators[j] = numerator
    return numerators, common


def _fraction(residue: mpz, modulus: mpz, limit: mpz) -> tuple[mpz, mpz]:
    """A numerator within the limit and a denominator for the residue, by Euclid's algorithm."""
    above, numerator, previous, denominator = modulus, residue, mpz(0), mpz(1)
    while numerator > limit:
        quotient, remainder = divmod(above, numerator)
        above, numerator = numerator, remainder
        previous, denominator = denominator, previous - quotient * denominator
    return (numerator, denominator) if denominator > 0 else (-numerator, -denominator)
