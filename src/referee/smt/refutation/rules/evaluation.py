"""The rules that compute: the value of an operator, and the body of a definition."""

from itertools import pairwise
from typing import Final

from referee.smt.refutation.graph import FALSE, Kind
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step
from referee.smt.refutation.translation import constant
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import ARRAY, BOOL, REGLAN
from referee.smt.syntax.terms import Binder, Function
from referee.smt.theories.arrays import SELECT

_ASSOCIATIVE: Final = frozenset({"str.++", "re.++", "re.union", "re.inter"})
_CHAINABLE: Final = frozenset({"str.<", "str.<=", "fp.eq", "fp.lt", "fp.leq", "fp.gt", "fp.geq"})


def evaluate(statement: Statement, step: Step) -> list[int]:
    """If the arguments of a node equal these ground nodes, it has the value that they give it."""
    number, *grounds = step.numbers(max(len(step.witness), 1))
    graph, node = statement.graph, statement.node(number)
    if [statement.node(each).sort for each in grounds] != list(map(graph.sort, node.args)):
        raise InvalidCertificate("expected a node of the same sort for each argument")
    value = statement.values.at(abs(number), grounds)
    if value is None or node.sort is REGLAN:
        raise InvalidCertificate("the standard gives that no value which a literal can write")
    clause = [-graph.equal(arg, ground) for arg, ground in zip(node.args, grounds, strict=True)]
    conclusion = graph.equal(abs(number), constant(graph, value, node.sort))
    return [*[literal for literal in clause if literal != FALSE], conclusion]


def unfold(statement: Statement, step: Step) -> list[int]:
    """A node equals what defines it. A `lambda` comes with an index to read it at."""
    number = step.numbers(max(len(step.witness), 1))[0]
    node = statement.node(number)
    if isinstance(node.label, Binder) and node.sort.symbol is ARRAY:
        return [_read_lambda(statement, *step.numbers(2))]
    graph, op, args = statement.graph, node.label, node.args
    if isinstance(op, Function) and op.body is not None and not op.generic:
        # A recursive definition is an axiom, whether or not it terminates.
        body = statement.translator.node(op.body, zip(op.variables, args, strict=True))
    elif isinstance(op, Builtin) and op.name in _CHAINABLE:
        body = graph.all_of([graph.add(Kind.APPLY, op, pair, BOOL) for pair in pairwise(args)])
    elif isinstance(op, Builtin) and op.name in _ASSOCIATIVE:
        halves = [half for half in (args[: len(args) // 2], args[len(args) // 2 :]) if half]
        parts = [h[0] if len(h) == 1 else graph.add(Kind.APPLY, op, h, node.sort) for h in halves]
        body = parts[0] if len(parts) == 1 else graph.add(Kind.APPLY, op, parts, node.sort)
    else:
        raise InvalidCertificate(f"node {number} has nothing to unfold")
    return [statement.equal(abs(number), body)]


def _read_lambda(statement: Statement, number: int, index: int) -> int:
    node = statement.node(number)
    binder, (index_sort, element_sort) = node.label, node.sort.args
    if statement.node(index).sort is not index_sort:
        raise InvalidCertificate(f"the index needs the sort {index_sort}")
    bindings = zip(binder.free + binder.variables, (*node.args, index), strict=True)
    body = statement.translator.node(statement.translator.bodies[binder], bindings)
    read = statement.graph.add(Kind.APPLY, SELECT, [number, index], element_sort)
    return statement.equal(read, body)
