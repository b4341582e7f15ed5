"""A constraint matrix in 12 bytes a coefficient, column by column as an MPS file gives it.

A packed decimal is the int `mantissa * PLACES + places`, worth `mantissa / 10**places`. Rows are
summed in whole numbers, so checking a point creates no fraction for any coefficient.
"""

from array import array
from collections.abc import MutableSequence
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.numbers import scaled

_PLACE_BITS: Final = 6
PLACES: Final = 1 << _PLACE_BITS
POWERS: Final[list[int]] = [10**places for places in range(PLACES)]


def pack(mantissa: int, exponent: int) -> int | None:
    """`mantissa * 10**exponent` as a packed decimal, if it has that form."""
    if not -PLACES < exponent < PLACES:
        return None
    if exponent > 0:
        mantissa, exponent = mantissa * POWERS[exponent], 0
    return (mantissa << _PLACE_BITS) - exponent


class Sum:
    """A row's terms, added up by sign."""

    __slots__ = ("negative", "positive")

    def __init__(self) -> None:
        self.positive = 0
        self.negative = 0


class PackedMatrix:
    def __init__(self) -> None:
        self.height = 0
        self._starts: MutableSequence[int] = array("q")
        self._rows: MutableSequence[int] = array("i")
        self._decimals: MutableSequence[int] = array("q")
        self._most_places = 0
        self._unpacked: list[dict[int, mpq]] = []

    def add_row(self) -> int:
        self.height += 1
        return self.height - 1

    def add_column(self) -> None:
        self._starts.append(len(self._rows))

    def append(self, row: int, packed: int) -> None:
        """Give the last column a coefficient in a row where it has none."""
        self._most_places = max(self._most_places, packed % PLACES)
        self._rows.append(row)
        try:
            self._decimals.append(packed)
        except OverflowError:
            self._decimals = [*self._decimals, packed]

    @property
    def denominator(self) -> int:
        return POWERS[self._most_places]

    def sums(self, point: list[int], deadline: Deadline) -> list[Sum]:
        """Each row at `point`, times `denominator`."""
        sums = [Sum() for _ in range(self.height)]
        for column in range(len(self._starts)):
            if column % 1024 == 0:
                deadline.check()
            value = point[column]
            if value == 0:
                continue
            for k in range(self._starts[column], self._end(column)):
                packed = self._decimals[k]
                term = packed // PLACES * value
                missing = self._most_places - packed % PLACES
                if missing:
                    term *= POWERS[missing]
                total = sums[self._rows[k]]
                if (packed < 0) == (value < 0):
                    total.positive += term
                else:
                    total.negative += term
        return sums

    def terms(self, row: int) -> dict[int, mpq]:
        """The first call unpacks every row, and nothing may be appended after it."""
        if not self._unpacked:
            values = {
                each: scaled(each // PLACES, -(each % PLACES)) for each in set(self._decimals)
            }
            unpacked: list[dict[int, mpq]] = [{} for _ in range(self.height)]
            for column in range(len(self._starts)):
                for k in range(self._starts[column], self._end(column)):
                    unpacked[self._rows[k]][column] = values[self._decimals[k]]
            self._unpacked = unpacked
        return self._unpacked[row]

    def _end(self, column: int) -> int:
        return self._starts[column + 1] if column + 1 < len(self._starts) else len(self._rows)
