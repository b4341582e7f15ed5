"""The part of a file around the lines that a verdict or an error points to."""

from collections.abc import Iterable
from itertools import islice
from typing import Final, NamedTuple

from referee.source import Source

_AROUND: Final = 4
_OPEN_LINES: Final = 80
_MOST_MARKED: Final = 10_000
_WIDEST_MARKED: Final = 20_000
_WIDEST: Final = 300


class Mark(NamedTuple):
    lines: Iterable[int]
    label: str = ""
    """What is meant, where a line may speak of several things."""


class Excerpt(NamedTuple):
    number: int
    text: str
    is_marked: bool
    label: str
    cut: int
    """How many characters of the line are left out."""


class Listing(NamedTuple):
    """The first `shown` lines are open, and `left_out` of the `marked` lines did not fit."""

    lines: list[Excerpt]
    shown: int
    marked: int
    left_out: int


def listing_of(source: Source, marks: Iterable[Mark]) -> Listing | None:
    """The marks that matter most come first."""
    labels: dict[int, list[str]] = {}
    for mark in marks:
        for number in mark.lines:
            labels.setdefault(number, []).extend(filter(None, [mark.label]))
    kept = set(islice(labels, _MOST_MARKED))
    near = {number + step for number in kept for step in range(-_AROUND, _AROUND + 1)}
    lines = []
    for number, text in enumerate(islice(source.lines(), max(near, default=0)), 1):
        # A marked line that is left out must not pass for the sound neighbour of another.
        if number in kept or (number in near and number not in labels):
            width = _WIDEST_MARKED if number in kept else _WIDEST
            label = ", ".join(dict.fromkeys(labels.get(number, ())))
            cut = max(0, len(text) - width)
            lines.append(Excerpt(number, text[:width], number in kept, label, cut))
    return _listing(lines, len(labels), len(labels) - len(kept)) if lines else None


def whole_listing(source: Source) -> Listing:
    return _listing([Excerpt(n, text, False, "", 0) for n, text in enumerate(source.lines(), 1)])


def _listing(lines: list[Excerpt], marked: int = 0, left_out: int = 0) -> Listing:
    shown = len(lines) if len(lines) <= _OPEN_LINES + _AROUND else _OPEN_LINES
    return Listing(lines, shown, marked, left_out)
