"""Evaluates the operators whose arguments are known, and unfolds definitions."""

from typing import Any, Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Kind, Node, is_numeric
from referee.smt.syntax.sorts import BOOL, REGLAN, Sort
from referee.smt.syntax.terms import Function

_VARIADIC: Final = frozenset(
    {"str.++", "re.++", "re.union", "re.inter", "str.<", "str.<="}
    | {"fp.eq", "fp.lt", "fp.leq", "fp.gt", "fp.geq"}
)
_LEFT_TO_LAWS: Final = frozenset({"", "*", "select", "store", "const", "str.len"})
_MOST_GUESSES: Final = 300
_MOST_UNFOLDINGS: Final = 300


def is_assigned(sort: Sort) -> bool:
    """Whether an assignment gives this sort real values, and not only classes."""
    return sort is BOOL or is_numeric(sort) or sort.width > 0


def grounds(encoding: Encoding, assignment: Assignment) -> dict[int, int]:
    """By root, a literal or a ground regular expression in the class."""
    found: dict[int, int] = {}
    for number, root in assignment.roots.items():
        if encoding.graph.nodes[abs(number)].kind is Kind.VALUE or encoding.is_language(number):
            found.setdefault(root, number)
    return found


def compare(encoding: Encoding, left: int, right: int) -> None:
    """Add whether two ground nodes are equal."""
    if left != right:
        equation = encoding.equal(left, right)
        encoding.fact("evaluate", equation, *encoding.graph.nodes[equation].args)


class Evaluation(Theory):
    subject = "evaluation and recursive definitions"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._values = encoding.statement.values
        self._guesses = 0
        self._unfolded: set[int] = set()

    def introduce(self, number: int, node: Node, name: str) -> None:
        if name and self._values.of(number) is not None:
            if node.sort is not REGLAN:
                self.encoding.fact("evaluate", number, *node.args, about=number)
        elif name in _VARIADIC and len(node.args) != 2:
            self.encoding.fact("unfold", number, about=number)

    def refine(self, assignment: Assignment) -> None:
        known = grounds(self.encoding, assignment)
        for number, root in assignment.roots.items():
            if root in known and (
                self.nodes[abs(number)].kind is Kind.VALUE or self.encoding.is_language(number)
            ):
                compare(self.encoding, number, known[root])
        for equation in assignment.disequations:
            roots = [assignment.root(side) for side in self.nodes[equation].args]
            if self.graph.sort(roots[0]) is REGLAN and all(root in known for root in roots):
                compare(self.encoding, *[known[root] for root in roots])
        for number in assignment.applications:
            args = self.nodes[number].args
            if all(assignment.root(a) in known or self._values.of(a) is not None for a in args):
                self._evaluate(number, known, assignment)

    def persist(self, assignment: Assignment) -> None:
        """Unfold recursive calls, and evaluate at the numbers that the assignment has chosen."""
        known = grounds(self.encoding, assignment)
        for number in assignment.applications:
            label, args = self.nodes[number][1:3]
            if isinstance(label, Function) and label.recursive and not label.generic:
                if len(self._unfolded) < _MOST_UNFOLDINGS:
                    self._unfolded.add(number)
                    self.encoding.fact("unfold", number, about=number)
            elif self._guesses < _MOST_GUESSES and all(
                assignment.root(arg) in known or is_assigned(self.graph.sort(arg)) for arg in args
            ):
                self._guesses += self._evaluate(number, known, assignment)

    def _evaluate(self, number: int, known: dict[int, int], assignment: Assignment) -> bool:
        """Whether the assignment has its value wrong."""
        node = self.nodes[number]
        if name_of(node) in _LEFT_TO_LAWS or self._values.of(number) is not None:
            return False
        args = [known.get(assignment.root(a)) or self._ground(a, assignment) for a in node.args]
        value = self._values.at(number, args)
        if value is None:
            return False
        if node.sort is REGLAN:
            # The same operator on the ground arguments is congruent, and is a language.
            self.encoding.watch(number, self.encoding.apply(repr(node.label), *args))
            return False
        if value == self._present(number, known, assignment):
            return False
        self.encoding.fact("evaluate", number, *args, about=number)
        return True

    def _ground(self, number: int, assignment: Assignment) -> int:
        if self._values.of(number) is not None:
            return number
        return self.encoding.constant(assignment.value(number), self.graph.sort(number))

    def _present(self, number: int, known: dict[int, int], assignment: Assignment) -> Any:
        if is_assigned(self.graph.sort(number)):
            return assignment.value(number)
        ground = known.get(assignment.root(number))
        return None if ground is None else self._values.of(ground)
