"""Datatypes: a class gets a constructor only if something looks inside, or its sort is small."""

from typing import Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.theories.theory import Theory
from referee.smt.evaluation.domains import SMALL, Domains
from referee.smt.refutation.graph import Node
from referee.smt.syntax.sorts import Sort, has_hole
from referee.smt.theories.datatypes import Constructor, Selector, Tester, constructors_of

_FEW_CONSTRUCTORS: Final = 8


def _position(constructor: Constructor, sort: Sort) -> int:
    return constructors_of(sort).index(constructor) + 1


class Datatypes(Theory):
    subject = "datatypes"

    def introduce(self, number: int, node: Node, name: str) -> None:
        if isinstance(node.label, Constructor) and self._is_known(number, *node.args):
            self.encoding.fact("fields", number, about=number)
            constructors = constructors_of(node.sort)
            for other in constructors if len(constructors) <= _FEW_CONSTRUCTORS else ():
                self._tell_apart(number, other)

    def _is_known(self, *numbers: int) -> bool:
        return not any(has_hole(self.graph.sort(number)) for number in numbers)

    def _tell_apart(self, construction: int, other: Constructor) -> None:
        node = self.nodes[construction]
        if other is not node.label:
            self.encoding.fact("clash", construction, _position(other, node.sort))

    def refine(self, assignment: Assignment) -> None:
        built: dict[int, int] = {}
        for number in assignment.applications:
            node = self.nodes[number]
            if isinstance(node.label, Constructor) and self._is_known(number):
                self._tell_apart(built.setdefault(assignment.root(number), number), node.label)
        opened: set[int] = set()
        for number in assignment.applications:
            label, args = self.nodes[number][1:3]
            if not isinstance(label, Tester | Selector) or not self._is_known(*args):
                continue
            root, sort = assignment.root(args[0]), self.graph.sort(args[0])
            if root in built:
                if isinstance(label, Tester):
                    self._tell_apart(built[root], label.constructor)
            elif isinstance(label, Tester) and number in assignment.true:
                opened.add(root)
                position = _position(label.constructor, sort)
                self.encoding.fact("tester", args[0], position, about=number)
            elif root not in opened:
                opened.add(root)
                self._split(args[0])
        for sort, classes in assignment.classes.items():
            if constructors_of(sort) and 0 < Domains().size_of(sort) <= SMALL:
                for root in classes.keys() - built.keys() - opened:
                    self._split(classes[root][0])
        self._break_cycles(built, assignment)

    def persist(self, assignment: Assignment) -> None:
        """Records that differ must differ in a field, which may be of a sort with few values."""
        for equation in assignment.disequations:
            for side in self.nodes[equation].args:
                if len(constructors_of(self.graph.sort(side))) == 1 and self._is_known(side):
                    self._split(side)

    def _split(self, number: int) -> None:
        tests = self.encoding.fact("cases", number, about=number)
        for position, test in enumerate(tests if len(tests) <= _FEW_CONSTRUCTORS else (), 1):
            self.encoding.fact("tester", number, position, about=test)

    def _break_cycles(self, built: dict[int, int], assignment: Assignment) -> None:
        """What is left when the classes without fields, or without owners, are peeled off."""
        edges = {
            (root, assignment.root(arg))
            for root, number in built.items()
            for arg in self.nodes[number].args
            if constructors_of(self.graph.sort(arg))
        }
        while True:
            self.graph.deadline.check()
            inner = {owner for owner, _ in edges} & {field for _, field in edges}
            kept = {edge for edge in edges if inner.issuperset(edge)}
            if kept == edges:
                break
            edges = kept
        for root in sorted(inner):
            self.encoding.fact("height", built[root], about=built[root])
