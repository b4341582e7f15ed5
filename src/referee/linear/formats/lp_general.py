"""The sections of an LP file for general constraints and piecewise-linear functions."""

import re
from typing import Final

from referee.linear.formats.builder import Builder
from referee.linear.formats.lp_tokens import Kind, Tokens
from referee.linear.formats.statements import Statement
from referee.linear.numbers import quoted

_POINTS: Final = re.compile(r"([^()]*+)((?:\([^(),]++,[^(),]++\))++)([^()]*+)")
_POINT: Final = re.compile(r"\(([^(),]++),([^(),]++)\)")


def function(tokens: Tokens, builder: Builder, name: str, line: int) -> Statement:
    """Gurobi's `y = MAX ( a , b , 2 )`, `y = NORM ( 2 ) ( a , b )` or `y = PWL ( x ) : ...`."""
    result = builder.declare_column(tokens.expect(Kind.NAME))
    tokens.take()
    statement = Statement(builder, tokens.take().text, name, line)
    statement.columns.append(result)
    if statement.kind == "NORM":
        tokens.expect(Kind.NAME, "(")
        statement.order = tokens.take().text
        tokens.expect(Kind.NAME, ")")
    tokens.expect(Kind.NAME, "(")
    while True:
        sign = "-" if tokens.skip("-") else ""
        if sign or tokens.peek().kind is Kind.NUMBER:
            statement.numbers.append(builder.number(sign + tokens.expect(Kind.NUMBER)))
        else:
            statement.columns.append(builder.declare_column(tokens.expect(Kind.NAME)))
        if not tokens.skip(","):
            break
    tokens.expect(Kind.NAME, ")")
    if statement.kind == "PWL":
        tokens.expect(Kind.SYMBOL, ":")
        _points(tokens, builder, statement, False)
    return statement


def cost(tokens: Tokens, builder: Builder, column: str, line: int) -> Statement:
    """Gurobi's `x: (0, 0) (25, 800)`, after the colon."""
    statement = Statement(builder, "PWLOBJ", f"pwl({column})", line)
    statement.columns.append(builder.known_column(column))
    _points(tokens, builder, statement, False)
    return statement


def sloped(tokens: Tokens, builder: Builder, name: str, line: int) -> Statement:
    """CPLEX's `y = x 1 (0, 0) (1, 3) 0.5`, with the slopes before and after the points."""
    statement = Statement(builder, "PWL", name, line)
    statement.columns.append(builder.declare_column(tokens.expect(Kind.NAME)))
    tokens.expect(Kind.RELATION, "=")
    statement.columns.append(builder.declare_column(tokens.expect(Kind.NAME)))
    _points(tokens, builder, statement, True)
    return statement


def _points(tokens: Tokens, builder: Builder, statement: Statement, has_slopes: bool) -> None:
    """Brackets and commas may be part of a name, so the tokens are joined and split again."""
    words = []
    while not (tokens.at_section_end() or tokens.at_label()):
        words.append(tokens.take().text)
    text = "".join(words)
    match = _POINTS.fullmatch(text)
    if match is None or bool(match[1]) != has_slopes or bool(match[3]) != has_slopes:
        raise builder.error(f"expected points such as (0, 0) (1, 3), but found {quoted(text)}")
    statement.numbers += [builder.number(each) for xy in _POINT.findall(match[2]) for each in xy]
    if has_slopes:
        statement.slopes = builder.number(match[1]), builder.number(match[3])
