"""The true bounds as a system of polynomials, and the cases that its algebra suggests."""

from collections.abc import Iterator
from itertools import islice, product
from math import floor
from typing import Any, Final

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly
from gmpy2 import mpq

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.ideal import Equation, Ideal
from referee.provers.smt.theories.inequalities import (
    Inequality,
    add_signs,
    added,
    content,
    degree,
    is_integral,
    literal_of,
    multiplied,
    scaled,
    stated,
    variables_of,
    varying,
)
from referee.smt.refutation.graph import TRUE, Kind
from referee.smt.refutation.polynomials import Polynomial

_MOST_RESIDUE_CASES: Final = 64
_MOST_RESOLVENTS: Final = 60
_MOST_FACTORED_TERMS: Final = 60
_ROOT_SCALE: Final = 256


class System:
    def __init__(self, encoding: Encoding, assignment: Assignment) -> None:
        self._encoding = encoding
        self._given = [stated(encoding, literal) for literal in _tightest(encoding, assignment)]
        by_terms = {frozenset(each.polynomial.items()): each for each in self._given}
        inequalities, equations = [], []
        for each in self._given:
            other = by_terms.get(frozenset(scaled(each.polynomial, -1).items()))
            if other is None or each.strict or other.strict:
                inequalities.append(each)
            elif each.prove() > other.prove():
                sides = each.prove(), other.prove()
                equations.append(Equation(each.polynomial, lambda sides=sides: sides))  # type: ignore[misc]
        self.ideal = Ideal(encoding, equations)
        self.inequalities = [self.ideal.reduced(each) for each in inequalities]

    def refute(self) -> bool:
        """Whether rewriting alone has made something false. If so its steps are added."""
        for equation in self.ideal.impossible:
            equation.prove()
            return True
        for polynomial, strict, prove in self.inequalities:
            if not varying(polynomial) and (polynomial.get((), 0), not strict) < (0, True):
                prove()
                return True
        return False

    def split(self, done: set[Any]) -> None:
        """Make the signs of factors matter, and remainders, and the places of roots."""
        known: list[Equation | Inequality] = [*self.ideal.basis, *self.inequalities]
        for each in [*known, *islice(self._resolvents(), _MOST_RESOLVENTS)]:
            key = frozenset(each.polynomial.items())
            if degree(each.polynomial) > 1 and key not in done:
                done.add(key)
                factors = _factors(each.polynomial) or _factors(varying(each.polynomial))
                if factors:
                    each.prove()
                    self._split_signs(factors)
        for equation in self.ideal.basis:
            self._split_at_roots(equation.polynomial)
        for each in self._given:
            self._split_residues(each.polynomial)

    def _resolvents(self) -> Iterator[Inequality]:
        """The sums of two inequalities without a variable that is in no product."""
        nonlinear = [each for each in self.inequalities if degree(each.polynomial) > 1]
        monomials = {m for each in nonlinear for m in each.polynomial}
        inside = variables_of(m for m in monomials if len(m) > 1)
        for lone in sorted(m for m in monomials if len(m) == 1 and m[0] not in inside):
            lower = [each for each in self.inequalities if each.polynomial.get(lone, 0) > 0]
            upper = [each for each in self.inequalities if each.polynomial.get(lone, 0) < 0]
            for a, b in product(lower, upper):
                total = added(*[scaled(e.polynomial, 1 / abs(e.polynomial[lone])) for e in (a, b)])

                def prove(a: Inequality = a, b: Inequality = b) -> int:
                    return a.prove() and b.prove()

                yield Inequality(total, a.strict or b.strict, prove)

    def _watch(self, polynomial: Polynomial) -> None:
        """Its sign matters from now on."""
        for sign in (1, -1):
            self._encoding.watch(TRUE, literal_of(self._encoding, scaled(polynomial, sign)))

    def _split_signs(self, factors: list[Polynomial]) -> None:
        total = factors[0]
        for factor in factors[1:]:
            add_signs(self._encoding, total, factor)
            total = multiplied(total, factor)
        for factor in factors:
            self._watch(factor)

    def _split_at_roots(self, polynomial: Polynomial) -> None:
        """Close bounds on an irrational number give the signs of the polynomials in it."""
        variables = variables_of(polynomial)
        if len(variables) != 1 or degree(polynomial) < 2:
            return
        powers = [tuple(variables) * power for power in range(degree(polynomial) + 1)]
        univariate: Any = fmpq_poly([_rational(polynomial.get(m, 0)) for m in powers])
        for root, _ in univariate.complex_roots():
            if root.imag == 0 and abs(root.real) < 1 << 40:
                below = floor(float(root.real) * _ROOT_SCALE)
                for limit in (below, below + 1):
                    literal = self._encoding.bound({variables[0]: _ROOT_SCALE}, limit)
                    self._encoding.watch(TRUE, literal)

    def _split_residues(self, polynomial: Polynomial) -> None:
        """If all but the products is a multiple of a small number, try their remainders."""
        encoding = self._encoding
        inside = variables_of(m for m in polynomial if len(m) > 1)
        lone = [c for m, c in polynomial.items() if len(m) == 1 and m[0] not in inside]
        if not (inside and lone and is_integral(encoding.graph, polynomial)):
            return
        modulus = int(content(lone))
        if modulus > 1 and modulus ** len(inside) <= _MOST_RESIDUE_CASES:
            for variable in inside:
                remainder = encoding.term(f"(mod #{variable} {modulus})")
                for limit in range(modulus - 1):
                    encoding.watch(variable, encoding.bound({remainder: 1}, limit))


def _tightest(encoding: Encoding, assignment: Assignment) -> list[int]:
    """The relevant literal that bounds each sum best, from each side."""
    graph = encoding.graph
    found: dict[tuple[int, int], tuple[Any, bool, int]] = {}
    for literal in assignment.relevant:
        if graph.nodes[abs(literal)].kind is Kind.BOUND:
            side, limit, strict = graph.bound(literal)
            sign = 1 if literal > 0 else -1
            entry = (sign * limit, not strict, literal)
            found[side, sign] = min(found.get((side, sign), entry), entry)
    return [literal for _, _, literal in found.values()]


def _rational(number: Any) -> Any:
    return fmpq(int(mpq(number).numerator), int(mpq(number).denominator))


def _factors(polynomial: Polynomial) -> list[Polynomial]:
    """The irreducible ones, each as often as it divides. None if there is just one."""
    if not 1 < len(polynomial) <= _MOST_FACTORED_TERMS:
        return []
    variables = variables_of(polynomial)
    ring: Any = fmpq_mpoly_ctx.get(("x", len(variables)))
    terms = {tuple(map(m.count, variables)): _rational(c) for m, c in polynomial.items()}
    factors = []
    for factor, power in ring.from_dict(terms).factor()[1]:
        ours = {
            tuple(v for v, n in zip(variables, powers, strict=True) for _ in range(n)): mpq(str(c))
            for powers, c in factor.to_dict().items()
        }
        factors += [ours] * int(power)
    return factors if len(factors) > 1 else []
