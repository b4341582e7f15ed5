"""Splits SMT-LIB text into tokens.

A token is a string. A quoted symbol loses its bars where it is the same symbol without them,
so every name can be printed as it is. A bare `push` may be a command or the name `|push|`: only
its position tells, so a token is a name only after `name_of`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from referee.limits import NEVER, Deadline
from referee.smt.syntax.errors import Malformed

END: Final = ""

_WINDOW: Final = 1 << 15
_INDEX_BITS: Final = 20
_SYMBOL_CHARACTERS: Final = (
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789~!@$%^&*_-+=<>.?/"
)
_RESERVED: Final = frozenset(
    {"!", "_", "as", "exists", "forall", "lambda", "let", "match", "par"}
    | {"assert", "echo", "exit", "pop", "push", "reset"}
)
_MARKS: Final = ['"', "|", ";"]
# The same tokens one by one, for finding offsets. Compiling it takes longer than a small check.
_TOKEN: Final = r'"[^"]*+(?:""[^"]*+)*+"|\|[^|]*+\||;[^\r\n]*+|["|()]|[^\s()";|]+'
# cvc5 and CVC4 print the universe of a sort only in comments.
_UNIVERSE_COMMENTS: Final = ("; cardinality of ", "; rep: ")


def symbol_for(name: str) -> str:
    """The token of the symbol whose characters are `name`."""
    if name.isidentifier() and name.isascii() and name not in _RESERVED:
        return name
    simple = name and not name.strip(_SYMBOL_CHARACTERS) and name not in _RESERVED
    # Solvers read -1 as a number, although the standard makes it a symbol.
    return name if simple and not name.removeprefix("-")[:1].isdigit() else f"|{name}|"


def name_of(token: str) -> str:
    """The name that `token` spells, where the grammar has a symbol."""
    return token if token[0] == "|" else symbol_for(token)


def is_symbol(token: str) -> bool:
    return token[0] not in '()":#0123456789'


class Tokens:
    """A cursor over the tokens of a text, which is split a window at a time.

    A position is the offset of a window and an index into it. Lines are counted only for the
    positions that a message needs.
    """

    def __init__(
        self, text: str, deadline: Deadline = NEVER, first_line: int = 1, universes: bool = False
    ) -> None:
        self.text = text
        self._deadline = deadline
        self._universes = universes
        self._window: list[str] = []
        self._index = 0
        self._start = 0
        self._stop = 0
        self._counted = (0, first_line)
        self._located = 0
        self._offsets: list[int] = []

    def peek(self) -> str:
        while self._index >= len(self._window):
            if self._stop >= len(self.text):
                return END
            self._split_from(self._stop)
        return self._window[self._index]

    def take(self) -> str:
        index = self._index
        if index < len(self._window):
            self._index = index + 1
            return self._window[index]
        if self.peek() == END:
            raise Malformed("the text ends before a closing parenthesis: is it cut short?")
        return self.take()

    def expect(self, wanted: str) -> None:
        token = self.take()
        if token != wanted:
            raise Malformed(f"expected {wanted} but found {brief(token)}")

    def closes(self) -> bool:
        """Take a closing parenthesis, if one is next."""
        if self.peek() != ")":
            return False
        self._index += 1
        return True

    def symbol(self) -> str:
        token = self.take()
        if not is_symbol(token):
            raise Malformed(f"expected a name but found {brief(token)}")
        return name_of(token)

    def expression(self) -> list[str]:
        """Take an atom or a whole list, as flat tokens."""
        token = self.take()
        if token == ")":
            raise Malformed("unexpected )")
        return [token, *self.rest_of_list()] if token == "(" else [token]

    def rest_of_list(self) -> list[str]:
        """Take everything up to and including the parenthesis that closes the current list."""
        taken: list[str] = []
        depth = 1
        while depth:
            token = self.take()
            taken.append(token)
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1
        return taken

    def skip_list(self) -> None:
        """Like `rest_of_list`, but keep nothing."""
        depth = 1
        while depth:
            token = self.take()
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1

    def position(self) -> int:
        return self._start << _INDEX_BITS | self._index

    def seek(self, position: int) -> None:
        if position >> _INDEX_BITS != self._start or not self._window:
            self._split_from(position >> _INDEX_BITS)
        self._index = position & ((1 << _INDEX_BITS) - 1)

    def line(self, position: int) -> int:
        """The line of the last token that was taken before `position`."""
        window, taken = position >> _INDEX_BITS, position & ((1 << _INDEX_BITS) - 1)
        offset = self._offset_of(window, taken - 1) if taken else window
        # Lines are mostly asked for near each other, so counting goes on from the last one.
        known, line = self._counted
        line += _line_ends(self.text, known, offset) - _line_ends(self.text, offset, known)
        self._counted = (offset, line)
        return line

    def _offset_of(self, window: int, index: int) -> int:
        if window != self._located:
            self._located, self._offsets = window, []
        offsets = self._offsets
        if index >= len(offsets):
            # The scan resumes at the last token that is known.
            for match in re.compile(_TOKEN).finditer(
                self.text, offsets.pop() if offsets else window
            ):
                if self._is_token(match.group()):
                    offsets.append(match.start())
                    if index < len(offsets):
                        break
        return offsets[min(index, len(offsets) - 1)] if offsets else window

    def _is_token(self, piece: str) -> bool:
        return piece[0] != ";" or (self._universes and piece.startswith(_UNIVERSE_COMMENTS))

    def _split_from(self, start: int) -> None:
        self._deadline.check()
        text = self.text
        stop = min(start + _WINDOW, len(text))
        while stop < len(text) and text[stop] not in "( )\n\r\t":
            stop += 1
        self._start, self._index, self._window = start, 0, []
        offset = start
        # Where the next string, quoted symbol and comment start. The text between is split at once.
        starts = [_find(text, mark, offset, stop) for mark in _MARKS]
        while (begin := min(starts)) < stop:
            self._window += _split(text[offset:begin])
            offset = self._read_quoted(begin)
            for kind in range(len(starts)):
                if starts[kind] < offset:
                    starts[kind] = _find(text, _MARKS[kind], offset, stop)
        self._window += _split(text[offset:stop])
        self._stop = max(offset, stop)

    def _read_quoted(self, begin: int) -> int:
        """Add the string, quoted symbol or comment at `begin`, and return where it ends."""
        text = self.text
        mark = text[begin]
        if mark == ";":
            end = begin
            while end < len(text) and text[end] != "\n" and text[end] != "\r":
                end += 1
        else:
            end = text.find(mark, begin + 1) + 1
            while end and mark == '"' and text[end : end + 1] == '"':
                end = text.find(mark, end + 1) + 1
            if not end:
                self._index = len(self._window) + 1
                raise Malformed(f"this {mark} is never closed: is the text cut short?")
        piece = text[begin:end]
        if mark == "|":
            self._window.append(symbol_for(piece[1:-1]))
        elif self._is_token(piece):
            self._window.append(piece)
        return end


def _find(text: str, mark: str, start: int, stop: int) -> int:
    found = text.find(mark, start, stop)
    return stop if found < 0 else found


def _line_ends(text: str, start: int, stop: int) -> int:
    alone = text.count("\r", start, stop) - text.count("\r\n", start, stop + 1)
    return text.count("\n", start, stop) + alone


def _split(text: str) -> list[str]:
    return text.replace("(", " ( ").replace(")", " ) ").split()


def joined(tokens: Iterable[str]) -> str:
    """The text of `tokens`, with no space on the inner side of a parenthesis."""
    pieces: list[str] = []
    before = "("
    for token in tokens:
        pieces.append(token if before == "(" or token == ")" else f" {token}")
        before = token
    return "".join(pieces)


def brief(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def expression_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Where each whole top-level expression of `text` starts and ends.

    It stops before one that is unfinished, so a caller with a live stream can wait for more.
    """
    depth = 0
    for match in re.compile(_TOKEN).finditer(text, start):
        piece = match.group()
        if piece == '"' or piece == "|":
            return
        if piece[0] == ";":
            continue
        if depth == 0:
            start = match.start()
        depth = max(0, depth + (piece == "(") - (piece == ")"))
        if depth == 0:
            yield start, match.end()
