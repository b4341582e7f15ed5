"""The numbered terms and formulas that a certificate talks about.

Each node is made once, and gets the next number. A Boolean node is also a propositional variable,
and its negative is its negation. Every clause in `definitions` is true under every interpretation
of the problem's symbols.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, Final, NamedTuple

from gmpy2 import gcd, lcm, mpq

from referee.limits import Deadline
from referee.smt.syntax.sorts import BOOL, INT, REAL, Sort, bit_vector
from referee.verdict import Reason, Undecided

TRUE: Final = 1
FALSE: Final = -1
ONE: Final = 1
"""The key of the constant in a `Form`."""
MAX_SIZE: Final = 5_000_000
"""Nodes and their arguments, counted together."""

Form = dict[int, Any]
"""A linear form: the rational coefficient, never zero, of each numeric node that is no sum."""


class Kind(IntEnum):
    AND = 0
    XOR = 1
    ITE = 2
    EQUAL = 3
    BOUND = 4
    """Its one argument is at most a limit. The label is the limit and whether it is strict."""
    SUM = 5
    """The label holds the coefficient of each argument."""
    WORD = 6
    """A bit-vector, from its lowest bit up."""
    BIT = 7
    """The label is the position in its one argument."""
    APPLY = 8
    """The label stands for a function of the arguments."""
    VALUE = 9
    """The label is a string, a float or a rounding mode."""


class Node(NamedTuple):
    kind: Kind
    label: Any
    args: tuple[int, ...]
    sort: Sort


def is_numeric(sort: Sort) -> bool:
    return sort is INT or sort is REAL


class Graph:
    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        truth = Node(Kind.AND, None, (), BOOL)
        self.nodes = [truth, truth]
        self.definitions: dict[int, list[list[int]]] = {TRUE: [[TRUE]]}
        """By node. The clauses of a Boolean node start with that node or its negation."""
        self.origins: dict[int, tuple[str, tuple[int, ...]]] = {}
        """The operator and the earlier nodes that a word was computed from."""
        self._numbers = {truth: TRUE}
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size > MAX_SIZE

    def sort(self, node: int) -> Sort:
        return self.nodes[abs(node)].sort

    def add(self, kind: Kind, label: Any, args: Iterable[int], sort: Sort) -> int:
        node = Node(kind, label, tuple(args), sort)
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            self._size += 1 + len(node.args)
            if self.is_full:
                message = f"the encoding of the problem has more than {MAX_SIZE:,} parts"
                raise Undecided(message, Reason.MEMORY_LIMIT)
            if number % 64 == 0:
                self.deadline.check()
        return number

    def all_of(self, literals: Iterable[int]) -> int:
        args = set(literals)
        args.discard(TRUE)
        if FALSE in args or any(-arg in args for arg in args):
            return FALSE
        if len(args) == 1:
            return args.pop()
        ordered = sorted(args)
        return self._conjunction(self.add(Kind.AND, None, ordered, BOOL), ordered)

    def _conjunction(self, node: int, parts: list[int]) -> int:
        if node not in self.definitions:
            self.definitions[node] = [[node] + [-part for part in parts]]
            self.definitions[node] += [[-node, part] for part in parts]
        return node

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of([-literal for literal in literals])

    def xor(self, left: int, right: int) -> int:
        sign = 1 if (left < 0) == (right < 0) else -1
        a, b = min(abs(left), abs(right)), max(abs(left), abs(right))
        if a == b:
            return sign * FALSE
        if a == TRUE:
            return sign * -b
        node = self.add(Kind.XOR, None, (a, b), BOOL)
        self.definitions[node] = [[-node, a, b], [-node, -a, -b], [node, -a, b], [node, a, -b]]
        return sign * node

    def ite(self, condition: int, then: int, otherwise: int) -> int:
        if condition < 0:
            condition, then, otherwise = -condition, otherwise, then
        if condition == TRUE or then == otherwise:
            return then
        sort = self.sort(then)
        if sort is BOOL:
            return self._boolean_ite(condition, then, otherwise)
        if sort.width:
            pairs = zip(self.bits(then), self.bits(otherwise), strict=True)
            return self.word([self.ite(condition, a, b) for a, b in pairs])
        node = self.add(Kind.ITE, None, (condition, then, otherwise), sort)
        first, second = self.equal(node, then), self.equal(node, otherwise)
        self.definitions[node] = [[-condition, first], [condition, second]]
        return node

    def _boolean_ite(self, c: int, a: int, b: int) -> int:
        if abs(a) == TRUE:
            return self.any_of([c, b]) if a == TRUE else self.all_of([-c, b])
        if abs(b) == TRUE:
            return self.any_of([-c, a]) if b == TRUE else self.all_of([c, a])
        node = self.add(Kind.ITE, None, (c, a, b), BOOL)
        self.definitions[node] = [[-node, -c, a], [-node, c, b], [node, -c, -a], [node, c, -b]]
        return node

    def equal(self, left: int, right: int) -> int:
        """The literal which says that two nodes of one sort are equal."""
        sort = self.sort(left)
        if sort is BOOL:
            return -self.xor(left, right)
        if left == right:
            return TRUE
        a, b = min(left, right), max(left, right)
        node = self.add(Kind.EQUAL, None, (a, b), BOOL)
        if node in self.definitions:
            return node
        if is_numeric(sort):
            self._conjunction(node, [self.at_most(a, b), self.at_most(b, a)])
        elif sort.width:
            pairs = zip(self.bits(a), self.bits(b), strict=True)
            self._conjunction(node, [-self.xor(x, y) for x, y in pairs])
        return node

    def word(self, bits: list[int]) -> int:
        return self.add(Kind.WORD, None, bits, bit_vector(len(bits)))

    def bits(self, vector: int) -> list[int]:
        node = self.nodes[vector]
        if node.kind is Kind.WORD:
            return list(node.args)
        return [self.add(Kind.BIT, index, (vector,), BOOL) for index in range(node.sort.width)]

    def form(self, parts: Iterable[tuple[Any, int]]) -> Form:
        """The sum of each factor times its numeric node, or times `ONE`."""
        total: Form = {}
        for factor, number in parts:
            node = self.nodes[number]
            if node.kind is Kind.SUM:
                for leaf, coefficient in zip(node.args, node.label, strict=True):
                    total[leaf] = total.get(leaf, 0) + factor * coefficient
            else:
                total[number] = total.get(number, 0) + mpq(factor)
        return {leaf: coefficient for leaf, coefficient in total.items() if coefficient}

    def sum(self, parts: Iterable[tuple[Any, int]], sort: Sort) -> int:
        form = self.form(parts)
        leaves = sorted(form)
        if len(leaves) == 1 and form[leaves[0]] == 1 and self.sort(leaves[0]) is sort:
            return leaves[0]
        return self.add(Kind.SUM, tuple([form[leaf] for leaf in leaves]), leaves, sort)

    def constant(self, number: int) -> Any:
        """The value of a numeric node, or None if it varies."""
        node = self.nodes[number]
        if node.kind is not Kind.SUM or node.args not in ((), (ONE,)):
            return None
        return node.label[0] if node.args else mpq(0)

    def unsigned(self, number: int) -> int | None:
        """The value of a word, or None if it varies."""
        node = self.nodes[number]
        if node.kind is not Kind.WORD or any(abs(bit) != TRUE for bit in node.args):
            return None
        return int("".join(["1" if bit == TRUE else "0" for bit in reversed(node.args)]), 2)

    def at_most(self, left: int, right: int) -> int:
        return self.nonpositive([(1, left), (-1, right)])

    def nonpositive(self, parts: Iterable[tuple[Any, int]]) -> int:
        """The literal which says that a sum is at most zero.

        Its atom has coprime integer coefficients, the first positive. Where all the nodes are
        integers the limit is rounded, and that is the only use that the checker makes of `Int`.
        """
        form = self.form(parts)
        constant = form.pop(ONE, 0)
        if not form:
            return TRUE if constant <= 0 else FALSE
        flipped = form[min(form)] < 0
        scale = mpq(
            lcm(*[value.denominator for value in form.values()]),
            gcd(*[value.numerator for value in form.values()]) * (-1 if flipped else 1),
        )
        sort = INT if all(self.sort(leaf) is INT for leaf in form) else REAL
        side = self.sum([(value * scale, leaf) for leaf, value in form.items()], sort)
        # Flipped, the sum says side >= limit, which is the negation of side < limit.
        limit, strict = -constant * scale, flipped
        if sort is INT:
            limit, strict = mpq(-(-limit // 1) - 1 if strict else limit // 1), False
        atom = self.add(Kind.BOUND, (limit, strict), (side,), BOOL)
        return -atom if flipped else atom

    def bound(self, literal: int) -> tuple[int, Any, bool]:
        """A node, its upper limit (lower, if `literal` is negative), and whether that is strict."""
        atom = self.nodes[abs(literal)]
        side = atom.args[0]
        limit, strict = atom.label
        if literal > 0:
            return side, limit, strict
        return (side, limit + 1, False) if self.sort(side) is INT else (side, limit, not strict)
