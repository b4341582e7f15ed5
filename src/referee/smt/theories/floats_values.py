"""Floating-point values, and the one rounding step that every operator ends with.

A finite number is an integer times a power of two. That power is never multiplied out, so the
cost of an operation does not depend on the range of the exponent.
"""

from enum import Enum
from typing import NamedTuple, assert_never


class RoundingMode(Enum):
    RNE = "roundNearestTiesToEven"
    RNA = "roundNearestTiesToAway"
    RTP = "roundTowardPositive"
    RTN = "roundTowardNegative"
    RTZ = "roundTowardZero"

    def __str__(self) -> str:
        return self.name


class Dyadic(NamedTuple):
    """The number `mantissa * 2 ** exponent`."""

    mantissa: int
    exponent: int

    @property
    def top(self) -> int:
        """The magnitude is below `2 ** top` and, unless it is zero, at least half of that."""
        return self.exponent + self.mantissa.bit_length()

    def in_units(self, unit: int, mode: RoundingMode) -> int:
        """The number divided by `2 ** unit`, rounded to an integer."""
        if unit <= self.exponent:
            return self.mantissa << (self.exponent - unit)
        # Everything below half a unit rounds alike, however far below it is.
        dropped = min(unit - self.exponent, self.mantissa.bit_length() + 1)
        floor = self.mantissa >> dropped
        rest, half = self.mantissa - (floor << dropped), 1 << (dropped - 1)
        match mode:
            case RoundingMode.RNE:
                up = rest > half or (rest == half and floor % 2 == 1)
            case RoundingMode.RNA:
                up = rest > half or (rest == half and floor >= 0)
            case RoundingMode.RTP:
                up = rest > 0
            case RoundingMode.RTN:
                up = False
            case RoundingMode.RTZ:
                up = rest > 0 and floor < 0
            case unexpected:
                assert_never(unexpected)
        return floor + up


class Format(NamedTuple):
    """The indices of a FloatingPoint sort. The precision counts the hidden bit."""

    exponent_bits: int
    precision: int

    @property
    def infinite(self) -> int:
        """The magnitude field of an infinity. Finite numbers lie below it, in their order."""
        return ((1 << self.exponent_bits) - 1) << (self.precision - 1)

    @property
    def least_unit(self) -> int:
        """The exponent of the smallest subnormal number."""
        return 3 - (1 << (self.exponent_bits - 1)) - self.precision

    def zero(self, negative: bool) -> "Float":
        return Float(self, negative, 0)

    def infinity(self, negative: bool) -> "Float":
        return Float(self, negative, self.infinite)

    def nan(self) -> "Float":
        return Float(self, False, self.infinite + 1)

    def from_bits(self, bits: int) -> "Float":
        """The value of an IEEE 754 interchange encoding."""
        unsigned = self.exponent_bits + self.precision - 1
        magnitude = bits & ((1 << unsigned) - 1)
        if magnitude > self.infinite:
            return self.nan()
        return Float(self, bits != magnitude, magnitude)

    def round(self, number: Dyadic, mode: RoundingMode, negative_zero: bool = False) -> "Float":
        """The correctly rounded number. `negative_zero` is the sign of an exact zero."""
        if number.mantissa == 0:
            return self.zero(negative_zero)
        negative = number.mantissa < 0
        unit = max(number.top - self.precision, self.least_unit)
        # The hidden bit, and a carry out of the significand, each add one to the exponent field.
        field = (unit - self.least_unit) << (self.precision - 1)
        magnitude = field + abs(number.in_units(unit, mode))
        if magnitude < self.infinite:
            return Float(self, negative, magnitude)
        inwards = mode in (RoundingMode.RTZ, RoundingMode.RTP if negative else RoundingMode.RTN)
        return Float(self, negative, self.infinite - inwards)


class Float(NamedTuple):
    """`magnitude` is the exponent and significand fields side by side. There is one NaN."""

    format: Format
    negative: bool
    magnitude: int

    @property
    def is_nan(self) -> bool:
        return self.magnitude > self.format.infinite

    @property
    def is_infinite(self) -> bool:
        return self.magnitude == self.format.infinite

    @property
    def is_finite(self) -> bool:
        return self.magnitude < self.format.infinite

    @property
    def is_zero(self) -> bool:
        return self.magnitude == 0

    @property
    def is_normal(self) -> bool:
        return self.is_finite and self.magnitude.bit_length() >= self.format.precision

    @property
    def is_subnormal(self) -> bool:
        return 0 < self.magnitude.bit_length() < self.format.precision

    @property
    def rank(self) -> int:
        """Orders all values but NaN as numbers, with both zeros alike."""
        return -self.magnitude if self.negative else self.magnitude

    @property
    def bits(self) -> int:
        return self.negative << (sum(self.format) - 1) | self.magnitude

    def exact(self) -> Dyadic:
        """The value of a finite number."""
        stored = self.format.precision - 1
        above_least = max((self.magnitude >> stored) - 1, 0)
        mantissa = self.magnitude - (above_least << stored)
        exponent = self.format.least_unit + above_least
        return Dyadic(-mantissa if self.negative else mantissa, exponent)

    def with_sign(self, negative: bool) -> "Float":
        return self if self.is_nan else Float(self.format, negative, self.magnitude)

    def __str__(self) -> str:
        exponent_bits, precision = self.format
        if self.is_finite and not self.is_zero:
            digits = f"{self.bits:0{exponent_bits + precision}b}"
            split = 1 + exponent_bits
            return f"(fp #b{digits[0]} #b{digits[1:split]} #b{digits[split:]})"
        sign = "-" if self.negative else "+"
        name = "NaN" if self.is_nan else sign + ("zero" if self.is_zero else "oo")
        return f"(_ {name} {exponent_bits} {precision})"
