"""Picks the clauses and atoms that a query needs, and keeps the log of the steps that make nodes.

A formula that occurs with one polarity needs only that half of its definition, and an inequality
binds the simplex only in the polarities in which it occurs. The steps are taken with the
checker's own rules, so both number the nodes alike.
"""

from collections.abc import Iterable
from typing import Any

from gmpy2 import lcm, mpq, mpz

from referee.limits import Deadline, Limits
from referee.provers.smt.steps import Step
from referee.smt.refutation import statement
from referee.smt.refutation.graph import FALSE, TRUE, Form, Kind
from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.sorts import BOOL, REGLAN, Sort
from referee.smt.syntax.terms import Binder


class Encoding:
    def __init__(self, query: Query, limits: Limits, deadline: Deadline) -> None:
        self.statement = statement.Statement(query, limits, deadline)
        self.graph = self.statement.graph
        self.preamble: list[str] = []
        """The lines of the certificate that make nodes, in order."""
        self.steps = [Step("define", [TRUE], (TRUE, 1))]
        self.needed: dict[int, None] = {TRUE: None}
        """In order, the literals whose truth matters and the terms below them."""
        self.about: dict[int, list[list[int]]] = {}
        """Clauses that matter to a model whenever the node does. Those of `TRUE` always do."""
        self.fact_count = 0
        self._facts: dict[tuple[Any, ...], list[int]] = {}
        self._terms: dict[str, int] = {}
        self._instances: set[str] = set()

    @property
    def size(self) -> int:
        """Grows whenever the search has something new to take into account."""
        return len(self.steps) + len(self.needed)

    def translate(self, position: int) -> int:
        """The literal of an assertion, which is not yet asserted."""
        literal = self.statement.assertion(position)
        self.preamble.append(f"translate {literal} {position}")
        return literal

    def assume(self, position: int, literal: int) -> None:
        self.steps.append(Step("assert", [literal], (position,)))
        self.attach(TRUE, [literal])

    def attach(self, node: int, clause: list[int]) -> None:
        """Make a clause that is known to hold matter whenever the node does."""
        clauses = self.about.setdefault(abs(node), [])
        if abs(node) == TRUE or clause not in clauses:
            clauses.append(clause)
        self.require(clause)

    def watch(self, node: int, other: int) -> None:
        """Make the value of `other` matter whenever that of `node` does."""
        self.attach(node, [other, -other] if self.graph.sort(other) is BOOL else [other])

    def require(self, literals: Iterable[int]) -> None:
        graph, needed = self.graph, self.needed
        pending = list(literals)
        while pending:
            literal = pending.pop()
            if literal in needed:
                continue
            needed[literal] = None
            if len(needed) % 256 == 0:
                graph.deadline.check()
            number = abs(literal)
            node = graph.nodes[number]
            if isinstance(node.label, Binder):
                self._skolemize(literal)
            for index, clause in enumerate(graph.definitions.get(number, ()), 1):
                if node.sort is not BOOL or clause[0] == -literal:
                    self.steps.append(Step("define", clause, (number, index)))
                    pending += clause[1:] if node.sort is BOOL else clause
            if node.kind in (Kind.APPLY, Kind.WORD) and not self.is_language(number):
                pending += node.args
                pending += [-arg for arg in node.args if graph.sort(arg) is BOOL]
            elif node.kind in (Kind.SUM, Kind.BOUND, Kind.BIT) or (
                node.kind is Kind.EQUAL and not graph.sort(node.args[0]).width
            ):
                pending += node.args

    def is_language(self, number: int) -> bool:
        """Whether it is a ground regular expression, whose parts are of no interest."""
        return self.graph.sort(number) is REGLAN and self.statement.values.of(number) is not None

    def _skolemize(self, literal: int) -> None:
        quantifier = self.statement.quantifiers.get(self.graph.nodes[abs(literal)].label)
        if quantifier is not None and quantifier.sign * literal < 0:
            NODE_RULES["skolem"](self.statement, statement.Step([abs(literal)], []))
            self.preamble.append(f"skolem {abs(literal)}")

    def instance(self, text: str, atom: int = 0) -> None:
        """`atom` is that of the quantifier, if the search may already know of it."""
        if text in self._instances:
            return
        self._instances.add(text)
        NODE_RULES["instance"](self.statement, statement.Step([], [], text))
        self.preamble.append(text)
        if atom:
            definition = self.graph.definitions[atom]
            self.steps.append(Step("define", definition[-1], (atom, len(definition))))
            self.require(definition[-1][1:])

    def use_instances(self) -> None:
        """An instance may be of an atom that only congruence ties to the assertions."""
        for atom, definition in list(self.graph.definitions.items()):
            if isinstance(self.graph.nodes[atom].label, Binder) and self.graph.nodes[atom].args:
                sign = self.statement.quantifiers[self.graph.nodes[atom].label].sign
                instances = [clause for clause in definition if clause[0] == -sign * atom]
                if instances and sign * atom not in self.needed:
                    self.about.setdefault(TRUE, []).extend(instances)
                    self.require([sign * atom])

    def term(self, text: str) -> int:
        """The node of a term in which `#12` is node 12."""
        if text not in self._terms:
            self._terms[text] = self._make("term", [], text)
        return self._terms[text]

    def apply(self, name: str, *args: int) -> int:
        return self.term(f"({name} {' '.join(map(reference, args))})")

    def constant(self, value: Any, sort: Sort) -> int:
        if sort is BOOL:
            return TRUE if value else FALSE
        return self.term(value_text(value, sort))

    def equal(self, left: int, right: int) -> int:
        literal = self._make("equal", [left, right])
        self.require([literal, -literal])
        return literal

    def bound(self, form: Form, limit: Any) -> int:
        """The literal which says that the form is at most the limit."""
        scale = lcm(*[mpq(number).denominator for number in (limit, *form.values())])
        pairs = [word for node, factor in form.items() for word in (int(factor * scale), node)]
        literal = self._make("bound", [int(limit * scale), *pairs])
        self.require([literal, -literal])
        return literal

    def _make(self, rule: str, witness: list[int], text: str = "") -> int:
        known = len(self.graph.nodes)
        [node] = NODE_RULES[rule](self.statement, statement.Step([], witness, text))
        if len(self.graph.nodes) > known:
            self.preamble.append(_line(rule, [node, *witness], text))
        return node

    def fact(self, rule: str, *witness: int, about: int = 0, name: str = "") -> list[int]:
        """Add the clause that a rule gives. A model must account for it only if it has `about`."""
        key = (rule, name, *witness)
        clause = self._facts.get(key)
        if clause is None:
            clause = CLAUSE_RULES[rule](self.statement, statement.Step([], list(witness), name))
            self._facts[key] = clause
            self.fact_count += 1
            self.preamble.append(_line(rule, [self.fact_count, *clause, 0, *witness], name))
            self.steps.append(Step(rule, clause, witness, self.fact_count))
            self.require(clause)
        if about:
            self.attach(about, clause)
        return clause

    def law(self, name: str, *nodes: int, about: int = 0) -> None:
        self.fact("law", *nodes, about=about, name=name)


def reference(node: int) -> str:
    return f"#{node}" if node > 0 else f"(not #{-node})"


def _line(rule: str, numbers: list[int], text: str) -> str:
    # Python refuses to print a long integer of its own.
    line = " ".join([rule, *map(str, map(mpz, numbers))])
    return f"{line} : {text}" if text else line
