"""The values of ground nodes, which are those that no declared symbol occurs in."""

from typing import Any

from referee.limits import Limits
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import Open
from referee.smt.refutation.graph import FALSE, TRUE, Graph, Kind
from referee.smt.syntax.numbers import quotient
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import ARRAY
from referee.smt.syntax.terms import Term, literal
from referee.smt.theories.core import EQUALS


class Values:
    """None stands for no value: the node varies, or the standard leaves its value open."""

    def __init__(self, graph: Graph, limits: Limits) -> None:
        self._graph = graph
        self.evaluator = Evaluator(Model(), limits, graph.deadline)
        self._known: dict[int, Any] = {TRUE: True, FALSE: False}

    def of(self, root: int) -> Any:
        known, pending = self._known, [root]
        while pending:
            number = pending.pop()
            if number in known:
                continue
            node = self._graph.nodes[abs(number)]
            if number < 0 or not isinstance(node.label, Builtin):
                known[number] = self._literal(abs(number))
            elif missing := [arg for arg in node.args if arg not in known]:
                pending += [number, *missing]
            else:
                known[number] = self.at(number, list(node.args))
        return known[root]

    def _literal(self, number: int) -> Any:
        node, rational = self._graph.nodes[number], self._graph.constant(number)
        if rational is not None:
            return quotient(int(rational.numerator), int(rational.denominator))
        return node.label if node.kind is Kind.VALUE else self._graph.unsigned(number)

    def at(self, number: int, args: list[int]) -> Any:
        """The value that a theory's operator, or an equation, would have with these arguments."""
        graph, node = self._graph, self._graph.nodes[number]
        op = EQUALS if node.kind is Kind.EQUAL else node.label
        operands = [literal(self.of(arg), graph.sort(arg)) for arg in args]
        # Arrays are left to their laws: their equality may turn on the size of a declared sort.
        if not isinstance(op, Builtin) or node.sort.symbol is ARRAY:
            return None
        if any(operand.value is None for operand in operands):
            return None
        value = self.evaluator.value(Term(op, operands, node.sort))
        return None if isinstance(value, Open) else value
