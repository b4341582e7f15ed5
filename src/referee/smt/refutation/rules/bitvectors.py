"""What the circuits of bit-vectors make hard to see, and the tie between words and integers."""

from referee.smt.refutation.graph import ONE, Kind
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step
from referee.smt.syntax.sorts import INT


def ring(statement: Statement, step: Step) -> list[int]:
    """An equation holds if its polynomial is a sum of multiples of those of other equations.

    The witness is the equation and then, for each multiple: an equation, a coefficient, the
    factors of a monomial, and 0.
    """
    if not step.witness:
        raise InvalidCertificate("the step has the wrong length")
    goal, *rest = step.witness
    polynomials, width = statement.polynomials, _width(statement, goal)

    def difference(equation: int) -> dict[tuple[int, ...], int]:
        if _width(statement, equation) != width:
            raise InvalidCertificate("the equations differ in width")
        return polynomials.sum(zip((1, -1), statement.node(equation).args, strict=True), width)

    terms, premises = list(difference(goal).items()), dict[int, None]()
    while rest:
        if 0 not in rest[2:]:
            raise InvalidCertificate("a multiple is an equation, a coefficient, factors and 0")
        end = rest.index(0, 2)
        (premise, coefficient, *factors), rest = rest[:end], rest[end + 1 :]
        if any(statement.node(factor).sort.width != width for factor in factors):
            raise InvalidCertificate("a factor has another width")
        terms += polynomials.times(difference(premise), {tuple(factors): -coefficient}).items()
        premises[-premise] = None
    if polynomials.collected(terms, width):
        raise InvalidCertificate("the polynomials differ")
    return [*premises, goal]


def _width(statement: Statement, equation: int) -> int:
    node = statement.node(equation)
    if equation < 0 or node.kind is not Kind.EQUAL or not statement.node(node.args[0]).sort.width:
        raise InvalidCertificate(f"{equation} is not an equation of bit-vectors")
    return statement.node(node.args[0]).sort.width


def digits(statement: Statement, step: Step) -> list[int]:
    """The integer of a word is the sum of the weights of its bits."""
    from referee.smt.theories.bitvectors import OPERATORS

    [word] = step.numbers(1)
    if not statement.node(word).sort.width:
        raise InvalidCertificate(f"node {word} is not a bit-vector")
    graph = statement.graph
    one, zero = graph.sum([(1, ONE)], INT), graph.sum([], INT)
    parts = [(1 << place, graph.ite(bit, one, zero)) for place, bit in enumerate(graph.bits(word))]
    integer = graph.add(Kind.APPLY, OPERATORS["ubv_to_int"], [word], INT)
    return [graph.equal(integer, graph.sum(parts, INT))]
