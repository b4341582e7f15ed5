"""The rules for integers and reals. Division and powers are in `laws/arithmetic.smt2`."""

from typing import Any

from referee.smt.refutation.graph import ONE, Graph, Kind, is_numeric
from referee.smt.refutation.polynomials import TIMES, Polynomial
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step
from referee.smt.syntax.sorts import INT, REAL

Parts = list[tuple[Any, int]]
"""The sum of each factor times its node."""


def bound(statement: Statement, step: Step) -> list[int]:
    """The literal which says that the sum of coefficient times node is at most the limit."""
    coefficients, nodes = step.witness[1::2], step.witness[2::2]
    if not nodes or len(coefficients) != len(nodes):
        raise InvalidCertificate("a bound needs a limit, then pairs of a coefficient and a node")
    parts = zip(coefficients, _numeric(statement, nodes), strict=True)
    return [statement.graph.nonpositive([(-step.witness[0], ONE), *parts])]


def _numeric(statement: Statement, nodes: list[int]) -> list[int]:
    if not all(is_numeric(statement.node(node).sort) for node in nodes):
        raise InvalidCertificate("expected a numeric node")
    return nodes


def _excess(statement: Statement, literal: int) -> tuple[Parts, bool]:
    """A sum that is at most zero if the literal holds, and whether it is then below zero."""
    if statement.node(literal).kind is not Kind.BOUND:
        raise InvalidCertificate(f"{abs(literal)} is not an inequality")
    side, limit, strict = statement.graph.bound(literal)
    sign = 1 if literal > 0 else -1
    return [(sign, side), (-sign * limit, ONE)], strict


def farkas(statement: Statement, step: Step) -> list[int]:
    """The negated bounds, each times its multiplier, sum to a false comparison of constants."""
    graph, clause, multipliers = statement.graph, statement.literals(step.literals), step.witness
    if len(multipliers) != len(clause) or any(multiplier <= 0 for multiplier in multipliers):
        raise InvalidCertificate("each literal needs one positive multiplier")
    parts: list[tuple[Any, int]] = []
    any_strict = False
    for literal, multiplier in zip(clause, multipliers, strict=True):
        excess, strict = _excess(statement, -literal)
        parts += [(multiplier * factor, node) for factor, node in excess]
        any_strict = any_strict or strict
    total = graph.form(parts)
    constant = total.pop(ONE, 0)
    if total:
        raise InvalidCertificate(f"node {min(total)} does not cancel in the sum")
    if constant < 0 or (constant == 0 and not any_strict):
        raise InvalidCertificate(
            f"the sum is {constant} {'<' if any_strict else '<='} 0, which holds"
        )
    return clause


def product(statement: Statement, step: Step) -> list[int]:
    """If two sums are at most zero, their product is at least zero; above it if both are below."""
    first, second = step.numbers(2)
    graph, polynomials = statement.graph, statement.polynomials
    (a, a_strict), (b, b_strict) = _excess(statement, first), _excess(statement, second)
    parts = _monomials(graph, polynomials.times(polynomials.sum(a), polynomials.sum(b)))
    if a_strict and b_strict:
        return [-first, -second, -graph.nonpositive(parts)]
    return [-first, -second, graph.nonpositive([(-factor, node) for factor, node in parts])]


def expand(statement: Statement, step: Step) -> list[int]:
    """A number equals its normal form."""
    [node] = _numeric(statement, step.numbers(1))
    graph = statement.graph
    parts = [(-1, node), *_monomials(graph, statement.polynomials.of(node))]
    opposite = [(-factor, each) for factor, each in parts]
    return [graph.all_of([graph.nonpositive(parts), graph.nonpositive(opposite)])]


def _monomials(graph: Graph, polynomial: Polynomial) -> Parts:
    parts = []
    for factors, coefficient in sorted(polynomial.items()):
        node = factors[0] if factors else ONE
        if len(factors) > 1:
            sort = INT if all(graph.sort(factor) is INT for factor in factors) else REAL
            node = graph.add(Kind.APPLY, TIMES, factors, sort)
        parts.append((coefficient, node))
    return parts
