"""Incremental congruence closure that explains itself and can be undone.

Equations and predicates are nodes too, and join the class of true or of false. So one mechanism
finds conflicts, implied equations and implied disequations.
"""

from collections.abc import Hashable
from typing import Final

from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import FALSE, TRUE, Graph, Kind

# Any other reason for an edge is the literal that was assigned.
_CONGRUENT: Final = 0
_EQUALS: Final = 0


class Closure:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.root: dict[int, int] = {}
        self.implied: list[int] = []
        """Literals that have become true. The caller empties it."""
        self._members: dict[int, list[int]] = {}
        self._parents: dict[int, list[int]] = {}
        self._shapes: dict[int, tuple[int, tuple[int, ...]]] = {}
        self._symbols: dict[Hashable, int] = {}
        self._table: dict[tuple[int, ...], int] = {}
        self._edges: dict[int, tuple[int, int, int]] = {}
        """The proof forest: a node's neighbour, the reason, and when they were joined."""
        self._pending: list[tuple[int, int, int]] = []
        self._undo: list[tuple[int, int, int, int, int, list[tuple[int, ...]]]] = []
        self.add_leaf(TRUE)
        self.add_leaf(FALSE)

    def add_leaf(self, node: int) -> None:
        if node not in self.root:
            self.root[node] = node
            self._members[node] = [node]
            self._parents[node] = []

    def add(self, number: int) -> None:
        """Add an application or an equation, for good: call it only before any decision."""
        node = self.graph.nodes[number]
        for each in (number, *node.args):
            self.add_leaf(each)
        symbol = _EQUALS
        if node.kind is not Kind.EQUAL:
            symbol = self._symbols.setdefault((node.label, node.sort), len(self._symbols) + 1)
        self._shapes[number] = symbol, node.args
        for root in {self.root[arg] for arg in node.args}:
            self._parents[root].append(number)
        self._index([number], [], [])

    def has(self, number: int) -> bool:
        return number in self._shapes

    def mark(self) -> int:
        return len(self._undo)

    def backtrack(self, mark: int) -> None:
        undo, root, edges, table = self._undo, self.root, self._edges, self._table
        while len(undo) > mark:
            a, b, absorbed, kept, parent_count, signatures = undo.pop()
            del edges[a if a in edges and edges[a][0] == b else b]
            moved = self._members[absorbed]
            for member in moved:
                root[member] = absorbed
            del self._members[kept][-len(moved) :]
            del self._parents[kept][parent_count:]
            for signature in signatures:
                del table[signature]
        self._pending.clear()
        self.implied.clear()

    def assign(self, literal: int) -> Step | None:
        root, pending = self.root, self._pending
        if literal in root:
            if root[literal] == TRUE and -literal not in root:
                return None
            pending.append((literal, TRUE, literal))
            shape = self._shapes.get(literal)
            if shape is not None and shape[0] == _EQUALS:
                pending.append((shape[1][0], shape[1][1], literal))
        if -literal in root and root[-literal] != FALSE:
            pending.append((-literal, FALSE, literal))
        return self.close() if pending else None

    def close(self) -> Step | None:
        """Make the pending joins and all that follow, or stop at a conflict."""
        root, members, pending = self.root, self._members, self._pending
        while pending:
            a, b, reason = pending.pop()
            absorbed, kept = root[a], root[b]
            if absorbed == kept:
                continue
            # True and false stay the roots of their classes.
            if abs(kept) != TRUE and (
                abs(absorbed) == TRUE or len(members[absorbed]) > len(members[kept])
            ):
                a, b, absorbed, kept = b, a, kept, absorbed
            self._link(a, b, reason)
            if abs(absorbed) == TRUE:
                conflict = self._explain(TRUE, FALSE, [])
                del self._edges[a]
                pending.clear()
                return conflict
            moved = members[absorbed]
            for member in moved:
                root[member] = kept
            members[kept] += moved
            if abs(kept) == TRUE:
                self.implied += [kept * member for member in moved if kept * member != reason]
            parents = self._parents[kept]
            signatures: list[tuple[int, ...]] = []
            self._undo.append((a, b, absorbed, kept, len(parents), signatures))
            if self._parents[absorbed]:
                self._index(self._parents[absorbed], parents, signatures)
        return None

    def _link(self, node: int, neighbour: int, reason: int) -> None:
        """Add an edge from `node`, and turn round the path from there to its old root."""
        edges = self._edges
        edge = (neighbour, reason, len(self._undo))
        while True:
            old = edges.get(node)
            edges[node] = edge
            if old is None:
                return
            node, edge = old[0], (node, old[1], old[2])

    def _index(self, nodes: list[int], new: list[int], signatures: list[tuple[int, ...]]) -> None:
        """Queue each node with its congruent twin, or list it in `new` if it has none."""
        root, table, shapes, pending = self.root, self._table, self._shapes, self._pending
        signature: tuple[int, ...]
        for node in nodes:
            symbol, args = shapes[node]
            if symbol == _EQUALS:
                left, right = root[args[0]], root[args[1]]
                if left == right:
                    if root[node] != TRUE:
                        pending.append((node, TRUE, _CONGRUENT))
                    continue
                signature = (symbol, left, right) if left < right else (symbol, right, left)
            elif len(args) == 2:
                signature = (symbol, root[args[0]], root[args[1]])
            else:
                signature = (symbol, *[root[arg] for arg in args])
            twin = table.get(signature)
            if twin is None:
                table[signature] = node
                signatures.append(signature)
                new.append(node)
            elif root[twin] != root[node]:
                pending.append((node, twin, _CONGRUENT))

    def reason(self, literal: int) -> Step:
        """Why a literal from `implied` is true."""
        return self._explain(abs(literal), TRUE if literal > 0 else FALSE, [literal])

    def _explain(self, left: int, right: int, conclusion: list[int]) -> Step:
        edges = self._edges
        clause = dict.fromkeys(conclusion)
        pairs: list[tuple[int, int, int]] = []
        done: set[int] = set()
        goals = [(left, right)]
        while goals:
            for node in self._path(*goals.pop()):
                if node in done:
                    continue
                done.add(node)
                other, reason, time = edges[node]
                if reason != _CONGRUENT:
                    clause[-reason] = None
                    continue
                first, second = (other, node) if node == TRUE else (node, other)
                pairs.append((time, first, second))
                goals += self._premises(first, second, time)
        pairs.sort()
        return Step("congruence", list(clause), [node for pair in pairs for node in pair[1:]])

    def _premises(self, first: int, second: int, time: int) -> list[tuple[int, int]]:
        symbol, ours = self._shapes[first]
        if second == TRUE:
            return [(ours[0], ours[1])]
        theirs = self._shapes[second][1]
        if symbol == _EQUALS and not self._joined_before(ours[0], theirs[0], time):
            theirs = theirs[::-1]
        return [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]

    def _joined_before(self, left: int, right: int, time: int) -> bool:
        if self.root[left] != self.root[right]:
            return False
        return all(self._edges[node][2] < time for node in self._path(left, right))

    def _path(self, left: int, right: int) -> list[int]:
        """The nodes whose edges connect two nodes of one class."""
        edges = self._edges
        upward = [left]
        while left in edges:
            left = edges[left][0]
            upward.append(left)
        on_path = set(upward)
        downward = []
        while right not in on_path:
            downward.append(right)
            right = edges[right][0]
        return upward[: upward.index(right)] + downward
