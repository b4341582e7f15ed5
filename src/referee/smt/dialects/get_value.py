"""Reads the answers to `get-value` and `get-assignment`: lists of a term and its value."""

from referee.smt.dialects.values import ValueReader
from referee.smt.syntax.errors import IllFormed, UnknownFunction, Unsupported
from referee.smt.syntax.lexer import Tokens, joined
from referee.smt.syntax.sorts import INT, REAL, has_hole
from referee.smt.syntax.terms import Function, Term, coerce


class PrintedValue:
    def __init__(self, text: str, term: Term, value: Term, is_ground: bool) -> None:
        self.text = text
        """The term as it is written."""
        self.term = term
        self.value = value
        self.is_ground = is_ground
        """Whether the value is written without any of the problem's symbols."""


class Pair:
    """One member of the list, as far as it could be read."""

    def __init__(self, words: list[str], term: Term | None) -> None:
        self.words = words
        self.term = term
        """The term that the solver printed."""
        self.asked: Term | None = None
        """The term that the script has in this place."""
        self.value: PrintedValue | None = None
        """It belongs to the term that was asked for, however the solver writes that."""


def read_pairs(reader: ValueReader, start: int, asked: list[list[str]]) -> list[Pair]:
    """`asked` has the tokens of each term of the command, or nothing if that is not known."""
    tokens = reader.tokens
    tokens.seek(start)
    tokens.take()
    pairs: list[Pair] = []
    while not tokens.closes():
        tokens.expect("(")
        words = tokens.expression()
        pair = Pair(words, _term(reader, words))
        own = asked[len(pairs)] if len(pairs) < len(asked) else words
        pair.asked = pair.term if own == words else _term(reader, own)
        position = tokens.position()
        if pair.asked is not None:
            pair.value = _value(reader, joined(own), pair.asked)
        tokens.seek(position)
        tokens.skip_list()
        pairs.append(pair)
    return pairs


def _term(reader: ValueReader, words: list[str]) -> Term | None:
    outer = reader.tokens
    reader.tokens = Tokens(" ".join(words))
    try:
        term = reader.term()
        return None if has_hole(term.sort) else term
    except (IllFormed, Unsupported):
        return None
    finally:
        reader.tokens = outer


def _value(reader: ValueReader, text: str, term: Term) -> PrintedValue | None:
    # Yices prints this where it cannot tell.
    if reader.tokens.peek() == "???" and reader.lookup("???") is None:
        return None
    reader.uses_functions = False
    start = reader.tokens.position()
    try:
        value = reader.value(term.sort, "a printed value")
    except (UnknownFunction, Unsupported):
        return None
    except IllFormed:
        if term.sort is not INT or isinstance(term.op, Function):
            raise
        # To a solver it may be a real: a numeral in a logic of reals, or a power in z3.
        reader.tokens.seek(start)
        return _value(reader, text, coerce(term, REAL))
    # `((x x))` holds in any model, and gives no value.
    if value is term and reader.uses_functions:
        return None
    return PrintedValue(text, term, value, not reader.uses_functions)
