"""Arrays, by lemmas on demand (Brummayer and Biere, 2009).

Each read travels through the stores at other indices. Where two reads of one index meet with
different values, the laws along both their ways are added.
"""

from collections.abc import Hashable, Iterator
from itertools import combinations, count
from typing import Final, NamedTuple

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Node, is_numeric
from referee.smt.syntax.sorts import ARRAY, BOOL, Sort
from referee.smt.syntax.terms import Binder

_MOST_COMPARED: Final = 30


class _Way(NamedTuple):
    """How a read got to a class of arrays: `store` is the last one that it passed."""

    read: int
    store: int
    before: "_Way | None"


class Arrays(Theory):
    subject = "arrays"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._reads: dict[tuple[int, Hashable], int] = {}
        """In the last assignment, the read that reached each class at each index."""

    def introduce(self, number: int, node: Node, name: str) -> None:
        if name == "store":
            self.encoding.law("read-own", *node.args, about=number)

    def refine(self, assignment: Assignment) -> None:
        for equation in assignment.disequations:
            sides = self.nodes[equation].args
            if self.graph.sort(sides[0]).symbol is ARRAY:
                self.encoding.law("array-extensionality", *sides, about=equation)
        neighbours: dict[int, list[tuple[int, int, Hashable]]] = {}
        for store in assignment.named("store"):
            under, index, _ = self.nodes[store].args
            ends, key = (assignment.root(store), assignment.root(under)), assignment.key(index)
            for here, there in (ends, ends[::-1]):
                neighbours.setdefault(here, []).append((there, store, key))
        formulas, self._reads = list(self._formulas(assignment)), {}
        by_index: dict[tuple[Sort, Hashable], list[int]] = {}
        for read in assignment.named("select"):
            array, index = self.nodes[read].args
            by_index.setdefault((self.graph.sort(array), assignment.key(index)), []).append(read)
        for (_, key), reads in by_index.items():
            self.graph.deadline.check()
            ways: dict[int, _Way] = {}
            queue = [(assignment.root(self.nodes[r].args[0]), _Way(r, 0, None)) for r in reads]
            met: set[tuple[int, int]] = set()
            for root, way in queue:
                first = ways.setdefault(root, way)
                if first is way:
                    onward = neighbours.get(root, ())
                    queue += [(r, _Way(way.read, s, way)) for r, s, k in onward if k != key]
                elif assignment.key(first.read) != assignment.key(way.read):
                    pair = (min(first.read, way.read), max(first.read, way.read))
                    if pair not in met:
                        met.add(pair)
                        self._meet(first, way)
            self._reads.update({(root, key): way.read for root, way in ways.items()})
            for number in formulas:
                if (arrived := ways.get(assignment.root(number))) is not None:
                    self._read_formula(number, arrived, assignment)

    def _formulas(self, assignment: Assignment) -> Iterator[int]:
        """The constant arrays and the lambdas."""
        for sort, classes in assignment.classes.items():
            for members in classes.values() if sort.symbol is ARRAY else ():
                for number in members:
                    node = self.nodes[number]
                    if name_of(node) == "const" or isinstance(node.label, Binder):
                        yield number

    def _follow(self, way: _Way) -> int:
        """Add the laws along the way, and return the index that is read."""
        index = self.nodes[way.read].args[1]
        while way.before is not None:
            self.encoding.law("read-other", *self.nodes[way.store].args, index)
            way = way.before
        return index

    def _meet(self, first: _Way, second: _Way) -> None:
        self.encoding.equal(self._follow(first), self._follow(second))
        self.encoding.equal(first.read, second.read)

    def _read_formula(self, number: int, way: _Way, assignment: Assignment) -> None:
        node, index = self.nodes[number], self.nodes[way.read].args[1]
        if isinstance(node.label, Binder):
            self._follow(way)
            self.encoding.fact("unfold", number, index, about=way.read)
            self.encoding.equal(way.read, self.encoding.apply("select", number, index))
        elif assignment.key(node.args[0]) != assignment.key(way.read):
            self.encoding.law("read-constant", number, node.args[0], self._follow(way))
            self.encoding.equal(way.read, node.args[0])

    def persist(self, assignment: Assignment) -> None:
        """Read where no store writes, and tell apart the arrays that other functions are given."""
        formulas = list(self._formulas(assignment))
        for number in formulas:
            if len(alike := [n for n in formulas if self._sort(n) is self._sort(number)]) > 1:
                index = self._spare_index(self._sort(number), assignment)
                if index and number != alike[0]:
                    for array in (number, alike[0]):
                        self.encoding.watch(array, self.encoding.apply("select", array, index))
        self._compare_arguments(assignment)

    def _compare_arguments(self, assignment: Assignment) -> None:
        """Of two arrays that one function is given, if they agree wherever both are read."""
        contents: dict[int, dict[Hashable, Hashable]] = {}
        for (root, index), read in self._reads.items():
            contents.setdefault(root, {})[index] = assignment.key(read)
        given: dict[Hashable, dict[int, int]] = {}
        for number in assignment.applications:
            node = self.nodes[number]
            name = "select" if name_of(node) in ("select", "store") else node.label
            for place, arg in enumerate(node.args):
                if self._sort(arg).symbol is ARRAY and (name != "select" or place == 1):
                    arrays = given.setdefault((name, place, self._sort(arg)), {})
                    arrays.setdefault(assignment.root(arg), arg)
        for arrays in given.values():
            for pair in combinations(list(arrays)[:_MOST_COMPARED], 2):
                ours, theirs = (contents.get(root, {}) for root in pair)
                if all(theirs.get(index, value) == value for index, value in ours.items()):
                    left, right = arrays[pair[0]], arrays[pair[1]]
                    self.encoding.watch(left, self.encoding.equal(left, right))

    def _sort(self, number: int) -> Sort:
        return self.graph.sort(number)

    def _spare_index(self, array: Sort, assignment: Assignment) -> int:
        """One at which nothing is stored, or 0."""
        stores = [store for store in assignment.named("store") if self._sort(store) is array]
        indices, sort = sorted({self.nodes[store].args[1] for store in stores}), array.args[0]
        if is_numeric(sort):
            one = self.encoding.constant(1, sort)
            return self.encoding.apply("+", one, *[self.encoding.apply("abs", i) for i in indices])
        if not sort.width and sort is not BOOL:
            return 0
        taken = {assignment.value(index) for index in indices}
        value = next(value for value in count() if value not in taken)
        return self.encoding.constant(value, sort) if value < 1 << max(sort.width, 1) else 0
