"""What the rules work on: a query, the nodes made so far, and the clauses proved so far."""

from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from referee.limits import Deadline, Limits
from referee.smt.refutation.graph import Graph, Node
from referee.smt.refutation.laws import read_law
from referee.smt.refutation.polynomials import Polynomials
from referee.smt.refutation.quantifiers import (
    InstanceReader,
    NodeReader,
    Quantifier,
    quantifiers_in,
    quantifiers_of,
)
from referee.smt.refutation.translation import Translator
from referee.smt.refutation.values import Values
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.scopes import Query, Scope
from referee.smt.syntax.sorts import BOOL, Sort
from referee.smt.syntax.terms import LITERAL, Binder, Function, Term, subterms


class InvalidCertificate(Exception):
    """A step that does not follow."""


class Step(NamedTuple):
    literals: list[int]
    """What the step says that its rule gives."""
    witness: list[int]
    text: str = ""

    def numbers(self, count: int) -> list[int]:
        """The witness, which must have this length."""
        if len(self.witness) != count:
            raise InvalidCertificate("the step has the wrong length")
        return self.witness


def fingerprint(query: Query) -> str:
    """Names the query, whatever its layout, comments and `let`s. Soundness does not rest on it."""
    functions = [each for each in query.scope.declarations if isinstance(each, Function)]
    roots = [each.body for each in functions + query.recursive if each.body is not None]
    roots += [assertion.term for assertion in query.assertions]
    numbers: dict[Term, int] = {}
    lines: dict[str, int] = {}
    for term in subterms(roots):
        op = term.op
        head = value_text(term.value, term.sort) if op is LITERAL else repr(op)
        if isinstance(op, Binder):
            head += str([(variable.op, variable.sort) for variable in op.variables])
        line = f"{head} {term.sort} {[numbers[arg] for arg in term.args]}"
        numbers[term] = lines.setdefault(line, len(lines))
    text = "\n".join([*lines, str([numbers[root] for root in roots])])
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


class Statement:
    def __init__(self, query: Query, limits: Limits, deadline: Deadline) -> None:
        self.graph = Graph(deadline)
        self.translator = Translator(self.graph, limits)
        self.polynomials = Polynomials(self.graph)
        self.clauses: dict[int, frozenset[int]] = {}
        self.core: set[int] = set()
        """The positions, from 0, of the assertions that have become clauses."""
        self._query = query
        self._limits = limits
        self._laws: dict[tuple[str, Sort, Sort], tuple[list[Term], Term]] = {}

    def node(self, number: int) -> Node:
        """Only a Boolean node has a negative."""
        nodes = self.graph.nodes
        if not 0 < abs(number) < len(nodes):
            raise InvalidCertificate(f"the nodes so far are 1 to {len(nodes) - 1}")
        return nodes[number if number > 0 else -self.literals([number])[0]]

    def literals(self, numbers: list[int]) -> list[int]:
        nodes = self.graph.nodes
        for number in numbers:
            if not 0 < abs(number) < len(nodes) or nodes[abs(number)].sort is not BOOL:
                raise InvalidCertificate("a literal is not a Boolean node")
        return numbers

    def equal(self, left: int, right: int) -> int:
        if self.node(left).sort is not self.node(right).sort:
            raise InvalidCertificate(f"nodes {left} and {right} differ in sort")
        return self.graph.equal(left, right)

    def assertion(self, position: int) -> int:
        """Its literal. An assertion gets its nodes when it is first asked for."""
        if not 0 < position <= len(self._query.assertions):
            raise InvalidCertificate("there is no such assertion")
        return self.translator.node(self._query.assertions[position - 1].term)

    def law(self, name: str, first: Sort, last: Sort) -> tuple[list[Term], Term]:
        """Its variables and its body."""
        if (name, first, last) not in self._laws:
            formula = read_law(name, first, last, self._limits)
            universal, *inner = quantifiers_in([formula])
            assert universal.sign > 0 and universal.binder is formula.op, "a law is universal"
            self.quantifiers.update({each.binder: each for each in inner})
            self._laws[name, first, last] = universal.binder.variables, universal.body
        return self._laws[name, first, last]

    def reader(self, text: str) -> NodeReader:
        """Of terms over nodes and the theories' operators."""
        return self._reader.start(text)

    def instance_reader(self, text: str) -> InstanceReader:
        """Of terms that may also use the script's symbols."""
        return self._instance_reader.start(text)

    @cached_property
    def values(self) -> Values:
        return Values(self.graph, self._limits)

    @cached_property
    def quantifiers(self) -> dict[Any, Quantifier]:
        """By binder: the query's, and those inside the laws that have been used."""
        return {each.binder: each for each in self.numbered}

    @cached_property
    def numbered(self) -> list[Quantifier]:
        """The query's own."""
        return quantifiers_of(self._query)

    @cached_property
    def _reader(self) -> NodeReader:
        return NodeReader(Scope(), self._limits, self.graph)

    @cached_property
    def _instance_reader(self) -> InstanceReader:
        return InstanceReader(self._query.scope, self.numbered, self._limits, self.graph)
