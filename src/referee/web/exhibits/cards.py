"""The pieces that a result is set out in: cards, tables and numbers."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.numbers import decimal_text, exact_text, parse_number, short_text
from referee.web.exhibits.listing import Listing

MOST_LINES: Final = 10_000
MOST_SOUND: Final = 2000
"""Of lines that show no fault."""
_OPEN_LINES: Final = 40
_LONGEST_EXACT: Final = 200
# How `judge.linear.tables.cell_text` writes a number that has more than ten digits.
_LONG_NUMBER: Final = re.compile(
    r"(?<= )(?:(-?\d+/\d+) \([^()]*\)|~?(-?\d+\.[\d.e-]+))(?=[ ,;:)]|$)", re.ASCII
)


class Figure(NamedTuple):
    text: str
    exact: str = ""
    """Every digit, where `text` is rounded."""


class Line(NamedTuple):
    name: str
    aside: str
    figures: Sequence[Figure | None]
    tone: str = ""
    note: str = ""


class Table(NamedTuple):
    """The first `shown` lines are open, `fold` offers the others, and `left_out` did not fit."""

    headings: Sequence[str]
    lines: Sequence[Line]
    shown: int
    fold: str
    left_out: int


class Block(NamedTuple):
    """A sentence, the table that bears it out, and remarks on it."""

    text: str = ""
    table: Table | None = None
    notes: Sequence[str] = ()
    is_complete: bool = True


class Card(NamedTuple):
    kind: str
    title: str
    text: str = ""
    blocks: Sequence[Block] = ()
    listing: Listing | None = None
    cautions: Sequence[str] = ()


def table(
    headings: Sequence[str],
    lines: Iterable[Line],
    count: int,
    zeros: int = 0,
    most: int = MOST_LINES,
) -> Table:
    """`lines` has `count` lines, those that matter most first, and its last `zeros` are all 0."""
    kept = list(islice(lines, most))
    shown = min(count - zeros, _OPEN_LINES)
    if count <= shown + 3:
        shown = count
    fold = f"Show all {count:,}" if count == len(kept) else f"Show {len(kept):,} of {count:,}"
    if shown == count - zeros:
        fold += f" ({zeros:,} are 0)"
    return Table(headings, kept, shown, fold, count - len(kept))


def figure(value: mpq) -> Figure:
    """Written as the sentences of a verdict write it."""
    text = short_text(value)
    if parse_number(text) == value:
        return Figure(text)
    exact = decimal_text(value) or exact_text(value)
    return Figure(text, exact if len(exact) <= _LONGEST_EXACT else f"about {short_text(value, 50)}")


def with_short_numbers(sentence: str) -> str:
    """A sentence of an explanation, with its numbers as the tables write them."""

    def shortened(match: re.Match[str]) -> str:
        value = parse_number(match[1] or match[2])
        return match[0] if value is None else short_text(value)

    return _LONG_NUMBER.sub(shortened, sentence)
