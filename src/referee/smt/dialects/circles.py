"""Finds definitions in a model that depend on themselves."""

from graphlib import CycleError, TopologicalSorter

from referee.smt.evaluation.model import Model
from referee.smt.syntax.terms import Function, Term, subterms


def find_circle(model: Model, starts: list[Function]) -> list[str]:
    """The names on a circle that can be reached from `starts`; none if there is no circle."""
    uses: dict[Term | Function, list[Term | Function]] = {}
    pending: list[Term | Function] = list(starts)
    while pending:
        node = pending.pop()
        if node not in uses:
            uses[node] = _parts(node, model)
            pending += uses[node]
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return [node.name for node in reversed(error.args[1][1:]) if isinstance(node, Function)]
    return []


def _parts(node: Term | Function, model: Model) -> list[Term | Function]:
    if isinstance(node, Term):
        return [*node.args, node.op] if isinstance(node.op, Function) else list(node.args)
    if node.recursive:
        return _used_by_recursion(node)
    body = model.definitions.get(node, node).body
    return [] if body is None else [body]


def _used_by_recursion(function: Function) -> list[Term | Function]:
    """The other functions that it needs. The problem's own recursion is no circle."""
    found = {function}
    pending = [function]
    while pending:
        body = pending.pop().body
        for term in subterms([] if body is None else [body]):
            if isinstance(term.op, Function) and term.op not in found:
                found.add(term.op)
                if term.op.recursive:
                    pending.append(term.op)
    return [each for each in found if not each.recursive]
