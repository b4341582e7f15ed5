"""The laws of a declared datatype. A witness names a constructor by its position, from 1."""

from referee.smt.refutation.graph import Graph, Kind, Node
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step
from referee.smt.syntax.sorts import BOOL, INT, has_hole
from referee.smt.theories.datatypes import Constructor, constructors_of, field_sorts, tester_of


def fields(statement: Statement, step: Step) -> list[int]:
    """A construction passes its own test, and each selector gives its field back."""
    [number] = step.numbers(1)
    graph, node = statement.graph, _construction(statement, number)
    pairs = zip(_selections(graph, node.label, number), node.args, strict=True)
    equations = [statement.equal(selection, field) for selection, field in pairs]
    return [graph.all_of([_test(graph, node.label, number), *equations])]


def clash(statement: Statement, step: Step) -> list[int]:
    """A construction fails the test of any other constructor."""
    number, position = step.numbers(2)
    other = _constructor(statement, number, position)
    if _construction(statement, number).label is other:
        raise InvalidCertificate("that is the node's own constructor")
    return [-_test(statement.graph, other, number)]


def tester(statement: Statement, step: Step) -> list[int]:
    """What passes a constructor's test is that constructor of its own fields."""
    number, position = step.numbers(2)
    graph, constructor = statement.graph, _constructor(statement, number, position)
    selections = _selections(graph, constructor, number)
    rebuilt = graph.add(Kind.APPLY, constructor, selections, graph.sort(number))
    return [-_test(graph, constructor, number), graph.equal(number, rebuilt)]


def cases(statement: Statement, step: Step) -> list[int]:
    """Every value passes some test."""
    [number] = step.numbers(1)
    return [_test(statement.graph, each, number) for each in _constructors(statement, number)]


def height(statement: Statement, step: Step) -> list[int]:
    """A construction is higher than each field, so none holds itself.

    The height of a value is that of its finite tree of constructors, whose leaves are the values
    of other sorts.
    """
    [number] = step.numbers(1)
    graph, args = statement.graph, _construction(statement, number).args
    parts = [arg for arg in args if constructors_of(graph.sort(arg))]
    whole, *lower = [graph.add(Kind.APPLY, ("height",), [n], INT) for n in (number, *parts)]
    return [graph.all_of([-graph.at_most(whole, each) for each in lower])]


def _constructors(statement: Statement, number: int) -> list[Constructor]:
    sort = statement.node(number).sort
    if not constructors_of(sort) or has_hole(sort):
        raise InvalidCertificate(f"node {number} is not of a datatype")
    return list(constructors_of(sort))


def _constructor(statement: Statement, number: int, position: int) -> Constructor:
    constructors = _constructors(statement, number)
    if not 0 < position <= len(constructors):
        raise InvalidCertificate("there is no such constructor")
    return constructors[position - 1]


def _construction(statement: Statement, number: int) -> Node:
    node = statement.node(number)
    if node.label not in _constructors(statement, number):
        raise InvalidCertificate(f"node {number} does not apply a constructor")
    return node


def _test(graph: Graph, constructor: Constructor, number: int) -> int:
    return graph.add(Kind.APPLY, tester_of(constructor), [number], BOOL)


def _selections(graph: Graph, constructor: Constructor, number: int) -> list[int]:
    pairs = zip(constructor.selectors, field_sorts(constructor, graph.sort(number)), strict=True)
    return [graph.add(Kind.APPLY, selector, [number], sort) for selector, sort in pairs]
