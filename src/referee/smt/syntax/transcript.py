"""Splits what a solver printed into one response for each query."""

from typing import Final

from referee.smt.syntax.errors import Malformed
from referee.smt.syntax.lexer import END, Tokens, brief
from referee.source import Source

STATUSES: Final = ("sat", "unsat", "unknown", "timeout")
_DEFINITIONS: Final = ("define-fun", "define-const", "define-fun-rec", "define-funs-rec")
_DECLARATIONS: Final = (
    *("declare-fun", "declare-const", "declare-sort", "declare-datatype", "declare-datatypes"),
    "define-sort",
)
# Yices prints these with nothing around them.
_BARE_ENTRIES: Final = ("=", "function")


class Response:
    """A status, and the positions in the transcript of what followed it."""

    def __init__(self, status: str, position: int) -> None:
        self.status = status
        self.position = position
        self.models: list[list[int]] = []
        """For each model, where its entries start."""
        self.value_lists: list[int] = []
        """Where lists start that may be answers to `get-value`."""


class Transcript:
    """The first response has no status: it is whatever came before any."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens = Tokens(source.read(), source.deadline, universes=True)
        self.responses = [Response("", 0)]
        self.errors: list[str] = []
        self._bare_entries: list[int] | None = None
        try:
            self._split()
        except Malformed as error:
            raise source.error(self.tokens.line(self.tokens.position()), str(error)) from None

    def _split(self) -> None:
        tokens = self.tokens
        prose, prose_end = "", 0
        while tokens.peek() != END:
            start = tokens.position()
            token = tokens.take()
            if token == ")":
                raise Malformed("unexpected )")
            if token == "(":
                self._read_list(start)
                prose = ""
            elif token.lower() in STATUSES and not self._continues(prose, prose_end, token):
                self.responses.append(Response(token.lower(), tokens.position()))
                self._bare_entries = None
                prose = ""
            elif token != "success":
                prose, prose_end = token, tokens.position()

    def _continues(self, prose: str, prose_end: int, word: str) -> bool:
        """Whether `word` is part of a line such as `expecting unsat`, which `echo` printed."""
        tokens = self.tokens
        if not prose or f"{prose} {word}" not in tokens.text:
            return False
        return tokens.line(prose_end) == tokens.line(tokens.position())

    def _read_list(self, start: int) -> None:
        tokens, response = self.tokens, self.responses[-1]
        head = tokens.peek()
        if head == "model":
            tokens.take()
        if head == "model" or head.startswith((")", ";")) or self._opens_with_entry():
            response.models.append(self._entries())
            return
        if head in _BARE_ENTRIES or head in _DEFINITIONS or head in _DECLARATIONS:
            if self._bare_entries is None:
                self._bare_entries = []
                response.models.append(self._bare_entries)
            self._bare_entries.append(start)
        elif head == "(":
            response.value_lists.append(start)
        elif head == "error":
            self.errors.append(brief(" ".join(" ".join(tokens.rest_of_list()[1:-1]).split()), 200))
            return
        tokens.skip_list()

    def _opens_with_entry(self) -> bool:
        tokens = self.tokens
        start = tokens.position()
        keyword = tokens.take() if tokens.take() == "(" else ""
        tokens.seek(start)
        return keyword in _DEFINITIONS or keyword in _DECLARATIONS

    def _entries(self) -> list[int]:
        tokens = self.tokens
        entries: list[int] = []
        while not tokens.closes():
            entries.append(tokens.position())
            token = tokens.take()
            if token == "(":
                tokens.skip_list()
            elif token[0] != ";":
                raise Malformed(f"expected a definition in the model but found {brief(token)}")
        return entries
