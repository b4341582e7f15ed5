"""Arithmetic on long numbers with GMP. Python divides and reduces them in quadratic time."""

import numbers
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz


@numbers.Rational.register
class _Reduced(NamedTuple):
    """`Fraction` takes a rational as it is, where it would reduce two integers again."""

    numerator: int
    denominator: int


def operate_long(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """The result of `operation` on two rationals, as an `int`, a `Fraction` or a truth value."""
    result = operation(_to_gmp(left), _to_gmp(right))
    return result if isinstance(result, bool) else _from_gmp(result)


def ratio(dividend: Any, divisor: Any) -> Any:
    return _from_gmp(mpq(_to_gmp(dividend)) / _to_gmp(divisor))


def _to_gmp(number: Any) -> Any:
    return mpz(number) if isinstance(number, int) else mpq(number)


def _from_gmp(number: Any) -> Any:
    reduced: Any = _Reduced(int(number.numerator), int(number.denominator))
    return reduced.numerator if reduced.denominator == 1 else Fraction(reduced)
