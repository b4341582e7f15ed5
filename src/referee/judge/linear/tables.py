"""Exact numbers in aligned columns of text."""

from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

from gmpy2 import mpq

from referee.linear.numbers import decimal_text, exact_text, short_text

Cell: TypeAlias = mpq | float | str | None
"""A float is an infinity."""

# In a table, a fraction with a longer denominator is rounded.
_TOO_LONG: Final = 10**30
_ROUNDED: Final = "~"


def exact(value: mpq) -> str:
    """Every digit; a fraction with no decimal form has a rounded one beside it."""
    if value.is_integer():
        return exact_text(value)
    return decimal_text(value) or f"{exact_text(value)} ({short_text(value)})"


def cell_text(value: Cell, too_long: int = _TOO_LONG) -> str:
    if isinstance(value, mpq):
        return exact(value) if value.denominator < too_long else _ROUNDED + short_text(value)
    return "" if value is None else str(value)


def aligned(
    headings: Sequence[str], rows: Iterable[Sequence[Cell]], too_long: int = _TOO_LONG
) -> str:
    table = list(rows)
    if not table:
        return ""
    texts = [headings, *([cell_text(value, too_long) for value in row] for row in table)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]
    if any(isinstance(v, mpq) and v.denominator >= too_long for row in table for v in row):
        lines.append(f"  {_ROUNDED} marks a rounded number; --json has every digit")
    return "\n".join(lines)
