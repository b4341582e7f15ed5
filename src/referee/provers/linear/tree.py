"""The search tree: which bounds hold at each node, and how closed nodes add up to a proof."""

from typing import Final

from gmpy2 import mpq

from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.conditions import Choice
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step, assumption, either, unsplit

# Nodes down to this depth keep a proven bound, to show how far an unfinished search has come.
SHALLOW: Final = 7


class Node:
    """`proof` closes the node, and `bound` is a weaker step that holds until then."""

    __slots__ = (
        "assumed",
        "bound",
        "changes",
        "children",
        "choice",
        "depth",
        "distance",
        "estimate",
        "parent",
        "proof",
        "variable",
    )

    def __init__(self, parent: "Node | None", estimate: float) -> None:
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.estimate = estimate
        self.variable = -1
        self.distance = 0.0
        """How far the branching moves `variable` from its value in the parent."""
        self.assumed: list[tuple[int, Step]] = []
        """The variables that the branching bounds, and those bounds."""
        self.choice: Choice | None = None
        """Where the children are the cases of a condition."""
        self.changes: list[tuple[int, int, Step | None, Step]] = []
        """The variable, the sense, and the old and the new bound."""
        self.children: tuple[Node, ...] = ()
        self.proof: Step | None = None
        self.bound: Step | None = None if parent is None else parent.bound

    @property
    def assumption(self) -> Step | None:
        """Where the branching is on an integer."""
        return None if self.variable < 0 else self.assumed[0][1]

    @property
    def is_up(self) -> bool:
        return self.assumption is not None and self.assumption.sense == GREATER

    def path(self) -> list["Node"]:
        """From this node up to the root."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes


class Tree:
    """The model's bounds are always those of the `current` node."""

    def __init__(self, model: Model, estimate: float) -> None:
        self._model = model
        self.root = self.current = Node(None, estimate)
        self.top = self.root
        """Closing stops here: the rest of the tree is another process's."""

    def enter(self, node: Node) -> bool:
        """Make a new node the current one, unless an ancestor has been closed meanwhile."""
        path = node.path()
        if any(ancestor.proof is not None for ancestor in path):
            return False
        depth = node.depth
        while self.current.depth > depth or path[depth - self.current.depth] is not self.current:
            for variable, sense, old, _ in reversed(self.current.changes):
                self._model.set_bound(variable, sense, old)
            self.current = self.current.parent or self.root
        for ancestor in reversed(path[: depth - self.current.depth]):
            for variable, sense, _, new in ancestor.changes:
                self._model.set_bound(variable, sense, new)
        self.current = node
        for variable, step in node.assumed:
            self.tighten(variable, step.sense, step)
        return True

    def tighten(self, variable: int, sense: int, step: Step) -> None:
        self.current.changes.append((variable, sense, self._model.bound(variable, sense), step))
        self._model.set_bound(variable, sense, step)

    def branch(self, variable: int, value: mpq | float, estimate: float) -> tuple[Node, Node]:
        """Split the current node at a fractional value: the down child, and the up child."""
        node = self.current
        floor = mpq(value.__floor__())
        down, up = Node(node, estimate), Node(node, estimate)
        for child, sense, side in ((down, LESS, floor), (up, GREATER, floor + 1)):
            child.variable = variable
            child.distance = float(abs(side - value))
            step = assumption(self._model.terms[variable], sense, side, child.depth)
            child.assumed = [(variable, step)]
        node.children = (down, up)
        return down, up

    def split(self, choice: Choice, estimate: float) -> tuple[Node, Node]:
        """Split the current node into the cases of a condition."""
        node, model = self.current, self._model
        first, second = node.children = Node(node, estimate), Node(node, estimate)
        node.choice = choice
        for child, case in zip(node.children, choice.cases, strict=True):
            child.assumed = [
                (variable, assumption(model.terms[variable], sense, side, child.depth))
                for variable, sense, side in case
                if model.is_tighter(variable, sense, side)
            ]
        return first, second

    def close(self, node: Node, proof: Step) -> None:
        """A proof that does not rest on a node's own branching closes its sibling too."""
        while True:
            node.proof = proof
            if node.depth >= SHALLOW:
                node.children = ()
            parent = node.parent
            if parent is None or node is self.top:
                return
            if proof.depths >> node.depth:
                joined = self._joined(parent, [child.proof for child in parent.children])
                if joined is None:
                    return
                proof = joined
            node = parent

    def _joined(self, node: Node, proofs: list[Step | None]) -> Step | None:
        branches = [
            (proof, [step for _, step in child.assumed])
            for proof, child in zip(proofs, node.children, strict=True)
            if proof is not None
        ]
        if len(branches) < 2:
            return None
        (first, down), (second, up) = branches
        weaker = min(first, second, key=self._model.level)
        if node.choice is None:
            return unsplit(weaker, (first, down[0]), (second, up[0]))
        return either(weaker, node.choice.number, node.choice.place, branches, node.depth + 1)

    def bound_so_far(self, node: Node) -> Step | None:
        """A short proof of a bound for an unfinished subtree."""
        if node.proof is not None and node.proof.rule not in ("uns", "or"):
            return node.proof
        if node.depth == SHALLOW or not node.children:
            return node.bound
        joined = self._joined(node, [self.bound_so_far(child) for child in node.children])
        found = [step for step in (node.bound, joined) if step is not None]
        return max(found, key=self._model.level, default=None)
