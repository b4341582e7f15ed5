"""Yices's own form of a function: `(function f (type T) (= (f ARGS) V) ... (default V))`."""

from referee.smt.dialects.values import ValueReader
from referee.smt.syntax.errors import Malformed
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Function, Term, variable
from referee.smt.theories.core import AND, EQUALS, ITE


def with_parameters(name: str, domain: list[Sort], result: Sort) -> Function:
    function = Function(name, domain, result)
    function.variables = [variable(f"x!{index}", domain[index]) for index in range(len(domain))]
    return function


def table_header(reader: ValueReader) -> Function:
    """The type is `(Array A B)`, `(-> A B C)` or `(FunType2 A B C)`."""
    tokens = reader.tokens
    name = tokens.symbol()
    for expected in ("(", "type", "("):
        tokens.expect(expected)
    tokens.symbol()
    sorts = [reader.sort(), reader.sort()]
    while not tokens.closes():
        sorts.append(reader.sort())
    tokens.expect(")")
    return with_parameters(name, sorts[:-1], sorts[-1])


def table_body(reader: ValueReader, function: Function) -> Term:
    tokens = reader.tokens
    role = f"a value of {function.name}"
    rows: list[tuple[list[Term], Term]] = []
    # Without a default, the results that the table lacks are open.
    body = Function(function.name, function.domain, function.result).make(list(function.variables))
    while tokens.peek() != ")":
        tokens.expect("(")
        keyword = tokens.take()
        if keyword == "default":
            body = reader.value(function.result, role)
        elif keyword == "=":
            tokens.expect("(")
            if tokens.symbol() != function.name:
                raise Malformed(f"expected a value of {function.name}")
            keys = [reader.value(sort, role) for sort in function.domain]
            tokens.expect(")")
            rows.append((keys, reader.value(function.result, role)))
        else:
            raise Malformed(f"expected = or default but found {brief(keyword)}")
        tokens.expect(")")
    return table(function, rows, body)


def table(function: Function, rows: list[tuple[list[Term], Term]], default: Term) -> Term:
    """The body of a function with these arguments and results."""
    body = default
    for keys, result in reversed(rows):
        tests = [EQUALS.make([function.variables[i], keys[i]]) for i in range(len(keys))]
        body = ITE.make([AND.make(tests), result, body])
    return body
