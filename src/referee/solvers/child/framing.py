"""Cuts SMT-LIB text into its top-level items: commands, or responses."""

from __future__ import annotations

import re
from collections.abc import Iterator

# The first group is blank space and comments; the second is an atom that is known to have ended.
_OUTSIDE = re.compile(r'((?:\s+|;[^\r\n]*[\r\n])*)(?:([^\s()";|]+(?=[\s()";|])|\))|[("|])?')
_INSIDE = re.compile(r'[()]|"[^"]*"?|\|[^|]*\|?|;[^\r\n]*[\r\n]?')
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"(?=[^"])|\|[^|]*\|')
_WORDS = re.compile(r'\s+|;[^\r\n]*|("[^"]*(?:""[^"]*)*"|\|[^|]*\||[()]|[^\s()";|]+)')
_CLOSERS = {'"': '"', "|": "|", ";": "\r\n"}


class Framer:
    """Takes text in any pieces, and gives each item once it is whole, with the text before it.

    What has been scanned is set aside, so that a long item costs no more than its length.
    """

    def __init__(self) -> None:
        self._before: list[str] = []
        self._item: list[str] = []
        self._unscanned = ""
        self._depth = 0

    def feed(self, text: str) -> Iterator[tuple[str, str]]:
        """Pairs of (blank space and comments, item). Read them all before the next call."""
        text, start = self._unscanned + text, 0
        while True:
            if self._depth == 0:
                match = _OUTSIDE.match(text, start)
                assert match is not None
                self._before.append(match[1])
                start = match.end(1)
                atom = match if match[2] else _QUOTED.match(text, start)
                if atom is None and not text.startswith("(", start):
                    break
            end = atom.end() if self._depth == 0 and atom else self._scan_list(text, start)
            self._item.append(text[start:end])
            start = end
            if self._depth:
                break
            whole = "".join(self._before), "".join(self._item)
            self._before, self._item = [], []
            yield whole
        self._unscanned = text[start:]

    def rest(self) -> tuple[str, str]:
        """The last pair of a text that has ended: an atom, a list that was cut short, or none."""
        item = "".join([*self._item, self._unscanned])
        return "".join(self._before), "" if item.startswith(";") else item

    def _scan_list(self, text: str, start: int) -> int:
        """Up to the end of the list, or else of the last whole token."""
        for match in _INSIDE.finditer(text, start):
            token = match[0]
            if token == "(":
                self._depth += 1
            elif token == ")":
                self._depth -= 1
                if self._depth == 0:
                    return match.end()
            elif len(token) == 1 or token[-1] not in _CLOSERS[token[0]]:
                return match.start()
        return len(text)


def items(text: str) -> list[str]:
    """The items of a whole text. The last may be unfinished."""
    framer = Framer()
    whole = [item for _, item in framer.feed(text + "\n")]
    unfinished = framer.rest()[1]
    return [*whole, unfinished] if unfinished else whole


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
    with open(0, encoding="utf-8", errors="replace", newline="\n", closefd=False) as stream:
        for line in stream:
            yield from (item for _, item in framer.feed(line))


def error_response(message: object) -> str:
    return '(error "{}")'.format(str(message).strip().replace('"', '""'))
