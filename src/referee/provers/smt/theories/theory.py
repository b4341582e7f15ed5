"""What the search asks of each theory."""

from typing import ClassVar

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.smt.refutation.graph import Node
from referee.smt.syntax.operators import Builtin


class Theory:
    """It adds facts to the encoding, and the search sees for itself whether any was new."""

    subject: ClassVar[str]
    """Names it for a user."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.graph = encoding.graph
        self.nodes = encoding.graph.nodes

    def introduce(self, number: int, node: Node, name: str) -> None:
        """Add the laws that a node always needs. It is called once, when the node first matters."""

    def refine(self, assignment: Assignment) -> None:
        """Add laws that the assignment breaks."""

    def persist(self, assignment: Assignment) -> None:
        """Like `refine`, with what is costly or may not end. No theory has had anything better."""


def name_of(node: Node) -> str:
    """That of the node's operator, if it is a theory's."""
    return node.label.name if isinstance(node.label, Builtin) else ""
