"""Real algebraic numbers, exactly.

An irrational is a minimal polynomial and a place among its real roots, so equal numbers look
alike. A sum or a product is a root of a resultant, and shrinking intervals tell which.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, total_ordering
from typing import Any, Final

from flint import fmpq, fmpz_mpoly_ctx, fmpz_poly

from referee.smt.syntax.numbers import integer_text, normal
from referee.smt.theories.algebraic_roots import isolating_intervals
from referee.verdict import Reason, Undecided

# FLINT cannot be interrupted, so what it is given must be small enough to finish.
MAX_DEGREE: Final = 512
MAX_COEFFICIENT_BITS: Final = 50_000

_X, _Y = fmpz_mpoly_ctx.get(("x", "y"), "lex").gens()


@total_ordering
class Algebraic:
    """The root of an irreducible polynomial that has `index` real roots below it.

    It lies strictly between `low` and `high`, and no other root does.
    """

    def __init__(self, polynomial: Any, index: int, low: Fraction, high: Fraction) -> None:
        self.polynomial = polynomial
        self.index = index
        self.low = low
        self.high = high
        self._identity = (index, *map(int, polynomial.coeffs()))
        self._positive_below = self._is_positive_at(low)

    def _is_positive_at(self, point: Fraction | int) -> bool:
        return bool(self.polynomial(fmpq(point.numerator, point.denominator)) > 0)

    def _exceeds(self, point: Fraction | int) -> bool:
        if self.low < point < self.high:
            return self._is_positive_at(point) == self._positive_below
        return point <= self.low

    def refine(self) -> None:
        middle = (self.low + self.high) / 2
        if self._exceeds(middle):
            self.low = middle
        else:
            self.high = middle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebraic) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __gt__(self, other: "Real") -> bool:
        if not isinstance(other, Algebraic):
            return self._exceeds(other)
        if self == other:
            return False
        while self.low < other.high and other.low < self.high:
            self.refine()
            other.refine()
        return self.low >= other.high

    def __floor__(self) -> int:
        while self.low // 1 != self.high // 1:
            self.refine()
        return self.low // 1

    def __add__(self, other: "Real") -> "Real":
        if other == 0:
            return self
        shifted = sum(c * (_X - _Y) ** power for power, c in enumerate(_coefficients(self, other)))
        return _combine(operator.add, self, other, shifted)

    def __mul__(self, other: "Real") -> "Real":
        if other == 0 or other == 1:
            return 0 if other == 0 else self
        coefficients = _coefficients(self, other)
        degree = len(coefficients) - 1
        scaled = sum(c * _X**power * _Y ** (degree - power) for power, c in enumerate(coefficients))
        return _combine(operator.mul, self, other, scaled)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Real":
        return self * -1

    def __abs__(self) -> "Real":
        return self if self > 0 else -self

    def __sub__(self, other: "Real") -> "Real":
        return 0 if self == other else self + -other

    def __rsub__(self, other: "Real") -> "Real":
        return -self + other

    def __truediv__(self, other: "Real") -> "Real":
        return self * (other._inverse() if isinstance(other, Algebraic) else 1 / Fraction(other))

    def __rtruediv__(self, other: "Real") -> "Real":
        return self._inverse() * other

    def __pow__(self, exponent: int) -> "Real":
        base: Any = self if exponent >= 0 else self._inverse()
        result: Any = 1
        for digit in f"{abs(exponent):b}":
            result = result * result * (base if digit == "1" else 1)
            admit_polynomial(1, _height(result))
        return _real(result)

    def _inverse(self) -> "Real":
        while self.low <= 0 <= self.high:
            self.refine()
        roots = real_roots(fmpz_poly(self.polynomial.coeffs()[::-1]))
        return next(root for root in roots if 1 / self.high < root < 1 / self.low)

    def __str__(self) -> str:
        monomials = [
            _monomial_text(int(coefficient), power)
            for power, coefficient in enumerate(self.polynomial.coeffs())
            if coefficient
        ]
        return f"(root-obj (+ {' '.join(reversed(monomials))}) {self.index + 1})"


Real = int | Fraction | Algebraic


def real_roots(polynomial: Any) -> list[Real]:
    """The real roots from the least up, each as often as it is repeated."""
    admit_polynomial(polynomial.degree(), polynomial.height_bits())
    roots: list[Any] = []
    for factor, multiplicity in polynomial.factor()[1]:
        roots += _roots_of_irreducible(tuple(map(int, factor.coeffs()))) * multiplicity
    return sorted(roots)


@lru_cache(maxsize=1024)
def _roots_of_irreducible(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    if len(coefficients) == 2:
        return (_real(Fraction(-coefficients[0], coefficients[1])),)
    polynomial: Any = fmpz_poly(list(coefficients))
    intervals = enumerate(isolating_intervals(coefficients))
    return tuple(Algebraic(polynomial, index, low, high) for index, (low, high) in intervals)


def _real(number: Any) -> Real:
    result: Real = normal(number)
    return result


def _minimal_polynomial(number: Real) -> Any:
    if isinstance(number, Algebraic):
        return number.polynomial
    return fmpz_poly([-number.numerator, number.denominator])


def _height(number: Real) -> int:
    return int(_minimal_polynomial(number).height_bits())


def _coefficients(left: Algebraic, right: Real) -> list[Any]:
    """Those of `left`, unless its resultant with `right` would be too large."""
    degrees = left.polynomial.degree(), _minimal_polynomial(right).degree()
    admit_polynomial(
        degrees[0] * degrees[1], degrees[1] * _height(left) + degrees[0] * _height(right)
    )
    return list(left.polynomial.coeffs())


def _combine(
    operation: Callable[[Any, Any], Any], left: Algebraic, right: Real, relation: Any
) -> Real:
    """The result of `operation`, given that `relation` is zero at x = result and y = `right`."""
    in_y = sum(c * _Y**power for power, c in enumerate(_minimal_polynomial(right).coeffs()))
    resultant = relation.resultant(in_y, "y")
    terms = resultant.to_dict()
    polynomial = fmpz_poly([terms.get((power, 0), 0) for power in range(max(terms)[0] + 1)])
    candidates = set(real_roots(polynomial))
    while len(candidates) > 1:
        corners = [operation(a, b) for a in _narrower(left) for b in _narrower(right)]
        candidates = {root for root in candidates if min(corners) <= root <= max(corners)}
    return candidates.pop()


def _narrower(number: Real) -> tuple[Fraction | int, ...]:
    if not isinstance(number, Algebraic):
        return (number,)
    number.refine()
    return number.low, number.high


def admit_polynomial(degree: int, bits: int) -> None:
    if degree > MAX_DEGREE or bits > MAX_COEFFICIENT_BITS:
        raise Undecided(
            f"an algebraic number needs a degree above {MAX_DEGREE} "
            f"or coefficients of more than {MAX_COEFFICIENT_BITS:,} bits",
            Reason.UNSUPPORTED,
        )


def _monomial_text(coefficient: int, power: int) -> str:
    digits = integer_text(abs(coefficient))
    factor = digits if coefficient > 0 else f"(- {digits})"
    if power == 0:
        return factor
    variable = "x" if power == 1 else f"(^ x {power})"
    return variable if coefficient == 1 else f"(* {factor} {variable})"
