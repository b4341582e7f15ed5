"""Picks the clauses and atoms that a query needs, and keeps the log of the atoms that we add.

A formula that occurs with one polarity needs only that half of its definition, and an inequality
binds the simplex only in the polarities in which it occurs.
"""

from collections.abc import Iterable
from typing import Any

from gmpy2 import mpz

from referee.limits import Deadline, Limits
from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import TRUE, Form, Kind
from referee.smt.refutation.statement import Statement
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.sorts import BOOL


class Encoding:
    def __init__(
        self, query: Query, instances: Iterable[str], limits: Limits, deadline: Deadline
    ) -> None:
        self.statement = Statement(query, limits, deadline)
        self.graph = self.statement.graph
        self.preamble = list(instances)
        """The lines of the certificate that make nodes, in order."""
        for instance in self.preamble:
            self.statement.instance(instance)
        self.steps = [Step("define", [TRUE], (TRUE, 1))]
        self.needed: dict[int, None] = {TRUE: None}
        """In order, the literals whose truth matters and the terms below them."""
        for position, literal in enumerate(self.statement.assertions, 1):
            self.steps.append(Step("assert", [literal], (position,)))
        self.require(self.statement.assertions)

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
            if node.kind is Kind.APPLY:
                self._skolemize(literal)
            for index, clause in enumerate(graph.definitions.get(number, ()), 1):
                if node.sort is not BOOL or clause[0] == -literal:
                    self.steps.append(Step("define", clause, (number, index)))
                    pending += clause[1:] if node.sort is BOOL else clause
            if node.kind in (Kind.APPLY, Kind.WORD):
                pending += node.args
                pending += [-arg for arg in node.args if graph.sort(arg) is BOOL]
            elif node.kind in (Kind.SUM, Kind.BOUND, Kind.BIT) or (
                node.kind is Kind.EQUAL and not graph.sort(node.args[0]).width
            ):
                pending += node.args

    def _skolemize(self, literal: int) -> None:
        quantifier = self.statement.quantifiers.get(self.graph.nodes[abs(literal)].label)
        if quantifier is not None and quantifier.sign * literal < 0:
            self.statement.skolem(abs(literal))
            self.preamble.append(f"skolem {abs(literal)}")

    def equal(self, left: int, right: int) -> int:
        known = len(self.graph.nodes)
        return self._log(known, "equal", self.statement.equal(left, right), [left, right])

    def bound(self, form: Form, limit: Any) -> int:
        known = len(self.graph.nodes)
        literal = self.statement.bound(limit, list(form.values()), list(form))
        pairs = [word for node, coefficient in form.items() for word in (coefficient, node)]
        return self._log(known, "bound", literal, [limit, *pairs])

    def _log(self, known: int, rule: str, literal: int, words: list[Any]) -> int:
        if len(self.graph.nodes) > known:
            self.preamble.append(" ".join(map(str, [rule, literal, *map(mpz, words)])))
        self.require([literal, -literal])
        return literal
