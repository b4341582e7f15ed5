"""Exact numbers from text and back. Long digit strings go through GMP, which has no limit."""

import re
from typing import TYPE_CHECKING, Final

from gmpy2 import mpq, mpz

from referee.limits import DEFAULT_LIMITS

if TYPE_CHECKING:
    from mypy_extensions import i64

_MACHINE_DIGITS: Final = 18
_DECIMAL: Final = re.compile(r"([+-]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eEdD]([+-]?\d++))?", re.ASCII)
_FRACTION: Final = re.compile(r"([+-]?\d++)/(0*+[1-9]\d*+)", re.ASCII)
_MAX_EXPONENT: Final = DEFAULT_LIMITS.max_exponent
_TEN: Final = mpz(10)
_POWERS: Final[list[mpz]] = [_TEN**size for size in range(40)]


def short_decimal(text: str) -> tuple[int, int]:
    """The digits of a number like -12.5, and how many follow the point; -1 for any other text.

    Nearly every number has this form, and compiled code reads it in machine integers.
    """
    mantissa: i64 = 0
    digits: i64 = 0
    point: i64 = -1
    sign: i64 = 1
    for k in range(len(text)):
        code: i64 = ord(text[k])
        if ord("0") <= code <= ord("9") and digits < _MACHINE_DIGITS:
            mantissa = mantissa * 10 + code - ord("0")
            digits += 1
        elif code == ord(".") and point < 0:
            point = digits
        elif code == ord("-") and k == 0:
            sign = -1
        else:
            return 0, -1
    if digits == 0:
        return 0, -1
    return sign * mantissa, 0 if point < 0 else digits - point


def split_decimal(text: str, max_exponent: int) -> tuple[int, int] | None:
    """(m, e) such that `text` is m * 10**e; None unless it is a decimal within the limit."""
    mantissa, places = short_decimal(text)
    if places >= 0:
        return mantissa, -places
    # Most of the others are like 1.25e+01.
    if text[-4:-2] in ("e+", "e-") and max_exponent > 99:
        mantissa, places = short_decimal(text[:-4])
        if places >= 0 and text[-2:].isdigit() and text.isascii():
            return mantissa, int(text[-3:]) - places
    match = _DECIMAL.fullmatch(text)
    if match is None:
        return None
    sign, whole, fraction, power = match.groups()
    exponent = _integer(power) if power else 0
    if abs(exponent) > max_exponent:
        return None
    return _integer(sign + whole + fraction), exponent - len(fraction)


def _integer(digits: str) -> int:
    return int(digits) if len(digits) < 600 else int(mpz(digits.removeprefix("+")))


def scaled(mantissa: int, exponent: int) -> mpq:
    """`mantissa * 10**exponent`."""
    if exponent == 0:
        return mpq(mantissa)
    size = abs(exponent)
    power = _POWERS[size] if size < len(_POWERS) else _TEN**size
    return mpq(mantissa * power) if exponent > 0 else mpq(mantissa, power)


def parse_number(text: str, max_exponent: int = _MAX_EXPONENT) -> mpq | None:
    """A decimal such as `1.5e3` or `1.5D3`, or a fraction; None for anything else."""
    parts = split_decimal(text, max_exponent)
    if parts is not None:
        return scaled(parts[0], parts[1])
    match = _FRACTION.fullmatch(text)
    return None if match is None else mpq(_integer(match[1]), _integer(match[2]))


def looks_numeric(text: str) -> bool:
    """Whether `text` is written as a number, however large its exponent."""
    return _DECIMAL.fullmatch(text) is not None or _FRACTION.fullmatch(text) is not None


def why_no_number(text: str, max_exponent: int) -> str:
    """Why `parse_number` refuses `text`."""
    if looks_numeric(text):
        return (
            f"the exponent of {quoted(text)} is past {max_exponent:,}; --max-exponent raises this"
        )
    if looks_numeric(text.replace(",", "")):
        return f"{quoted(text)} is not a number: use a decimal point and no thousands separator"
    return f"{quoted(text)} is not a number"


def quoted(text: str) -> str:
    """A piece of a user's file, fit for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def to_exact(value: object) -> mpq:
    """A Python number or its text. A float counts as the decimal that it prints as.

    Raises ValueError for anything else, infinities included.
    """
    if isinstance(value, mpq):
        return value
    numerator = getattr(value, "numerator", None)
    denominator = getattr(value, "denominator", None)
    if numerator is not None and denominator is not None:
        return mpq(int(numerator), int(denominator))
    text = str(value).strip()
    number = parse_number(text)
    if number is None:
        raise ValueError(why_no_number(text, _MAX_EXPONENT))
    return number


def nearest_integer(value: mpq) -> mpq:
    if value.denominator == 1:
        return value
    return mpq((2 * value.numerator + value.denominator) // (2 * value.denominator))


def exact_text(value: mpq) -> str:
    """As "3" or "-88/7"."""
    return str(value)


def decimal_text(value: mpq) -> str | None:
    """All the digits of `value`; None if they never end."""
    places = value.denominator.bit_length()
    shifted = value * _TEN**places
    return _with_point(shifted.numerator, -places, 21) if shifted.denominator == 1 else None


def short_text(value: mpq, digits: int = 10) -> str:
    """`value` for a person, rounded to `digits` significant digits; modest integers in full."""
    if value.denominator == 1 and abs(value) < _TEN ** max(digits + 5, 7):
        return str(value)
    exponent = magnitude(value) - digits + 1
    if digits >= 10 and 0 < exponent <= 5:
        # Zeros in place of the last digits would read as exact.
        exponent = 0
    return _with_point(nearest_integer(value * scaled(1, -exponent)).numerator, exponent, 7)


def magnitude(value: mpq) -> int:
    """The e with 10**e <= |value| < 10**(e + 1), for a value that is not zero."""
    estimate = len(str(abs(value.numerator))) - len(str(value.denominator))
    return estimate if abs(value) >= scaled(1, estimate) else estimate - 1


def _with_point(mantissa: mpz, exponent: int, most_zeros: int) -> str:
    """`mantissa * 10**exponent`, with an exponent where it would be padded by many zeros."""
    if mantissa == 0:
        return "0"
    sign = "-" if mantissa < 0 else ""
    padded = str(abs(mantissa))
    digits = padded.rstrip("0")
    point = len(padded) + exponent
    if point < -3 or point - len(digits) > most_zeros:
        return f"{sign}{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1}"
    if point <= 0:
        return f"{sign}0.{'0' * -point}{digits}"
    if point >= len(digits):
        return sign + digits.ljust(point, "0")
    return f"{sign}{digits[:point]}.{digits[point:]}"
