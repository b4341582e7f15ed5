"""The rules that justify a clause. Each assumes that the clause is false, and follows its witness
to a contradiction without any search.
"""

from typing import Any

from referee.smt.refutation.graph import FALSE, ONE, TRUE, Graph, Kind


class InvalidCertificate(Exception):
    """A step that does not follow."""


def farkas(graph: Graph, clause: list[int], multipliers: list[int]) -> None:
    """The negated bounds, each times its multiplier, sum to a false comparison of constants."""
    if len(multipliers) != len(clause) or any(multiplier <= 0 for multiplier in multipliers):
        raise InvalidCertificate("each literal needs one positive multiplier")
    parts: list[tuple[Any, int]] = []
    any_strict = False
    for literal, multiplier in zip(clause, multipliers, strict=True):
        if graph.nodes[abs(literal)].kind is not Kind.BOUND:
            raise InvalidCertificate(f"{literal} is not an inequality")
        side, limit, strict = graph.bound(-literal)
        factor = multiplier if literal < 0 else -multiplier
        parts += [(factor, side), (-factor * limit, ONE)]
        any_strict = any_strict or strict
    total = graph.form(parts)
    constant = total.pop(ONE, 0)
    if total:
        raise InvalidCertificate(f"node {min(total)} does not cancel in the sum")
    if constant < 0 or (constant == 0 and not any_strict):
        raise InvalidCertificate(
            f"the sum is {constant} {'<' if any_strict else '<='} 0, which holds"
        )


class _Classes:
    """Nodes and literals that are known to have the same value."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def find(self, node: int) -> int:
        parent = self._parent
        while node in parent:
            above = parent[node]
            parent[node] = parent.get(above, above)
            node = above
        return node

    def join(self, left: int, right: int) -> None:
        left, right = self.find(left), self.find(right)
        if left != right:
            self._parent[left] = right


def congruence(graph: Graph, clause: list[int], pairs: list[int]) -> None:
    """The negated literals, and then each congruent pair in turn, make true equal to false."""
    if len(pairs) % 2 or not all(0 < node < len(graph.nodes) for node in pairs):
        raise InvalidCertificate("the witness is not a list of pairs of nodes")
    classes = _Classes()
    for literal in clause:
        classes.join(literal, FALSE)
        classes.join(-literal, TRUE)
        atom = graph.nodes[abs(literal)]
        if literal < 0 and atom.kind is Kind.EQUAL:
            classes.join(atom.args[0], atom.args[1])
    for left, right in zip(pairs[::2], pairs[1::2], strict=True):
        if not _congruent(graph, classes, left, right):
            raise InvalidCertificate(f"nodes {left} and {right} are not congruent")
        classes.join(left, right)
    if classes.find(TRUE) != classes.find(FALSE):
        raise InvalidCertificate("the chain ends without a contradiction")


def _congruent(graph: Graph, classes: _Classes, left: int, right: int) -> bool:
    first, second = graph.nodes[left], graph.nodes[right]
    ours = [classes.find(arg) for arg in first.args]
    theirs = [classes.find(arg) for arg in second.args]
    if first.kind is Kind.EQUAL and right == TRUE:
        return ours[0] == ours[1]
    if first.kind is not second.kind or first.label != second.label:
        return False
    swapped = first.kind is Kind.EQUAL and ours == theirs[::-1]
    return first.sort is second.sort and (ours == theirs or swapped)


def lrat(clauses: dict[int, frozenset[int]], clause: list[int], hints: list[int]) -> None:
    """Each hinted clause has one literal left, which becomes true, until one has none."""
    false = set(clause)
    for hint in hints:
        earlier = clauses.get(hint)
        if earlier is None:
            raise InvalidCertificate("a hint names no earlier clause")
        left = earlier - false
        if not left:
            return
        if len(left) > 1:
            raise InvalidCertificate(f"clause {hint} is not unit")
        for literal in left:
            false.add(-literal)
    raise InvalidCertificate("the hints end without a conflict")
