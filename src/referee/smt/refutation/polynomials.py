"""The normal form of a number, or of a bit-vector modulo 2 to its width, as a polynomial."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, Final

from referee.smt.refutation.graph import ONE, Graph, Kind
from referee.smt.syntax.numbers import bit_size
from referee.smt.theories.arithmetic import OPERATORS
from referee.verdict import Reason, Undecided

TIMES: Final = OPERATORS["*"]
_MAX_TERMS: Final = 100_000
_MAX_DEGREE: Final = 256
_MAX_BITS: Final = 1 << 16

Polynomial = dict[tuple[int, ...], Any]
"""The coefficient, never zero, of each monomial. That is its factors in order, which are nodes."""


class Polynomials:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[int, Polynomial] = {ONE: {(): 1}}

    def of(self, root: int) -> Polynomial:
        known, pending = self._known, [root]
        while pending:
            number = pending.pop()
            if number not in known:
                name, args = self._operation(number)
                if missing := [arg for arg in args if arg not in known]:
                    pending += [number, *missing]
                else:
                    known[number] = self._combined(number, name, args)
        return known[root]

    def _operation(self, number: int) -> tuple[str, tuple[int, ...]]:
        node = self._graph.nodes[number]
        if node.kind is Kind.SUM:
            return "+", node.args
        if node.label is TIMES:
            return "*", node.args
        return self._graph.origins.get(number, ("", ()))

    def _combined(self, number: int, name: str, args: tuple[int, ...]) -> Polynomial:
        node, constant = self._graph.nodes[number], self._graph.unsigned(number)
        width = node.sort.width
        if constant is not None:
            return self.sum([(constant, ONE)])
        if name in ("*", "bvmul"):
            return reduce(lambda a, b: self.times(a, b, width), map(self.of, args))
        if name == "+":
            return self.sum(zip(node.label, args, strict=True))
        if name == "bvadd":
            return self.sum([(1, arg) for arg in args], width)
        if name == "bvsub":
            return self.sum([(1, args[0]), *[(-1, arg) for arg in args[1:]]], width)
        if name in ("bvneg", "bvnot"):
            return self.sum([(-1, args[0]), (-1 if name == "bvnot" else 0, ONE)], width)
        if name == "bvshl" and (distance := self._graph.unsigned(args[1])) is not None:
            return self.sum([(1 << min(distance, width), args[0])], width)
        return {(number,): 1}

    def sum(self, parts: Iterable[tuple[Any, int]], width: int = 0) -> Polynomial:
        """Of each factor times its node. With a width, it is taken modulo 2 to that power."""
        terms = [(m, factor * c) for factor, node in parts for m, c in self.of(node).items()]
        return self.collected(terms, width)

    def times(self, a: Polynomial, b: Polynomial, width: int = 0) -> Polynomial:
        degree = max(map(len, a), default=0) + max(map(len, b), default=0)
        bits = max(map(bit_size, [0, *a.values(), *b.values()]))
        if len(a) * len(b) > _MAX_TERMS or degree > _MAX_DEGREE or bits > _MAX_BITS:
            raise Undecided("a product is too large to multiply out", Reason.MEMORY_LIMIT)
        terms = [(tuple(sorted(m + n)), c * d) for m, c in a.items() for n, d in b.items()]
        return self.collected(terms, width)

    def collected(self, terms: Iterable[tuple[tuple[int, ...], Any]], width: int) -> Polynomial:
        self._graph.deadline.check()
        total: Polynomial = {}
        for monomial, coefficient in terms:
            coefficient += total.get(monomial, 0)
            total[monomial] = coefficient % (1 << width) if width else coefficient
        return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
