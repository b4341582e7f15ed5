"""Adds chords to the graph of equations, so that a chain of diamonds takes linear time.

Clauses over the problem's own atoms cannot say that both ways round a diamond lead to the same
place. This removes vertices with two neighbours, as Bryant and Velev do, and states transitivity
for each triangle that arises.
"""

from collections import defaultdict

from referee.provers.smt.encoding import Encoding
from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import TRUE, Kind


def add_chords(encoding: Encoding) -> None:
    graph = encoding.graph
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for literal in encoding.needed:
        node = graph.nodes[abs(literal)]
        if node.kind is Kind.EQUAL and abs(literal) not in graph.definitions:
            left, right = node.args
            neighbours[left].add(right)
            neighbours[right].add(left)
    pending = list(neighbours)
    while pending:
        middle = pending.pop()
        if len(neighbours[middle]) != 2:
            continue
        left, right = sorted(neighbours.pop(middle))
        for end, other in ((left, right), (right, left)):
            neighbours[end].remove(middle)
            neighbours[end].add(other)
            pending.append(end)
        sides = [encoding.equal(*pair) for pair in ((left, middle), (middle, right), (left, right))]
        for side in sides:
            clause = [each if each == side else -each for each in sides]
            encoding.steps.append(Step("congruence", clause, (side, TRUE)))
