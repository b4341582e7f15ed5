"""Gives each theory its turn, the cheap work first."""

from collections.abc import Iterable

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.arrays import Arrays
from referee.provers.smt.theories.bitvectors import Conversions
from referee.provers.smt.theories.datatypes import Datatypes
from referee.provers.smt.theories.evaluation import Evaluation
from referee.provers.smt.theories.floats import Floats
from referee.provers.smt.theories.nonlinear import Nonlinear
from referee.provers.smt.theories.quantifiers import Quantifiers
from referee.provers.smt.theories.strings import Strings
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Kind
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import Binder, Function, Opaque


class Laws:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._evaluation = Evaluation(encoding)
        kinds = (Arrays, Datatypes, Conversions, Strings, Floats, Nonlinear)
        self._quantifiers = Quantifiers(encoding)
        others = [kind(encoding) for kind in kinds]
        self._theories: list[Theory] = [self._evaluation, *others, self._quantifiers]
        self._introduced: set[int] = set()

    def introduce(self, numbers: Iterable[int]) -> None:
        nodes = self._encoding.graph.nodes
        for number in [number for number in numbers if number not in self._introduced]:
            self._introduced.add(number)
            node = nodes[number]
            if node.sort is not BOOL or node.kind in (Kind.APPLY, Kind.EQUAL):
                for theory in self._theories:
                    theory.introduce(number, node, name_of(node))

    def introduce_ground(self, numbers: Iterable[int]) -> None:
        """Their values make few new nodes, so they need not wait until they matter."""
        nodes, values = self._encoding.graph.nodes, self._encoding.statement.values
        for number in numbers:
            if (name := name_of(nodes[number])) and values.of(number) is not None:
                self._evaluation.introduce(number, nodes[number], name)

    def refine(self, assignment: Assignment) -> list[str]:
        """Returns the subjects of the theories that added something."""
        evaluation, *others = self._theories
        # The other theories count on each class having at most one literal.
        stages = (
            [(evaluation, evaluation.refine)],
            [(theory, theory.refine) for theory in others],
            [(theory, theory.persist) for theory in [*others, evaluation]],
            [(self._quantifiers, self._quantifiers.guess)],
        )
        active: list[str] = []
        for stage in stages:
            for theory, turn in () if active else stage:
                size = self._encoding.size
                turn(assignment)
                active += [theory.subject] * (self._encoding.size > size)
        return active

    def hasten(self, assignment: Assignment) -> list[str]:
        """Products need not wait until the integers have whole values, which may be never."""
        size = self._encoding.size
        for theory in self._theories:
            if isinstance(theory, Nonlinear):
                theory.refine(assignment)
                theory.persist(assignment)
        return [Nonlinear.subject] * (self._encoding.size > size)

    def gaps(self, assignment: Assignment) -> list[str]:
        """What the assignment may have wrong, although no theory objects to it."""
        found: dict[str, None] = {}
        for number in assignment.applications:
            node = self._encoding.graph.nodes[number]
            if isinstance(node.label, Opaque):
                found[f"{node.label.name} is not supported"] = None
            elif isinstance(node.label, Binder) and node.sort is BOOL:
                found["instances of the quantifiers"] = None
            elif isinstance(node.label, Function) and node.label.body is not None:
                found[f"the definition of {node.label.name}"] = None
            elif name_of(node) and self._encoding.statement.values.of(number) is None:
                found[_theory_of(name_of(node))] = None
        return list(found)


def _theory_of(name: str) -> str:
    if name in ("*", "/", "div", "mod", "^", "**"):
        return "laws of nonlinear arithmetic"
    if name in ("select", "store", "const"):
        return "laws of arrays"
    return f"laws of {name}"
