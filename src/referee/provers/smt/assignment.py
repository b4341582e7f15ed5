"""What the search has assigned at the end of a round, and which part of that matters."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from referee.provers.smt.encoding import Encoding
from referee.provers.smt.propagator import Propagator
from referee.smt.refutation.graph import ONE, TRUE, Kind, is_numeric
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import BOOL, Sort


class Assignment:
    def __init__(
        self, encoding: Encoding, theories: Propagator, true: set[int], bits: dict[int, set[int]]
    ) -> None:
        self.true = true
        self.roots = theories.closure.root
        self.simplex = theories.simplex
        self._encoding = encoding
        self._graph = encoding.graph
        self._bits = bits

    @cached_property
    def relevant(self) -> dict[int, None]:
        """Enough true literals to make the assertions true, and the terms below them."""
        graph, about, true = self._graph, self._encoding.about, self.true
        found: dict[int, None] = {}
        pending, choices = [TRUE], list[list[int]]()
        while pending or choices:
            if not pending:
                # Choices wait, so that a literal which matters anyway can settle them.
                clause = choices.pop()
                if not any(literal in found for literal in clause):
                    pending += [literal for literal in clause if literal in true][:1]
                continue
            number = abs(pending.pop())
            node = graph.nodes[number]
            literal = number if node.sort is not BOOL or number in true else -number
            if literal in found:
                continue
            found[literal] = None
            for clause in about.get(number, ()):
                if len(clause) == 1:
                    pending.append(clause[0])
                else:
                    choices.append(clause)
            self._descend(literal, pending, choices)
        graph.deadline.check()
        return found

    def _descend(self, literal: int, pending: list[int], choices: list[list[int]]) -> None:
        graph, number = self._graph, abs(literal)
        kind, _, args, sort = graph.nodes[number]
        if kind is Kind.AND and literal < 0:
            choices.append([-arg for arg in args])
        elif kind is Kind.ITE:
            pending += (args[0], args[1 if args[0] in self.true else 2])
            if sort is not BOOL:
                pending.append(graph.definitions[number][0 if args[0] in self.true else 1][1])
        elif not self._encoding.is_language(number):
            pending += args
            if kind is Kind.APPLY or (kind is Kind.EQUAL and is_numeric(graph.sort(args[0]))):
                for clause in graph.definitions.get(number, ()):
                    if sort is not BOOL or clause[0] == -literal:
                        choices.append(clause)

    @cached_property
    def applications(self) -> list[int]:
        nodes = self._graph.nodes
        found = [abs(each) for each in self.relevant if nodes[abs(each)].kind is Kind.APPLY]
        return [number for number in found if not self._encoding.is_language(number)]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number in self.applications:
            label = self._graph.nodes[number].label
            if isinstance(label, Builtin):
                found.setdefault(label.name, []).append(number)
        return found

    def named(self, *names: str) -> list[int]:
        """The relevant applications of these operators of a theory."""
        return [number for name in names for number in self._by_name.get(name, ())]

    @cached_property
    def classes(self) -> dict[Sort, dict[int, list[int]]]:
        """The relevant terms by sort and root, apart from formulas, numbers and bit-vectors."""
        found: dict[Sort, dict[int, list[int]]] = {}
        for number in self.relevant:
            sort = self._graph.sort(number)
            if sort is not BOOL and not sort.width and not is_numeric(sort):
                found.setdefault(sort, {}).setdefault(self.root(number), []).append(number)
        return found

    @cached_property
    def disequations(self) -> list[int]:
        """The relevant equations that are false."""
        nodes = self._graph.nodes
        return [-each for each in self.relevant if each < 0 and nodes[-each].kind is Kind.EQUAL]

    def root(self, number: int) -> int:
        return self.roots.get(number, number)

    def key(self, number: int) -> Hashable:
        """Equal for two nodes of one sort exactly if they have one value."""
        if is_numeric(self._graph.sort(number)):
            simplex = self.simplex
            known = number in simplex.sums or number in simplex.values
            return simplex.value(number) if known else (self.number(number), 0)
        value: Hashable = self.value(number)
        return value

    def value(self, number: int) -> Any:
        """That of a sort other than Bool, the numbers and the bit-vectors names its class."""
        node = self._graph.nodes[abs(number)]
        if node.sort is BOOL:
            return number in self.true
        if is_numeric(node.sort):
            return self.number(number)
        if node.kind is Kind.WORD:
            return sum(1 << index for index, bit in enumerate(node.args) if bit in self.true)
        if node.sort.width:
            ones = [bit for bit in self._bits.get(number, ()) if bit in self.true]
            return sum(1 << self._graph.nodes[bit].label for bit in ones)
        return self.root(number)

    def number(self, number: int) -> Any:
        node, numbers = self._graph.nodes[number], self._numbers
        if node.kind is not Kind.SUM:
            return numbers.get(number, 0)
        return sum(c * numbers.get(leaf, 0) for leaf, c in zip(node.args, node.label, strict=True))

    @cached_property
    def _numbers(self) -> dict[int, Any]:
        shared = [node for node in self.roots if is_numeric(self._graph.sort(node))]
        return {**self.simplex.concrete(shared), ONE: 1}
