"""IEEE 754 arithmetic: first the special values, then the exact result, rounded once."""

import math
from typing import Any, Final

from referee.smt.theories.floats_values import Dyadic, Float, Format, RoundingMode
from referee.verdict import Reason, Undecided

# Python divides in quadratic time, which is too slow for integers longer than this.
_LONG_BITS: Final = 20_000
# With this many bits beyond the precision, one more can stand for all the rest.
_GUARD_BITS: Final = 2
# A modular power cannot be interrupted. It squares the modulus for each bit of the exponent.
_MOST_REMAINDER_WORK: Final = 1 << 25


def add(mode: RoundingMode, x: Float, y: Float) -> Float:
    if x.is_finite and y.is_finite:
        return _round_sum(mode, x.exact(), x.negative, y)
    if x.is_nan or y.is_nan or (x.is_infinite and y.is_infinite and x != y):
        return x.format.nan()
    return x if x.is_infinite else y


def subtract(mode: RoundingMode, x: Float, y: Float) -> Float:
    return add(mode, x, y.with_sign(not y.negative))


def multiply(mode: RoundingMode, x: Float, y: Float) -> Float:
    negative = x.negative != y.negative
    if x.is_finite and y.is_finite:
        return x.format.round(_product(x, y), mode, negative)
    if x.is_nan or y.is_nan or x.is_zero or y.is_zero:
        return x.format.nan()
    return x.format.infinity(negative)


def fused_multiply_add(mode: RoundingMode, x: Float, y: Float, z: Float) -> Float:
    if not (x.is_finite and y.is_finite):
        return add(mode, multiply(mode, x, y), z)
    return _round_sum(mode, _product(x, y), x.negative != y.negative, z) if z.is_finite else z


def divide(mode: RoundingMode, x: Float, y: Float) -> Float:
    negative = x.negative != y.negative
    if x.is_nan or y.is_nan or (x.is_zero and y.is_zero) or (x.is_infinite and y.is_infinite):
        return x.format.nan()
    if x.is_infinite or y.is_zero:
        return x.format.infinity(negative)
    if x.is_zero or y.is_infinite:
        return x.format.zero(negative)
    return x.format.round(_quotient(x.exact(), y.exact(), x.format.precision), mode)


def square_root(mode: RoundingMode, x: Float) -> Float:
    if x.rank < 0:
        return x.format.nan()
    if x.is_zero or not x.is_finite:
        return x
    mantissa, exponent = x.exact()
    shift = 2 * (x.format.precision + _GUARD_BITS) + exponent % 2
    root, rest = _integer_root(mantissa << shift)
    return x.format.round(_sticky(root, (exponent - shift) // 2, rest != 0), mode)


def remainder(x: Float, y: Float) -> Float:
    """`x - n * y`, where `n` is the integer nearest to `x / y`, and even on a tie."""
    if not x.is_finite or y.is_nan or y.is_zero:
        return x.format.nan()
    if y.is_infinite or x.is_zero or x.exact().top < y.exact().top - 1:
        return x
    dividend, divisor = x.exact(), y.exact()
    unit = min(dividend.exponent, divisor.exponent)
    modulus = _fast(abs(divisor.mantissa) << (divisor.exponent - unit))
    if (dividend.exponent - unit).bit_length() * modulus.bit_length() > _MOST_REMAINDER_WORK:
        raise Undecided("fp.rem is not computed in so wide a format", Reason.UNSUPPORTED)
    # Twice the modulus keeps the parity of the quotient.
    power = pow(2, dividend.exponent - unit, 2 * modulus)
    odd, rest = divmod(dividend.mantissa * power % (2 * modulus), modulus)
    if 2 * rest > modulus or (2 * rest == modulus and odd):
        rest -= modulus
    return x.format.round(Dyadic(int(rest), unit), RoundingMode.RNE, x.negative)


def round_to_integral(mode: RoundingMode, x: Float) -> Float:
    if not x.is_finite or x.exact().exponent >= 0:
        return x
    return x.format.round(Dyadic(x.exact().in_units(0, mode), 0), mode, x.negative)


def convert(target: Format, mode: RoundingMode, x: Float) -> Float:
    if x.is_finite:
        return target.round(x.exact(), mode, x.negative)
    return target.nan() if x.is_nan else target.infinity(x.negative)


def from_real(target: Format, mode: RoundingMode, real: Any) -> Float:
    if real == 0:
        return target.zero(False)
    if hasattr(real, "denominator"):
        ratio = _quotient(Dyadic(real.numerator, 0), Dyadic(real.denominator, 0), target.precision)
        return target.round(ratio, mode)
    shift = needed = target.precision + _GUARD_BITS + 1
    while (floor := math.floor(real * (1 << shift))).bit_length() < needed:
        shift *= 2
    return target.round(_sticky(floor, -shift, True), mode)


def to_integer(mode: RoundingMode, x: Float, least: int, most: int) -> int | None:
    """The rounded number, if it lies from `least` to `most`."""
    if not x.is_finite or x.exact().top > most.bit_length() + 1:
        return None
    integer = x.exact().in_units(0, mode)
    return integer if least <= integer <= most else None


def _round_sum(mode: RoundingMode, first: Dyadic, first_negative: bool, second: Float) -> Float:
    agreed = first_negative == second.negative
    negative_zero = first_negative if agreed else mode is RoundingMode.RTN
    total = _sum(first, second.exact(), second.format.precision)
    return second.format.round(total, mode, negative_zero)


def _sum(first: Dyadic, second: Dyadic, precision: int) -> Dyadic:
    """A number that rounds to `precision` bits as the sum does."""
    if first.mantissa == 0 or second.mantissa == 0:
        return first if first.mantissa else second
    large, small = (first, second) if first.top >= second.top else (second, first)
    negligible = min(large.exponent, large.top - precision) - _GUARD_BITS - 1
    if small.top < negligible:
        small = Dyadic(1 if small.mantissa > 0 else -1, negligible)
    unit = min(large.exponent, small.exponent)
    return Dyadic(sum(part.mantissa << (part.exponent - unit) for part in (large, small)), unit)


def _product(x: Float, y: Float) -> Dyadic:
    left, right = x.exact(), y.exact()
    return Dyadic(int(_fast(left.mantissa) * right.mantissa), left.exponent + right.exponent)


def _quotient(dividend: Dyadic, divisor: Dyadic, precision: int) -> Dyadic:
    """A number that rounds to `precision` bits as the quotient does."""
    shift = precision + _GUARD_BITS + divisor.mantissa.bit_length()
    floor, rest = divmod(_fast(dividend.mantissa << shift), divisor.mantissa)
    return _sticky(int(floor), dividend.exponent - shift - divisor.exponent, rest != 0)


def _sticky(floor: int, exponent: int, inexact: bool) -> Dyadic:
    """`floor` units, and half a unit more where the true number lies above it."""
    return Dyadic(2 * floor + inexact, exponent - 1)


def _fast(number: int) -> Any:
    if number.bit_length() <= _LONG_BITS:
        return number
    import gmpy2

    return gmpy2.mpz(number)


def _integer_root(number: int) -> tuple[int, int]:
    if number.bit_length() <= _LONG_BITS:
        root = math.isqrt(number)
        return root, number - root * root
    import gmpy2

    long_root, rest = gmpy2.isqrt_rem(number)
    return int(long_root), int(rest)
