"""Reads the sections of a certificate that come before its proof."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.linear.problem import Products
from referee.linear.vipr.rules import InvalidCertificate
from referee.linear.vipr.statement import Statement
from referee.linear.vipr.words import Words, indices_of

if TYPE_CHECKING:
    from referee.linear.vipr.conditions import Case, Condition
    from referee.linear.vipr.convexity import Square

EXTENDED: Final = "referee-1"
"""The version of a certificate with products or conditions. Other checkers refuse it."""
_VERSIONS: Final = ("1.0", "1.1", EXTENDED)


def read_statement(words: Words) -> tuple[Statement, list[Square] | None]:
    """The squares are None in a plain VIPR file."""
    if words.peek() != "VER":
        raise words.source.error(max(words.line, 1), "not a VIPR certificate: expected VER")
    words.expect("VER")
    version = words.word()
    if version not in _VERSIONS:
        cause = f"VIPR version {version[:40]} is not one of {', '.join(_VERSIONS)}"
        raise words.source.error(words.line, cause)
    words.expect("VAR")
    names = words.take(words.count())
    size = len(names)
    words.expect("INT")
    integers = set(_columns(words, words.count(), size))
    words.expect("OBJ")
    sense = words.word()
    if sense not in ("min", "max"):
        raise InvalidCertificate(f"expected min or max, not {sense[:40]}")
    statement = Statement(names, integers, sense == "max", words.terms(size, words.count()))
    words.expect("CON")
    count = words.count()
    words.count()  # How many of them are bounds makes no difference.
    for _ in range(count):
        words.name()
        statement.constraints.append(words.constraint(size, statement.objective))
    if version != EXTENDED:
        return statement, None
    words.expect("QUAD")
    statement.products = _products(words, size)
    words.expect("COND")
    statement.conditions = [_condition(words, statement) for _ in range(words.count())]
    words.expect("SQUARES")
    count = words.count()
    squares = [(words.number(words.word()), words.terms(size, words.count())) for _ in range(count)]
    return statement, squares


def _columns(words: Words, count: int, size: int) -> list[int]:
    columns = indices_of(words.take(count))
    if columns and max(columns) >= size:
        raise InvalidCertificate(f"there is no variable {max(columns)}")
    return columns


def _products(words: Words, size: int) -> Products:
    products: Products = {}
    for _ in range(words.count()):
        i, j = _columns(words, 2, size)
        if i > j or (i, j) in products:
            raise InvalidCertificate(f"the product of {i} and {j} is out of order, or listed twice")
        products[i, j] = words.number(words.word())
    return products


def _condition(words: Words, statement: Statement) -> Condition:
    from referee.linear.vipr import conditions

    kind = words.word()
    condition = conditions.Condition(f"the condition on line {words.line}")
    if kind == "either":
        condition.first, condition.second = _case(words, statement), _case(words, statement)
    elif kind in ("sos1", "sos2"):
        condition.kind = int(kind[-1])
        condition.members = _columns(words, words.count(), len(statement.names))
    else:
        raise InvalidCertificate(f"expected either, sos1 or sos2, not {kind[:40]}")
    return condition


def _case(words: Words, statement: Statement) -> Case:
    size = len(statement.names)
    return [words.constraint(size, statement.objective) for _ in range(words.count())]
