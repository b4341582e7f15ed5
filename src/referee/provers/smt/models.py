"""Prints an assignment of nodes as an SMT-LIB model."""

from typing import Any

from referee.smt.refutation.graph import Graph, Kind, is_numeric
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.sorts import ARRAY, BOOL, STRING, UNINTERPRETED, Sort
from referee.smt.syntax.terms import Function
from referee.smt.theories.arithmetic import OPERATORS


def model_text(query: Query, graph: Graph, values: dict[int, Any]) -> str:
    """Defines each declared symbol, unless its sorts have values that we cannot write."""
    applications: dict[Any, list[int]] = {}
    for number in sorted(values):
        if number > 0 and graph.nodes[number].kind is Kind.APPLY:
            applications.setdefault(graph.nodes[number].label, []).append(number)
    writer = _Writer(graph, values)
    lines = [
        writer.definition(function, applications.get(function, []))
        for function in query.scope.declarations
        if isinstance(function, Function)
        and function.body is None
        and all(map(_is_writable, [*function.domain, function.result]))
    ]
    for name in ("div", "mod", "/"):
        divisions = applications.get(OPERATORS[name], [])
        by_zero = [each for each in divisions if values[graph.nodes[each].args[1]] == 0]
        if by_zero:
            sort = graph.sort(by_zero[0])
            lines.append(writer.definition(Function(f"{name}0", [sort, sort], sort), by_zero))
    return "".join(["(\n", *[f"  {line}\n" for line in lines], ")\n"])


def _is_writable(sort: Sort) -> bool:
    if sort.symbol is ARRAY:
        return _is_writable(sort.args[1]) and not sort.generic
    if sort.symbol.kind == UNINTERPRETED:
        return not sort.generic
    return sort is BOOL or sort is STRING or is_numeric(sort) or sort.width > 0


class _Writer:
    def __init__(self, graph: Graph, values: dict[int, Any]) -> None:
        self._graph = graph
        self._values = values
        self._classes: dict[tuple[Sort, int], int] = {}
        self._first: dict[Sort, int] = {}

    def definition(self, function: Function, applications: list[int]) -> str:
        names = [f"x!{index}" for index in range(len(function.domain))]
        table = {
            tuple(map(self._node_text, self._graph.nodes[number].args)): self._node_text(number)
            for number in applications
        }
        default = table.popitem()[1] if table else self._default(function.result)
        cases = []
        for place, result in table.items():
            if result != default:
                tests = [f"(= {name} {text})" for name, text in zip(names, place, strict=True)]
                test = tests[0] if len(tests) == 1 else f"(and {' '.join(tests)})"
                cases.append(f"(ite {test} {result} ")
        parameters = " ".join(f"({n} {s})" for n, s in zip(names, function.domain, strict=True))
        body = "".join(cases) + default + ")" * len(cases)
        return f"(define-fun {function.name} ({parameters}) {function.result} {body})"

    def _node_text(self, number: int) -> str:
        sort, value = self._graph.sort(number), self._values[number]
        if sort is BOOL or sort.width or is_numeric(sort):
            return value_text(value, sort)
        if sort.symbol.kind != UNINTERPRETED:
            return self._default(sort)
        return self._element(sort, value)

    def _element(self, sort: Sort, name: int) -> str:
        self._first.setdefault(sort, name)
        return f"(as @u{self._classes.setdefault((sort, name), len(self._classes))} {sort})"

    def _default(self, sort: Sort) -> str:
        if sort.symbol is ARRAY:
            return f"((as const {sort}) {self._default(sort.args[1])})"
        if sort.symbol.kind == UNINTERPRETED:
            return self._element(sort, self._first.get(sort, 0))
        return value_text("" if sort is STRING else 0, sort)
