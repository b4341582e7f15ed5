"""The part of a file around the lines that a verdict or an error points to."""

from collections.abc import Collection
from itertools import islice
from typing import Final, NamedTuple

from referee.source import Source

_AROUND: Final = 6
_MOST_MARKS: Final = 20
_MOST_CONTINUED: Final = 30
_WIDEST: Final = 400


class Listing(NamedTuple):
    name: str
    lines: list[tuple[int, str, bool]]
    """Each with its number, and whether it is marked."""


def listings(source: Source, marks: Collection[int]) -> list[Listing]:
    """One, or none without a mark. A mark takes in the more indented lines that follow it."""
    starts = set(islice(filter(None, marks), _MOST_MARKS))
    if not starts:
        return []
    near = {start + step for start in starts for step in range(-_AROUND, 1)}
    end = max(starts) + _MOST_CONTINUED + _AROUND
    lines: list[tuple[int, str, bool]] = []
    depth = room = shown_until = 0
    for number, text in enumerate(islice(source.lines(), end), 1):
        indent = len(text) - len(text.lstrip())
        if number in starts:
            depth, room = indent, _MOST_CONTINUED
        elif room:
            room = room - 1 if indent > depth else 0
        if room:
            shown_until = number + _AROUND
        if number in near or number <= shown_until:
            lines.append((number, text[:_WIDEST] + "…" * (len(text) > _WIDEST), room > 0))
    return [Listing(source.name, lines)] if lines else []
