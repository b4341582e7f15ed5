"""Reads the answers to `get-value` and `get-assignment`: lists of a term and its value."""

from referee.smt.dialects.values import ValueReader
from referee.smt.syntax.errors import IllFormed, UnknownFunction, Unsupported
from referee.smt.syntax.terms import Term


class PrintedValue:
    def __init__(self, term: Term, value: Term, is_ground: bool, position: int) -> None:
        self.term = term
        self.value = value
        self.is_ground = is_ground
        """Whether the value is written without any of the problem's symbols."""
        self.position = position


def read_values(reader: ValueReader, start: int) -> list[PrintedValue]:
    """The pairs that can be judged. Other commands print lists of lists too."""
    tokens = reader.tokens
    tokens.seek(start)
    tokens.take()
    pairs: list[PrintedValue] = []
    while not tokens.closes():
        if tokens.take() != "(":
            continue
        position = tokens.position()
        length = 0
        while not tokens.closes():
            tokens.expression()
            length += 1
        end = tokens.position()
        tokens.seek(position)
        pair = _read_pair(reader) if length == 2 else None
        if pair is not None:
            pairs.append(pair)
        tokens.seek(end)
    return pairs


def _read_pair(reader: ValueReader) -> PrintedValue | None:
    position = reader.tokens.position()
    try:
        term = reader.term()
    except (IllFormed, Unsupported):
        return None
    if reader.tokens.peek().startswith("@fun_") and reader.lookup(reader.tokens.peek()) is None:
        return None
    reader.uses_functions = False
    try:
        value = reader.value(term.sort, "a printed value")
    except (UnknownFunction, Unsupported):
        return None
    return PrintedValue(term, value, not reader.uses_functions, position)
