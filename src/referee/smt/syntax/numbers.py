"""Exact numbers. An integer is an `int` in either sort; any other rational is a `Fraction`.

`fractions` and gmpy2 are imported only when a number needs them, to keep start-up short.
"""

from collections.abc import Callable
from typing import Any, Final

# Python converts no more digits than this at once, and takes quadratic time to do it.
_SHORT_DIGITS: Final = 600
_SHORT_BITS: Final = 1900
LONG_BITS: Final = 4096
"""Work on a longer number takes long enough to look at the clock, and to count its memory."""
_GMP_BITS: Final = 1 << 15


def parse_integer(digits: str) -> int:
    if len(digits) <= _SHORT_DIGITS:
        return int(digits)
    import gmpy2

    return int(gmpy2.mpz(digits, 10))


def integer_text(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    import gmpy2

    return str(gmpy2.mpz(number))


def parse_decimal(text: str) -> Any:
    whole, _, fraction = text.partition(".")
    fraction = fraction.rstrip("0")
    scale: Any = 10
    return quotient(parse_integer(whole + fraction), scale ** len(fraction))


def quotient(dividend: Any, divisor: Any) -> Any:
    """Exact division of two reals; the divisor is not zero."""
    if _needs_gmp(dividend, divisor):
        from referee.smt.syntax.long_numbers import ratio

        return ratio(dividend, divisor)
    if isinstance(dividend, int) and isinstance(divisor, int):
        if dividend % divisor == 0:
            return dividend // divisor
        import fractions

        return fractions.Fraction(dividend, divisor)
    real: Any = dividend
    return normal(real / divisor)


def operate(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """`operation(left, right)`, in nearly linear time however long the numbers are."""
    if not _needs_gmp(left, right):
        return operation(left, right)
    from referee.smt.syntax.long_numbers import operate_long

    return operate_long(operation, left, right)


def _needs_gmp(left: Any, right: Any) -> bool:
    if bit_size(left) <= _GMP_BITS and bit_size(right) <= _GMP_BITS:
        return False
    return hasattr(left, "denominator") and hasattr(right, "denominator")


def normal(number: Any) -> Any:
    """The number as an `int`, if it is one."""
    if isinstance(number, int):
        return number
    return number.numerator if getattr(number, "denominator", 0) == 1 else number


def bit_size(number: Any) -> int:
    """Bits in the larger of numerator and denominator; 0 for an irrational."""
    if isinstance(number, int):
        return number.bit_length()
    numerator = int(getattr(number, "numerator", 0))
    denominator = int(getattr(number, "denominator", 0))
    return max(numerator.bit_length(), denominator.bit_length())
