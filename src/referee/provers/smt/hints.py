"""Quantifier instances from outside, as lines that the checker can read."""

from collections.abc import Iterable

from referee.limits import Limits
from referee.smt.refutation.quantifiers import InstanceReader, quantifiers_of
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import Tokens, joined
from referee.smt.syntax.scopes import Query
from referee.source import Source


def _checked_line(reader: InstanceReader) -> str:
    start = reader.tokens.position()
    reader.instance()
    reader.tokens.seek(start)
    line = joined(reader.tokens.expression())
    if "\n" in line:
        raise Malformed("an instance cannot hold a name or a string with a line break")
    return line


def read_hints(hints: Source, query: Query) -> list[str]:
    """The instances that the file gives for this query. Raises `InputError` at a wrong one."""
    reader = InstanceReader(query.scope, quantifiers_of(query), hints.limits, None)
    tokens = reader.tokens = Tokens(hints.read())
    lines, applies = [], True
    try:
        while tokens.peek():
            start = tokens.position()
            if tokens.take() == "(" and tokens.take() == "query":
                applies = reader.numeral() == query.number
                tokens.expect(")")
                continue
            tokens.seek(start)
            if applies:
                lines.append(_checked_line(reader))
            else:
                tokens.expression()
    except (Malformed, Unsupported) as error:
        cause = f"{error} is not supported" if isinstance(error, Unsupported) else str(error)
        raise hints.error(tokens.line(tokens.position()), cause) from None
    return lines


def usable(instances: Iterable[str], query: Query, limits: Limits) -> list[str]:
    """Leaves out a solver's instances that use its internal symbols."""
    reader = InstanceReader(query.scope, quantifiers_of(query), limits, None)
    lines = []
    for text in dict.fromkeys(instances):
        reader.tokens = Tokens(text)
        try:
            lines.append(_checked_line(reader))
        except (Malformed, Unsupported):
            continue
    return lines
