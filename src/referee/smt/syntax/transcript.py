"""Splits what a solver printed into one response for each query."""

from enum import Enum
from typing import Final

from referee.smt.syntax.errors import Malformed
from referee.smt.syntax.lexer import END, Tokens, brief
from referee.source import Source

STATUSES: Final = ("sat", "unsat", "unknown", "timeout")
EVIDENCE: Final = "referee-evidence"
_ENTRIES: Final = frozenset(
    {"define-fun", "define-const", "define-fun-rec", "define-funs-rec", "define-sort"}
    | {"declare-fun", "declare-const", "declare-sort", "declare-datatype", "declare-datatypes"}
)
# Yices prints these with nothing around them.
_BARE_ENTRIES: Final = ("=", "function")


class Kind(Enum):
    """What a list is, as far as its shape tells. The commands that asked tell the rest."""

    MODEL = 1
    ENTRY = 2
    """One entry of a model that has no brackets."""
    EVIDENCE = 3
    """Our own: what a search found about the model."""
    OTHER = 4


class Reply:
    """One list that the solver printed."""

    def __init__(self, kind: Kind, position: int, head: str, entries: list[int]) -> None:
        self.kind = kind
        self.position = position
        self.head = head
        """Its first token."""
        self.entries = entries
        """Where the entries of a model start."""


class Response:
    """A status, and what followed it."""

    def __init__(self, status: str, position: int) -> None:
        self.status = status
        self.position = position
        self.replies: list[Reply] = []
        """All the lists but errors and information."""
        self.has_words = False
        """Whether anything but `success` stands outside a list."""


class Transcript:
    """The first response has no status: it is whatever came before any."""

    def __init__(self, source: Source, script_text: str = "") -> None:
        self.source = source
        text = source.read()
        if "echo" in script_text:
            from referee.smt.syntax.echoes import without_echoes

            text = without_echoes(text, script_text)
        if "[" in text[:100]:
            from referee.smt.dialects.z3_python import as_smtlib

            try:
                text = as_smtlib(text)
            except Malformed as error:
                raise source.error(None, str(error)) from None
        self.tokens = Tokens(text, source.deadline, universes=True)
        self.responses = [Response("", 0)]
        self.errors: list[str] = []
        self.declined = False
        """Whether the solver called a command unsupported, or gave an error."""
        try:
            self._split()
        except Malformed as error:
            raise source.error(self.tokens.line(self.tokens.position()), str(error)) from None

    def words(self, reply: Reply) -> list[str]:
        self.tokens.seek(reply.position)
        return self.tokens.expression()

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
            elif token.lower() in STATUSES and not self._continues(prose, prose_end):
                self.responses.append(Response(token.lower(), tokens.position()))
                prose = ""
            elif token == "unsupported":
                self.declined = True
            elif token != "success":
                self.responses[-1].has_words = True
                prose, prose_end = token, tokens.position()

    def _continues(self, prose: str, prose_end: int) -> bool:
        """Whether the last word is part of a line of prose, such as `expecting unsat`."""
        tokens = self.tokens
        return bool(prose) and tokens.line(prose_end) == tokens.line(tokens.position())

    def _read_list(self, start: int) -> None:
        tokens, response = self.tokens, self.responses[-1]
        head, inside = tokens.peek(), tokens.position()
        # A core may hold any name, such as `model` or `function`.
        may_be_model = response.status != "unsat"
        if may_be_model and (head == "model" or head.startswith((")", ";")) or self._has_entry()):
            if head == "model":
                tokens.take()
            response.replies.append(Reply(Kind.MODEL, start, head, self._entries()))
            return
        if head == "error":
            tokens.take()
            if tokens.peek().startswith('"') or may_be_model:
                message = " ".join(tokens.rest_of_list()[:-1])
                self.errors.append(brief(" ".join(message.split()), 200))
                self.declined = True
                return
            tokens.seek(inside)
        tokens.skip_list()
        if may_be_model and (head in _BARE_ENTRIES or head in _ENTRIES):
            response.replies.append(Reply(Kind.ENTRY, start, head, [start]))
        elif not head.startswith(":"):
            kind = Kind.EVIDENCE if may_be_model and head == EVIDENCE else Kind.OTHER
            response.replies.append(Reply(kind, start, head, []))

    def _has_entry(self) -> bool:
        """Whether an entry of a model comes next. The value of a symbol has fewer parts."""
        tokens = self.tokens
        start = tokens.position()
        is_entry = tokens.take() == "(" and tokens.take() in _ENTRIES and tokens.peek() != ")"
        if is_entry:
            tokens.expression()
            is_entry = tokens.peek() != ")"
        tokens.seek(start)
        return is_entry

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


def members(words: list[str]) -> list[list[str]]:
    """The tokens of each member of a list, given those of the list. An atom has none."""
    found: list[list[str]] = []
    depth = 0
    for word in words[1:-1]:
        if depth == 0:
            found.append([])
        found[-1].append(word)
        depth += (word == "(") - (word == ")")
    return found
