"""Strings of the lengths that the assignment gives them, as rows of cells.

Concatenations and substrings make cells hold the same character. Where that goes wrong, the laws
along the path between two cells are added. They speak of positions as sums of lengths, so they
rule out every choice of lengths that takes the same path.
"""

from collections.abc import Hashable, Iterator
from typing import Final, NamedTuple

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.evaluation import compare
from referee.provers.smt.theories.theory import name_of
from referee.smt.syntax.sorts import INT, STRING

Cell = tuple[int, int]
"""The root of a class of strings, and a position."""

_MOST_CELLS: Final = 100_000
_MOST_CLASHES: Final = 4
_SHORT: Final = 16
_STRUCTURAL: Final = frozenset({"str.++", "str.substr", "str.len", "str.at", "str.indexof"})


class _Link(NamedTuple):
    """The cells from `start` to before `end` are those of `other`, moved by `shift`."""

    start: int
    end: int
    shift: int
    other: int
    node: int
    law: str
    inwards: bool
    """Whether it leads from the node to its argument."""


class Cells:
    def __init__(self, encoding: Encoding, assignment: Assignment, known: dict[int, int]) -> None:
        self._encoding = encoding
        self._assignment = assignment
        self._nodes = encoding.graph.nodes
        classes = assignment.classes[STRING]
        self._members = {root: members[0] for root, members in classes.items()}
        self._lengths = {
            root: int(assignment.number(encoding.apply("str.len", member)))
            for root, member in self._members.items()
        }
        self._literals = {root: known[root] for root in classes if root in known}
        self.is_usable = sum(self._lengths.values()) <= _MOST_CELLS and all(
            len(self._nodes[node].label) == self._lengths[root]
            for root, node in self._literals.items()
        )
        self._links: dict[int, list[_Link]] = {root: [] for root in classes}
        self._sources: dict[Cell, Cell] = {}
        """For each cell, the first of all that must hold its character: a literal's, if any."""
        if self.is_usable:
            self._link_all()

    def _link_all(self) -> None:
        assignment = self._assignment
        for number in assignment.named("str.++"):
            if len(args := self._nodes[number].args) == 2:
                self._link(number, args[0], 0, self._length(args[0]), 0, "read-left")
                start = self._length(args[0])
                self._link(number, args[1], start, self._length(number), -start, "read-right")
        for number in assignment.named("str.substr"):
            whole, start, _ = self._nodes[number].args
            shift = int(assignment.number(start))
            self._link(number, whole, 0, self._length(number), shift, "read-substr")

    def _length(self, number: int) -> int:
        return self._lengths[self._assignment.root(number)]

    def _link(self, node: int, part: int, start: int, end: int, shift: int, law: str) -> None:
        ours, theirs = self._assignment.root(node), self._assignment.root(part)
        start, end = max(start, -shift), min(end, self._length(node), self._length(part) - shift)
        self._links[ours].append(_Link(start, end, shift, theirs, node, law, True))
        self._links[theirs].append(
            _Link(start + shift, end + shift, -shift, ours, node, law, False)
        )

    def _spread(self, first: Cell) -> Iterator[tuple[Cell, dict[Cell, tuple[Cell, _Link]]]]:
        """Each cell that can be reached, nearest first, with the way back from all so far."""
        ways: dict[Cell, tuple[Cell, _Link]] = {}
        queue = [first]
        for cell in queue:
            yield cell, ways
            root, position = cell
            for link in self._links[root]:
                if link.start <= position < link.end:
                    onward = (link.other, position + link.shift)
                    if onward not in ways and onward != first:
                        ways[onward] = (cell, link)
                        queue.append(onward)

    def _path(self, first: Cell, last: Cell) -> list[_Link]:
        ways = next(ways for cell, ways in self._spread(first) if cell == last)
        path = []
        while last != first:
            last, link = ways[last]
            path.append(link)
        return path[::-1]

    def _character(self, cell: Cell) -> str:
        literal = self._literals.get(cell[0])
        return "" if literal is None else str(self._nodes[literal].label[cell[1]])

    def _clashes(self) -> Iterator[tuple[Cell, Cell]]:
        """Fill in the sources, and yield the cells of literals that cannot agree."""
        for root in [*self._literals, *(self._lengths.keys() - self._literals.keys())]:
            self._encoding.graph.deadline.check()
            for first in [(root, position) for position in range(self._lengths[root])]:
                if first not in self._sources:
                    wanted = self._character(first)
                    cells = [cell for cell, _ in self._spread(first)]
                    self._sources.update(dict.fromkeys(cells, first))
                    wrong = [cell for cell in cells if self._character(cell) not in ("", wanted)]
                    yield from [(first, cell) for cell in wrong[:1]]

    def _content(self, number: int) -> tuple[Hashable, ...]:
        """Its characters, with the source in the place of each that is free."""
        root = self._assignment.root(number)
        sources = [self._sources[root, position] for position in range(self._lengths[root])]
        return tuple(self._character(source) or source for source in sources)

    def _move(self, link: _Link, index: int) -> int:
        """The position at the other end of the link."""
        args = self._nodes[link.node].args
        if link.law == "read-left":
            return index
        if link.law == "read-right":
            shift = self._encoding.apply("str.len", args[0])
            return self._encoding.apply("-" if link.inwards else "+", index, shift)
        return self._encoding.apply("+" if link.inwards else "-", index, args[1])

    def _carry(self, first: Cell, last: Cell, index: int) -> int:
        """Add the laws that take the character at `index` along, and return where it arrives."""
        for link in self._path(first, last):
            moved = self._move(link, index)
            own = moved if link.inwards == (link.law == "read-right") else index
            self._encoding.law(link.law, *self._nodes[link.node].args, own)
            index = moved
        return index

    def _read(self, cell: Cell, index: int) -> int:
        """Add what a literal has at `index` if that is this cell, and return that character."""
        encoding, literal = self._encoding, self._literals[cell[0]]
        read, length = encoding.apply("str.at", literal, index), self._lengths[cell[0]]
        varies = encoding.graph.constant(index) is None
        for position in range(length) if varies and length <= _SHORT else [cell[1]]:
            encoding.fact("evaluate", read, literal, encoding.constant(position, INT))
        return encoding.constant(self._character(cell), STRING)

    def refute(self) -> None:
        """Add the laws that show two literals to clash, or a false claim of difference."""
        encoding, seen = self._encoding, set[tuple[int, int]]()
        for first, last in self._clashes():
            if (first[0], last[0]) not in seen and len(seen) < _MOST_CLASHES:
                seen.add((first[0], last[0]))
                index = encoding.constant(first[1], INT)
                arrived = self._carry(first, last, index)
                compare(encoding, self._read(first, index), self._read(last, arrived))
        if seen:
            return
        for equation in self._assignment.disequations:
            left, right = self._nodes[equation].args
            if self._nodes[left].sort is STRING and self._content(left) == self._content(right):
                if self._length(left) == 1:
                    self._equate(left, right)
                else:
                    encoding.law("string-extensionality", left, right, about=equation)
        for number in self._assignment.named("str.indexof"):
            if len(self._nodes[number].args) == 3:
                self._find_earlier(number)

    def _equate(self, left: int, right: int) -> None:
        """Of two strings of one character."""
        encoding, zero = self._encoding, self._encoding.constant(0, INT)
        first, second = ((self._assignment.root(side), 0) for side in (left, right))
        encoding.law("read-only", left, zero)
        if self._sources[first] == self._sources[second]:
            encoding.law("read-only", right, self._carry(first, second, zero))
            return
        encoding.law("read-only", right, zero)
        for cell in (first, second):
            self._read(self._sources[cell], self._carry(cell, self._sources[cell], zero))

    def _find_earlier(self, number: int) -> None:
        """Look for an occurrence before the one that `str.indexof` is assigned."""
        encoding, assignment = self._encoding, self._assignment
        text, pattern, start = self._nodes[number].args
        ours, wanted = self._content(text), self._content(pattern)
        begin, found = int(assignment.number(start)), int(assignment.number(number))
        end = len(ours) - len(wanted) + 1 if found < 0 else found
        places = range(begin, end) if begin >= 0 else ()
        place = next((k for k in places if ours[k : k + len(wanted)] == wanted), None)
        if place is None:
            return
        index = encoding.constant(place, INT) if wanted else start
        first, last = (assignment.root(pattern), 0), (assignment.root(text), place)
        if wanted and self._sources[first] == self._sources[last]:
            index = self._position(first, last)
        elif wanted:
            index = self._position(self._sources[last], last)
        encoding.law("index-first", text, pattern, start, index, about=number)

    def _position(self, first: Cell, last: Cell) -> int:
        """That of `last`, in terms of lengths."""
        index = self._encoding.constant(first[1], INT)
        for link in self._path(first, last):
            index = self._move(link, index)
        return index

    def share(self) -> None:
        """Raise the equations that the cells force on the strings which other operators read."""
        encoding, assignment = self._encoding, self._assignment
        if list(self._clashes()):
            return
        read = {
            assignment.root(arg): arg
            for number in assignment.applications
            if name_of(self._nodes[number]) not in _STRUCTURAL
            for arg in self._nodes[number].args
            if self._nodes[abs(arg)].sort is STRING
        }
        first: dict[Hashable, int] = {}
        for root, number in read.items():
            content = self._content(number)
            twin = first.setdefault(content, number)
            if root not in self._literals and all(isinstance(each, str) for each in content):
                twin = encoding.constant("".join(map(str, content)), STRING)
            if twin != number:
                encoding.watch(number, encoding.equal(number, twin))
