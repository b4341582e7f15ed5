"""The commands that declare and define sorts and functions."""

from collections.abc import Callable
from typing import Final

from referee.smt.syntax.errors import IllFormed, Unsupported
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Alias
from referee.smt.syntax.sorts import PARAMETER, UNINTERPRETED, Sort, SortSymbol
from referee.smt.syntax.terms import Function, Term, coerce
from referee.smt.theories.datatypes import Datatype, add_constructor, check_well_founded


def run(reader: Reader, command: str) -> None:
    """Run one of `COMMANDS`, up to its closing parenthesis."""
    start = reader.tokens.position()
    try:
        COMMANDS[command](reader)
    except Unsupported as unsupported:
        from referee.smt.syntax.foreign import skip_declaration

        reader.tokens.seek(start)
        skip_declaration(reader, command, str(unsupported))
    if reader.parameters:
        reader.parameters = {}


def declare_sort(reader: Reader) -> None:
    name = reader.tokens.symbol()
    symbol = SortSymbol(name, UNINTERPRETED, 0 if reader.tokens.peek() == ")" else reader.numeral())
    reader.scope.add_sort(name, symbol)
    reader.scope.declarations.append(symbol)


def declare_sort_parameter(reader: Reader) -> None:
    symbol = SortSymbol(reader.tokens.symbol(), PARAMETER)
    reader.scope.add_sort(symbol.name, symbol)
    reader.scope.declarations.append(symbol)


def define_sort(reader: Reader) -> None:
    name = reader.tokens.symbol()
    parameters = _sort_parameters(reader)
    reader.scope.add_sort(name, Alias(parameters, reader.sort()))


def _sort_parameters(reader: Reader) -> list[Sort]:
    reader.tokens.expect("(")
    reader.parameters = {}
    while not reader.tokens.closes():
        name = reader.tokens.symbol()
        if name in reader.parameters:
            raise IllFormed(f"the sort parameter {name} is named twice")
        reader.parameters[name] = SortSymbol(name, PARAMETER).of()
    return list(reader.parameters.values())


def declare_const(reader: Reader) -> None:
    _declare(reader, reader.tokens.symbol(), [])


def declare_fun(reader: Reader) -> None:
    name = reader.tokens.symbol()
    reader.tokens.expect("(")
    domain: list[Sort] = []
    while not reader.tokens.closes():
        domain.append(reader.sort())
    _declare(reader, name, domain)


def _declare(reader: Reader, name: str, domain: list[Sort]) -> None:
    function = Function(name, domain, reader.sort())
    is_constant = not domain and not function.generic
    reader.scope.add_symbol(name, Term(function, [], function.result) if is_constant else function)
    reader.scope.declarations.append(function)


def function_header(reader: Reader, has_parameters: bool = True) -> Function:
    name = reader.tokens.symbol()
    variables = reader.sorted_variables() if has_parameters else []
    function = Function(name, [term.sort for term in variables], reader.sort())
    function.variables = variables
    return function


def function_body(reader: Reader, function: Function) -> Term:
    body = reader.term(function.variables)
    function.body = coerce(body, function.result, f"the definition of {function.name}")
    return function.body


def define_const(reader: Reader) -> None:
    _define(reader, function_header(reader, False))


def define_fun(reader: Reader) -> None:
    _define(reader, function_header(reader))


def _define(reader: Reader, function: Function) -> None:
    body = function_body(reader, function)
    if function.domain or function.generic:
        reader.scope.add_symbol(function.name, function)
        reader.scope.declarations.append(function)
    else:
        reader.scope.add_symbol(function.name, body)


def define_fun_rec(reader: Reader) -> None:
    _define_recursive(reader, [function_header(reader)])


def define_funs_rec(reader: Reader) -> None:
    tokens = reader.tokens
    tokens.expect("(")
    group: list[Function] = []
    while not tokens.closes():
        tokens.expect("(")
        group.append(function_header(reader))
        tokens.expect(")")
    tokens.expect("(")
    _define_recursive(reader, group)
    tokens.expect(")")


def _define_recursive(reader: Reader, group: list[Function]) -> None:
    for function in group:
        function.recursive = True
        reader.scope.add_symbol(function.name, function)
    for function in group:
        function_body(reader, function)
    reader.scope.declarations.append(group)


def declare_datatype(reader: Reader) -> None:
    tokens = reader.tokens
    name = tokens.symbol()
    start = tokens.position()
    tokens.expect("(")
    arity = len(_sort_parameters(reader)) if tokens.take() == "par" else 0
    tokens.seek(start)
    _define_datatypes(reader, [Datatype(name, arity)])


def declare_datatypes(reader: Reader) -> None:
    tokens = reader.tokens
    start = tokens.position()
    tokens.expect("(")
    if tokens.peek() != "(":
        tokens.seek(start)
        _datatypes_before_2_6(reader)
        return
    group: list[Datatype] = []
    while not tokens.closes():
        tokens.expect("(")
        name = tokens.symbol()
        group.append(Datatype(name, reader.numeral()))
        tokens.expect(")")
    tokens.expect("(")
    _define_datatypes(reader, group)
    tokens.expect(")")


def _define_datatypes(reader: Reader, group: list[Datatype]) -> None:
    tokens = reader.tokens
    for datatype in group:
        reader.scope.add_sort(datatype.name, datatype)
    for datatype in group:
        tokens.expect("(")
        reader.parameters = {}
        parametric = tokens.peek() == "par"
        if parametric:
            tokens.take()
            datatype.parameters = _sort_parameters(reader)
            tokens.expect("(")
        _constructors(reader, datatype)
        if parametric:
            tokens.expect(")")
    check_well_founded(group)
    reader.scope.declarations.append(group)


def _datatypes_before_2_6(reader: Reader) -> None:
    """The form that z3 still reads: `(declare-datatypes (T) ((List nil (cons ...))))`."""
    tokens = reader.tokens
    parameters = _sort_parameters(reader)
    tokens.expect("(")
    group: list[Datatype] = []
    starts: list[int] = []
    while not tokens.closes():
        tokens.expect("(")
        group.append(Datatype(tokens.symbol(), len(parameters)))
        group[-1].parameters = parameters
        reader.parameters[group[-1].name] = group[-1].of(tuple(parameters))
        reader.scope.add_sort(group[-1].name, group[-1])
        starts.append(tokens.position())
        tokens.rest_of_list()
    end = tokens.position()
    for index in range(len(group)):
        tokens.seek(starts[index])
        _constructors(reader, group[index])
    tokens.seek(end)
    check_well_founded(group)
    reader.scope.declarations.append(group)


def _constructors(reader: Reader, datatype: Datatype) -> None:
    tokens = reader.tokens
    while not tokens.closes():
        listed = tokens.peek() == "("
        if listed:
            tokens.take()
        name = tokens.symbol()
        fields: list[tuple[str, Sort]] = []
        while listed and not tokens.closes():
            tokens.expect("(")
            selector_name = tokens.symbol()
            fields.append((selector_name, reader.sort()))
            tokens.expect(")")
        constructor = add_constructor(datatype, name, fields)
        reader.scope.add_symbol(name, constructor)
        for selector in constructor.selectors:
            reader.scope.add_symbol(selector.name, selector)


def _lacking(reader: Reader) -> None:
    raise Unsupported("a codatatype")


COMMANDS: Final[dict[str, Callable[[Reader], None]]] = {
    "declare-codatatype": _lacking,
    "declare-codatatypes": _lacking,
    "declare-const": declare_const,
    "declare-datatype": declare_datatype,
    "declare-datatypes": declare_datatypes,
    "declare-fun": declare_fun,
    "declare-sort": declare_sort,
    "declare-sort-parameter": declare_sort_parameter,
    "define-const": define_const,
    "define-fun": define_fun,
    "define-fun-rec": define_fun_rec,
    "define-funs-rec": define_funs_rec,
    "define-sort": define_sort,
}
