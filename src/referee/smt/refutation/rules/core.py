"""The rules for assertions, definitions, equality and propositional reasoning."""

from referee.smt.refutation.graph import FALSE, TRUE, Graph, Kind
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step


def translate(statement: Statement, step: Step) -> list[int]:
    [position] = step.numbers(1)
    return [statement.assertion(position)]


def term(statement: Statement, step: Step) -> list[int]:
    reader = statement.reader(step.text)
    read = reader.term()
    if reader.tokens.peek():
        raise InvalidCertificate("there is text after the term")
    return [statement.translator.node(read, reader.nodes.items())]


def equal(statement: Statement, step: Step) -> list[int]:
    return [statement.equal(*step.numbers(2))]


def assertion(statement: Statement, step: Step) -> list[int]:
    [position] = step.numbers(1)
    literal = statement.assertion(position)
    statement.core.add(position - 1)
    return [literal]


def define(statement: Statement, step: Step) -> list[int]:
    node, position = step.numbers(2)
    definition = statement.graph.definitions.get(node, [])
    if not 0 < position <= len(definition):
        raise InvalidCertificate("there is no such clause of a definition")
    return definition[position - 1]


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


def congruence(statement: Statement, step: Step) -> list[int]:
    """The negated literals, and then each congruent pair in turn, make true equal to false."""
    graph, clause, pairs = statement.graph, statement.literals(step.literals), step.witness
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
    return clause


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


def lrat(statement: Statement, step: Step) -> list[int]:
    """Each hinted clause has one literal left, which becomes true, until one has none."""
    clauses, false = statement.clauses, set(statement.literals(step.literals))
    for hint in step.witness:
        earlier = clauses.get(hint)
        if earlier is None:
            raise InvalidCertificate("a hint names no earlier clause")
        left = earlier - false
        if not left:
            return step.literals
        if len(left) > 1:
            raise InvalidCertificate(f"clause {hint} is not unit")
        for literal in left:
            false.add(-literal)
    raise InvalidCertificate("the hints end without a conflict")
