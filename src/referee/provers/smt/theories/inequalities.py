"""Inequalities of exact polynomials, and the steps that prove them.

Most that are derived turn out to be of no use, so each makes its steps only when it is asked to.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from gmpy2 import gcd, lcm, mpq

from referee.provers.smt.encoding import Encoding
from referee.smt.refutation.graph import FALSE, ONE, TRUE, Graph
from referee.smt.refutation.polynomials import Polynomial
from referee.smt.syntax.sorts import INT

Monomial = tuple[int, ...]


class Inequality(NamedTuple):
    """The polynomial is positive or, unless `strict`, zero."""

    polynomial: Polynomial
    strict: bool
    prove: Callable[[], int]
    """Adds the steps that derive it, and returns its literal."""


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def variables_of(monomials: Iterable[Monomial]) -> list[int]:
    return sorted({variable for each in monomials for variable in each})


def scaled(polynomial: Polynomial, factor: Any) -> Polynomial:
    return {m: c * factor for m, c in polynomial.items()}


def added(a: Polynomial, b: Polynomial) -> Polynomial:
    return {m: total for m in a | b if (total := a.get(m, 0) + b.get(m, 0))}


def multiplied(a: Polynomial, b: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for m, c in a.items():
        for n, d in b.items():
            key = tuple(sorted(m + n))
            total[key] = total.get(key, 0) + c * d
    return {m: c for m, c in total.items() if c}


def varying(polynomial: Polynomial) -> Polynomial:
    return {m: c for m, c in polynomial.items() if m}


def content(coefficients: Iterable[Any]) -> Any:
    """The largest number of which all are whole multiples."""
    numbers = [mpq(each) for each in coefficients]
    return mpq(gcd(*[n.numerator for n in numbers]), lcm(*[n.denominator for n in numbers]))


def is_integral(graph: Graph, polynomial: Polynomial) -> bool:
    return all(graph.sort(variable) is INT for variable in variables_of(polynomial))


def tightened(graph: Graph, inequality: Inequality) -> Inequality:
    """With its constant rounded if the variables are integers, as its literal has it."""
    polynomial, strict, prove = inequality
    rest = varying(polynomial)
    if not rest or not is_integral(graph, rest):
        return inequality
    unit = content(rest.values())
    constant = polynomial.get((), 0) / unit
    whole = -(-constant // 1) - 1 if strict else constant // 1
    return Inequality(added(scaled(rest, 1 / unit), {(): mpq(whole)}), False, prove)


def stated(encoding: Encoding, literal: int) -> Inequality:
    side, limit, strict = encoding.graph.bound(literal)
    sign = 1 if literal > 0 else -1
    polynomial = encoding.statement.polynomials.sum([(mpq(-sign), side), (sign * limit, ONE)])
    return Inequality(polynomial, strict, lambda: literal)


def literal_of(encoding: Encoding, polynomial: Polynomial, strict: bool = False) -> int:
    """That which says that the polynomial is positive or, unless `strict`, zero."""
    if strict:
        return -literal_of(encoding, scaled(polynomial, -1))
    form = {monomial(encoding, m): -c for m, c in polynomial.items() if m}
    constant = polynomial.get((), 0)
    return encoding.bound(form, constant) if form else TRUE if constant >= 0 else FALSE


def monomial(encoding: Encoding, factors: Monomial) -> int:
    if len(factors) == 1:
        return factors[0]
    number = encoding.apply("*", *factors)
    if encoding.graph.nodes[number].args != factors:
        # Integers among reals were converted.
        encoding.fact("expand", number, about=number)
    return number


def times(encoding: Encoding, first: int, second: int) -> int:
    """Add the product of two inequalities, and return its literal."""
    if TRUE in (abs(first), abs(second)):
        return TRUE
    return encoding.fact("product", min(first, second), max(first, second))[-1]


def square(encoding: Encoding, root: Polynomial) -> int:
    """Add that the square is not negative, and return that literal."""
    below, above = (literal_of(encoding, scaled(root, sign)) for sign in (-1, 1))
    times(encoding, below, below)
    return times(encoding, above, above)


def add_signs(encoding: Encoding, first: Polynomial, second: Polynomial) -> None:
    """Add the sign of the product, for all the signs that the two may have."""
    for strict in (False, True):
        for a in (-1, 1):
            for b in (-1, 1):
                pair = (scaled(first, a), scaled(second, b))
                times(encoding, *[literal_of(encoding, each, strict) for each in pair])
