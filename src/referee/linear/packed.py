"""A constraint matrix in about 15 bytes a coefficient, column by column as an MPS file gives it.

A coefficient is three ints, its row, `mantissa` and `places`, and is worth mantissa / 10**places.
Rows are summed in whole numbers, so checking a point creates no fraction for any coefficient.
"""

import marshal
from collections.abc import Iterator
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.numbers import scaled

PLACES: Final = 64
POWERS: Final[list[int]] = [10**places for places in range(PLACES)]
_NEXT_COLUMN: Final = -1
"""Stands in place of a row where a column begins."""
_CHUNK: Final = 3 * 2048
# Later versions spend time on looking for shared objects.
_MARSHAL_VERSION: Final = 2


class PackedMatrix:
    def __init__(self) -> None:
        self._height = 0
        self._most_places = 0
        self._full: list[bytes] = []
        self._open: list[int] = []
        self._unpacked: list[dict[int, mpq]] = []

    def add_row(self) -> int:
        self._height += 1
        return self._height - 1

    def add_column(self) -> None:
        if len(self._open) >= _CHUNK:
            self._full.append(marshal.dumps(self._open, _MARSHAL_VERSION))
            self._open = []
        self.append(_NEXT_COLUMN, 0, 0)

    def append(self, row: int, mantissa: int, places: int) -> None:
        """Give the last column a coefficient in a row where it has none."""
        self._most_places = max(self._most_places, places)
        self._open.append(row)
        self._open.append(mantissa)
        self._open.append(places)

    @property
    def denominator(self) -> int:
        return POWERS[self._most_places]

    def sums(self, point: list[int], deadline: Deadline) -> list[int]:
        """Row i's positive terms at 2i and its negative ones at 2i + 1, times `denominator`."""
        sums = [0] * (2 * self._height)
        column = -1
        value = 0
        for chunk in self._chunks():
            deadline.check()
            for k in range(0, len(chunk), 3):
                row = chunk[k]
                if row == _NEXT_COLUMN:
                    column += 1
                    value = point[column]
                elif value:
                    term = chunk[k + 1] * POWERS[self._most_places - chunk[k + 2]] * value
                    sums[2 * row + (1 if term < 0 else 0)] += term
        return sums

    def terms(self, row: int) -> dict[int, mpq]:
        """The first call unpacks every row, and nothing may be appended after it."""
        if not self._unpacked:
            self._unpacked = self._unpack()
        return self._unpacked[row]

    def _unpack(self) -> list[dict[int, mpq]]:
        rows: list[dict[int, mpq]] = [{} for _ in range(self._height)]
        shared: dict[int, mpq] = {}
        column = -1
        for chunk in self._chunks():
            for k in range(0, len(chunk), 3):
                if chunk[k] == _NEXT_COLUMN:
                    column += 1
                    continue
                key = chunk[k + 1] * PLACES + chunk[k + 2]
                value = shared.get(key)
                if value is None:
                    value = shared[key] = scaled(chunk[k + 1], -chunk[k + 2])
                rows[chunk[k]][column] = value
        return rows

    def _chunks(self) -> Iterator[list[int]]:
        for packed in self._full:
            yield marshal.loads(packed)
        yield self._open
