"""Passes over a declaration that uses an unsupported extension, so that only its uses are lost."""

from referee.smt.syntax.errors import Unsupported
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Assertion, Foreign
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import Opaque, Term


def skip_declaration(reader: Reader, command: str, what: str) -> None:
    """Make foreign every name that `command` declares."""
    tokens, scope = reader.tokens, reader.scope
    start = tokens.position()
    sorts, symbols = _declared_names(tokens, command)
    for name in sorts:
        scope.sorts[name] = Foreign(what)
    for name in symbols:
        scope.make_foreign(name, what)
    tokens.seek(start)
    while tokens.peek() != ")":
        reader.skip_foreign(what)
    if command.endswith("-rec"):
        # It is an axiom, which may be false even if nothing uses it. A global one outlives `pop`.
        if scope.global_declarations:
            raise Unsupported(what)
        axiom = Term(Opaque(what), [], BOOL)
        scope.assertions.append(Assertion(axiom, "", tokens, start, tokens.position()))


def _declared_names(tokens: Tokens, command: str) -> tuple[list[str], list[str]]:
    """The sorts, and the symbols."""
    if command == "define-sort":
        return [tokens.symbol()], []
    if command.endswith("datatype"):
        return [tokens.symbol()], _datatype_symbols(tokens)
    if not command.endswith(("datatypes", "funs-rec")):
        return [], [tokens.symbol()]
    heads = _heads(tokens)
    if command == "define-funs-rec":
        return [], heads
    symbols: list[str] = []
    is_before_2_6 = not heads
    tokens.expect("(")
    while not tokens.closes():
        if is_before_2_6:
            tokens.expect("(")
            heads.append(tokens.symbol())
            symbols += _constructor_symbols(tokens)
        else:
            symbols += _datatype_symbols(tokens)
    return heads, symbols


def _heads(tokens: Tokens) -> list[str]:
    """The first name of each list within a list."""
    tokens.expect("(")
    return _remaining_heads(tokens)


def _remaining_heads(tokens: Tokens) -> list[str]:
    names: list[str] = []
    while not tokens.closes():
        if tokens.take() == "(":
            names.append(tokens.symbol())
            tokens.skip_list()
    return names


def _datatype_symbols(tokens: Tokens) -> list[str]:
    tokens.expect("(")
    if tokens.peek() != "par":
        return _constructor_symbols(tokens)
    tokens.take()
    tokens.expression()
    tokens.expect("(")
    symbols = _constructor_symbols(tokens)
    tokens.expect(")")
    return symbols


def _constructor_symbols(tokens: Tokens) -> list[str]:
    symbols: list[str] = []
    while not tokens.closes():
        if tokens.peek() == "(":
            tokens.take()
            symbols += [tokens.symbol(), *_remaining_heads(tokens)]
        else:
            symbols.append(tokens.symbol())
    return symbols
