"""Pieces of text that several claims use. It loads no prover, so a plain check stays quick."""

from collections.abc import Iterable
from itertools import islice
from typing import Final

_LINES_SHOWN: Final = 4


def first_lines(lines: Iterable[str], count: int) -> list[str]:
    """The first few of `count` lines, and how many are left out."""
    shown = list(islice(lines, _LINES_SHOWN))
    return [*shown, f"and {count - len(shown):,} more"] if count > len(shown) else shown


def pointer(what: str, needs_answer: bool = False) -> str:
    return f"`referee explain PROBLEM{' ANSWER' * needs_answer}` shows {what}"
