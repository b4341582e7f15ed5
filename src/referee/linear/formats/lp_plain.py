"""Reads the plainest statements of an LP file with one pattern each, and no tokens.

Modelling tools write millions of them. Whatever does not match is left to the general reader.
"""

import re
from functools import lru_cache
from typing import Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder
from referee.linear.formats.lp_bounds import Bounds
from referee.linear.formats.lp_tokens import Tokens
from referee.linear.packed import POWERS
from referee.linear.problem import ONE, Row, Terms

_MINUS_ONE: Final = -ONE
_NAME: Final = r"(?!(?i:inf|__pwl))[A-Za-z_][\w.(),#]*+(?:\[[\w,.]*+\])?"
_NUMBER: Final = r"[0-9]{1,19}+(?:\.[0-9]{0,30}+)?(?:e[+-]?[0-9]{1,2}+)?"
_LIMIT: Final = rf"[+-]?(?:{_NUMBER}|inf)"
_BODY: Final = rf"(?:{_NUMBER} ++)?{_NAME}(?=\s)"
# A new line starts with a sign or a relation, so it is no heading.
_SIGNED: Final = rf"\s*+[+-] *+{_BODY}"
_END: Final = r" *+\n(?: *+\n)*+"
_TERM: Final = re.compile(rf"([+-]?) *+(?:({_NUMBER}) ++)?({_NAME})", re.ASCII)
_TERMS: Final = re.compile(rf"(?: *+[+-] *+{_BODY})++{_END}(?= *+[+-])", re.ASCII)
# A word alone before a colon may be a heading.
_ROW: Final = re.compile(
    rf" *+(?![A-Za-z.]++: *+\n)({_NAME}):((?: ++{_BODY}|{_SIGNED})(?:{_SIGNED})*+)"
    rf"\s++([<>]?=)\s++([+-]?{_NUMBER}){_END}(?= *+\w)",
    re.ASCII,
)
_RANGE: Final = re.compile(rf" *+({_LIMIT}) ++<= ++({_NAME}) ++<= ++({_LIMIT}){_END}", re.ASCII)


def read_terms(tokens: Tokens, terms: Terms) -> None:
    """Lines of signed terms, up to the last, which may go on in other ways."""
    for match in tokens.matches(_TERMS):
        _add_terms(tokens.builder, match[0], terms)


def read_rows(tokens: Tokens) -> None:
    builder = tokens.builder
    rows = builder.problem.rows
    for match in tokens.matches(_ROW):
        name, body, relation, number = match.groups()
        terms: Terms = {}
        row = Row(name, terms, line=builder.line)
        is_tiny = _add_terms(builder, body, terms)
        builder.line += match.string.count("\n", match.end(2), match.end(4))
        if "e" not in number:
            side = _decimal(number)
            row.lower = None if relation == "<=" else side
            row.upper = None if relation == ">=" else side
        else:
            limit = builder.limit(number.removeprefix("+"))
            row.lower = None if relation == "<=" else builder.lower(limit)
            row.upper = None if relation == ">=" else builder.upper(limit)
        if is_tiny:
            row.terms = {j: value for j, value in terms.items() if not builder.drops(value)}
        rows.append(row)


def read_ranges(tokens: Tokens, bounds: Bounds) -> None:
    limit = tokens.builder.limit
    for match in tokens.matches(_RANGE):
        lower, upper = limit(match[1].removeprefix("+")), limit(match[3].removeprefix("+"))
        bounds.set_sides(
            bounds.column(match[2]), [(">=", lower), ("<=", upper)], tokens.builder.line
        )


@lru_cache(maxsize=1024)
def _decimal(text: str) -> mpq:
    """Of a number without an exponent. The patterns keep it below what counts as infinite."""
    whole, _, fraction = text.partition(".")
    return mpq(int(whole + fraction), POWERS[len(fraction)])


def _add_terms(builder: Builder, text: str, terms: Terms) -> bool:
    """Tells whether a coefficient may be tiny."""
    places, is_tiny = builder.places, False
    first_line, start = builder.line, 0
    for match in _TERM.finditer(text):
        sign, number, name = match.groups()
        if number is None or number in ("1", "1.0"):
            value = _MINUS_ONE if sign == "-" else ONE
        else:
            signed = "-" + number if sign == "-" else number
            value = builder.number(signed) if "e" in number else _decimal(signed)
            is_tiny = is_tiny or "e" in number or "0.0000" in number
        index = places.get(name)
        if index is None or index in terms:
            builder.line += text.count("\n", start, match.end())
            start = match.end()
            index = builder.declare_column(name)
            if index in terms:
                builder.meet(Corner.REPEATED_TERM)
                value, is_tiny = value + terms[index], True
        terms[index] = value
    builder.line = first_line + text.count("\n")
    return is_tiny
