"""Cuts SMT-LIB text into its top-level items: commands, or responses."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

# The first group is blank space and comments; the second is an atom that is known to have ended.
_OUTSIDE = re.compile(r'((?:\s+|;[^\n]*\n)*)(?:([^\s()";|]+(?=[\s()";|])|\))|[("|])?')
_INSIDE = re.compile(r'[()]|"[^"]*"?|\|[^|]*\|?|;[^\n]*\n?')
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"(?=[^"])|\|[^|]*\|')
_WORDS = re.compile(r'\s+|;[^\n]*|("[^"]*(?:""[^"]*)*"|\|[^|]*\||[()]|[^\s()";|]+)')
_CLOSERS = {'"': '"', "|": "|", ";": "\n"}


class Framer:
    """Takes text in any pieces, and gives each item once it is whole, with the text before it."""

    def __init__(self) -> None:
        self.pending = ""
        self._start = 0
        self._scanned = 0
        self._depth = 0

    def feed(self, text: str) -> Iterator[tuple[str, str]]:
        """Pairs of (blank space and comments, item). Read them all before the next call."""
        text = self.pending = self.pending + text
        done = 0
        while (end := self._item_end(text, done)) is not None:
            yield text[done : self._start], text[self._start : end]
            done = end
        self.pending = text[done:]
        self._start -= done
        self._scanned -= done

    def _item_end(self, text: str, position: int) -> int | None:
        if self._depth == 0:
            match = _OUTSIDE.match(text, position)
            assert match is not None
            self._start = self._scanned = match.end(1)
            if match[2]:
                return match.end()
            if not text.startswith("(", self._start):
                quoted = _QUOTED.match(text, self._start)
                return None if quoted is None else quoted.end()
        for match in _INSIDE.finditer(text, self._scanned):
            token = match[0]
            if token == "(":
                self._depth += 1
            elif token == ")":
                self._depth -= 1
                if self._depth == 0:
                    return match.end()
            elif len(token) == 1 or token[-1] != _CLOSERS[token[0]]:
                self._scanned = match.start()
                return None
        self._scanned = len(text)
        return None

    @property
    def unfinished(self) -> str:
        """The start of an item that has not ended, if there is one."""
        return self.pending[self._start :]


def items(text: str) -> list[str]:
    """The items of a whole text. The last may be unfinished."""
    framer = Framer()
    whole = [item for _, item in framer.feed(text + "\n")]
    return [*whole, framer.unfinished] if framer.unfinished else whole


def tokens(text: str) -> Iterator[str]:
    return (match[1] for match in _WORDS.finditer(text) if match[1])


def head(item: str, count: int = 1) -> str:
    """The first words in a list, such as "set-option :print-success"; nothing for an atom."""
    if not item.startswith("("):
        return ""
    words = tokens(item[1:])
    return " ".join(next(words, "") for _ in range(count))


def standard_input() -> Iterator[str]:
    """Each command on standard input, as soon as its line has come."""
    framer = Framer()
    with open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False) as stream:
        for line in stream:
            yield from (item for _, item in framer.feed(line))


def error_response(message: object) -> str:
    return '(error "{}")'.format(str(message).strip().replace('"', '""'))
