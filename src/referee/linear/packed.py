"""A constraint matrix in 16 bytes a coefficient, taken in an MPS file's order.

A coefficient is worth mantissa / 10**places. Rows are summed in whole numbers, so checking a point
creates no fraction for any coefficient. They are kept in bands, so that the sums that are being
made stay in the processor's cache.
"""

from array import array
from collections.abc import Iterator
from typing import Final

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.linear.numbers import scaled

PLACES: Final = 64
POWERS: Final[list[int]] = [10**places for places in range(PLACES)]
BAND: Final = 2048
_CHUNK: Final = 4096
_LONG: Final = 1 << 61
"""A stored mantissa of `_LONG + k` stands for the kth of those that a machine word cannot hold."""


class PackedMatrix:
    def __init__(self) -> None:
        self._height = 0
        self.most_places = 0
        self.bands: list[array[int]] = []
        """Pairs of words: the column, the row in its band and the places; then the mantissa."""
        self._long: list[int] = []
        self._unpacked: list[dict[int, mpq]] = []

    def add_row(self) -> int:
        if self._height % BAND == 0:
            self.bands.append(array("q"))
        self._height += 1
        return self._height - 1

    def append(self, row: int, column: int, mantissa: int, places: int) -> None:
        """Give a row a coefficient in a later column than any that it has."""
        self.most_places = max(self.most_places, places)
        if not -_LONG < mantissa < _LONG:
            self._long.append(mantissa)
            mantissa = _LONG + len(self._long) - 1
        key = (column * BAND + row % BAND) * PLACES + places
        self.bands[row // BAND].fromlist([key, mantissa])

    @property
    def denominator(self) -> int:
        return POWERS[self.most_places]

    def sums(self, point: list[int], deadline: Deadline) -> list[int]:
        """Row i's positive terms at 2i and its negative ones at 2i + 1, times `denominator`."""
        sums = [0] * (2 * self._height)
        for first_row, words in self._chunks(deadline):
            for k in range(0, len(words), 2):
                row, column, mantissa, places = self._coefficient(words[k], words[k + 1])
                if value := point[column]:
                    if places != self.most_places:
                        mantissa *= POWERS[self.most_places - places]
                    term = mantissa * value
                    sums[2 * (first_row + row) + (1 if term < 0 else 0)] += term
        return sums

    def long_rows(self, deadline: Deadline) -> set[int]:
        """The rows with a coefficient that is not whole and has ten or more significant digits."""
        rows: set[int] = set()
        for first_row, words in self._chunks(deadline):
            for k in range(0, len(words), 2):
                row, _, mantissa, places = self._coefficient(words[k], words[k + 1])
                while places and mantissa % 10 == 0:
                    mantissa //= 10
                    places -= 1
                if places and abs(mantissa) >= POWERS[9]:
                    rows.add(first_row + row)
        return rows

    def terms(self, row: int) -> dict[int, mpq]:
        """The first call unpacks every row, and nothing may be appended after it."""
        if not self._unpacked:
            self._unpacked = self._unpack()
        return self._unpacked[row]

    def _unpack(self) -> list[dict[int, mpq]]:
        rows: list[dict[int, mpq]] = [{} for _ in range(self._height)]
        shared: dict[int, mpq] = {}
        for first_row, words in self._chunks(NEVER):
            for k in range(0, len(words), 2):
                row, column, mantissa, places = self._coefficient(words[k], words[k + 1])
                value = shared.get(mantissa * PLACES + places)
                if value is None:
                    value = shared[mantissa * PLACES + places] = scaled(mantissa, -places)
                rows[first_row + row][column] = value
        return rows

    def _coefficient(self, key: int, stored: int) -> tuple[int, int, int, int]:
        """The row in its band, the column, the mantissa and the places."""
        mantissa = stored if stored < _LONG else self._long[stored - _LONG]
        return key // PLACES % BAND, key // (PLACES * BAND), mantissa, key % PLACES

    def _chunks(self, deadline: Deadline) -> Iterator[tuple[int, list[int]]]:
        for number, band in enumerate(self.bands):
            for start in range(0, len(band), _CHUNK):
                deadline.check()
                yield number * BAND, band[start : start + _CHUNK].tolist()
