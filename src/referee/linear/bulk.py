"""Reads the plain lines of a large COLUMNS section a block at a time, in whole numbers.

A line is plain if it goes on with the column of the line above, and holds only known constraints
and short decimals. Every other line is left to the ordinary reader, which so finds every error.
"""

from collections.abc import Callable
from typing import Final

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from referee.linear.packed import BAND, PLACES, PackedMatrix

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_WIDEST: Final = 128
_MOST_DIGITS: Final = 18
_UNKNOWN: Final = -2


class Bulk:
    def __init__(self, rows: dict[str, int], matrix: PackedMatrix) -> None:
        """`rows` has each row's place in the matrix, or -1 for an N row."""
        self._matrix = matrix
        names = [n for n in rows if len(n) < _WIDEST and n.isascii() and n.isprintable()] or [" "]
        self._width = (max(map(len, names)) // 8 + 1) * 8
        spelled = np.array(names, f"S{self._width}").view(np.uint64).reshape(len(names), -1)
        order = np.argsort(_digests(spelled))
        self._spelled = spelled[order]
        self._digests = _digests(self._spelled)
        self._places = np.array([rows.get(name, _UNKNOWN) for name in names])[order]

    def read(self, block: str, read_line: Callable[[int, str], int]) -> tuple[int, int]:
        """Take the lines up to one that may end the section: how many, and their length.

        `read_line` gets each line that is not plain, with its place, and gives the open column.
        """
        if not block.isascii():
            return 0, 0
        text = np.frombuffer(f" {block}{' ' * _WIDEST}".encode(), np.uint8)
        ends = np.flatnonzero(text == ord("\n"))
        if np.count_nonzero(text < ord(" ")) != len(ends) + block.count("\t"):
            return 0, 0
        is_blank = text <= ord(" ")
        edges = np.flatnonzero(is_blank[1:] != is_blank[:-1]) + 1
        starts, sizes = edges[::2], edges[1::2] - edges[::2]
        begins = np.append(1, ends + 1)
        firsts = np.searchsorted(starts, begins)
        fields = np.diff(firsts)
        count = int(np.argmin(np.append((fields > 2) & is_blank[begins[:-1]], False)))
        if count == 0 or sizes.max() >= _WIDEST:
            return 0, 0
        firsts, fields = firsts[:count], fields[:count]
        lines = np.append(np.arange(count), np.flatnonzero(fields == 5))
        pairs = np.append(firsts + 1, firsts[fields == 5] + 3)
        rows = self._rows(_words(text, starts[pairs], sizes[pairs], self._width))
        mantissas, places, is_short = _decimals(text, starts[pairs + 1], sizes[pairs + 1])
        names = _words(text, starts[firsts], sizes[firsts], int(sizes[firsts].max()))
        # Below a line with an unknown row, which may be a marker, no column is known to be open.
        is_plain = np.append(False, (names[1:] == names[:-1]).all(1))
        is_plain[1:] &= rows[: count - 1] != _UNKNOWN
        is_plain &= (fields == 3) | (fields == 5)
        is_plain[lines[(rows < 0) | ~is_short]] = False
        others = np.flatnonzero(~is_plain)
        spans = zip(others.tolist(), begins[others].tolist(), ends[others].tolist(), strict=True)
        opened = np.array([read_line(k, block[start - 1 : end - 1]) for k, start, end in spans])
        taken = is_plain[lines]
        columns = opened[np.cumsum(~is_plain) - 1][lines[taken]]
        self._store(rows[taken], columns, mantissas[taken], places[taken])
        return count, int(ends[count - 1])

    def _rows(self, words: Bytes) -> Integers:
        spelled = words.view(np.uint64)
        digests = _digests(spelled)
        # In order, the searches stay in the processor's cache.
        order = np.argsort(digests)
        found = np.empty_like(order)
        found[order] = np.searchsorted(self._digests, digests[order]) % len(self._digests)
        is_same = (self._spelled.take(found, 0) == spelled).all(1)
        return np.where(is_same, self._places[found], _UNKNOWN)

    def _store(self, rows: Integers, columns: Integers, digits: Integers, places: Integers) -> None:
        order = np.argsort(rows)
        words = np.column_stack([(columns * BAND + rows % BAND) * PLACES + places, digits])[order]
        bands, starts = np.unique(rows[order] // BAND, return_index=True)
        for band, part in zip(bands.tolist(), np.split(words, starts)[1:], strict=True):
            self._matrix.bands[band].frombytes(part.tobytes())
        self._matrix.most_places = max(self._matrix.most_places, int(places.max(initial=0)))

    def finish(self) -> bool:
        """Put the coefficients in the order of their columns, and tell whether none is repeated."""
        for band in filter(None, self._matrix.bands):
            words = np.frombuffer(band, np.int64).reshape(-1, 2)
            words[:] = words[np.argsort(words[:, 0])]
            if not np.diff(words[:, 0] // PLACES).all():
                return False
        return True


def _words(text: Bytes, starts: Integers, sizes: Integers, width: int) -> Bytes:
    """The first `width` characters of each word, padded with zeros."""
    words: Bytes = sliding_window_view(text, width)[starts]
    words *= np.tri(width + 1, width, -1, np.uint8).take(np.minimum(sizes, width), 0)
    return words


def _digests(spelled: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """They only say where to look for a name: it is then compared in full."""
    factors = np.cumprod(np.full(spelled.shape[1], 0x9E3779B97F4A7C15, np.uint64))
    return np.asarray((spelled ^ (spelled >> np.uint64(29))) @ factors, np.uint64)


def _decimals(text: Bytes, starts: Integers, sizes: Integers) -> tuple[Integers, Integers, Flags]:
    """Mantissas and places, and which words are like -12.5 or 1.25e+01 and not below 1e-8."""
    letter, sign, tens, ones = (text[starts + sizes - k].astype(np.int64) for k in (4, 3, 2, 1))
    has_power = (sizes > 4) & ((letter | 32) == ord("e")) & _is_digit(tens) & _is_digit(ones)
    has_power &= (sign == ord("+")) | (sign == ord("-"))
    power = (10 * (tens - ord("0")) + ones - ord("0")) * has_power
    places = np.where(sign == ord("-"), power, -power)
    is_negative = text[starts] == ord("-")
    starts, sizes = starts + is_negative, sizes - is_negative - 4 * has_power
    mantissas, is_short = np.zeros(len(starts), np.int64), np.ones(len(starts), np.bool_)
    digits, decimals, points = np.zeros((3, len(starts)), np.uint8)
    for codes in _words(text, starts, sizes, max(1, int(sizes.max()))).T.copy():
        is_digit, is_point = _is_digit(codes), codes == ord(".")
        is_short &= is_digit | is_point | (codes == 0)
        mantissas *= is_digit * np.uint8(9) + 1
        mantissas += is_digit * (codes - ord("0"))
        digits += is_digit & ((digits > 0) | (codes > ord("0")))
        decimals += is_digit & (points > 0)
        points += is_point
    places += decimals
    # A longer mantissa has overflowed, and is not used. No word is long enough to overflow a count.
    is_short &= (points < 2) & (digits > 0) & (digits <= _MOST_DIGITS)
    is_short &= (places >= 0) & (places < digits + 8)
    return np.where(is_negative, -mantissas, mantissas), places, is_short


def _is_digit(codes: Integers | Bytes) -> Flags:
    return (codes >= ord("0")) & (codes <= ord("9"))
