"""Rewrites polynomials by the equations that hold (Buchberger, 1965), within a budget.

An equation that can be solved for a variable eliminates it. The others replace their largest
monomials. Each use of an equation is proved by its product with a polynomial of either sign.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.inequalities import (
    Inequality,
    Monomial,
    added,
    content,
    degree,
    is_integral,
    literal_of,
    multiplied,
    scaled,
    tightened,
    times,
    varying,
)
from referee.smt.refutation.polynomials import Polynomial
from referee.smt.syntax.sorts import INT

_MOST_REWRITES: Final = 1000
_MOST_DEGREE: Final = 24
_MOST_OVERLAPS: Final = 30
_LONGEST_OVERLAP: Final = 40


class Equation(NamedTuple):
    """The polynomial is zero."""

    polynomial: Polynomial
    prove: Callable[[], tuple[int, int]]
    """Adds the steps that derive it. Returns the literals for at least zero, and at most."""


class _Rule(NamedTuple):
    equation: Equation
    head: Monomial

    @property
    def tail(self) -> Polynomial:
        """What the head equals."""
        polynomial = self.equation.polynomial
        return {m: -c / polynomial[self.head] for m, c in polynomial.items() if m != self.head}


_Multiples = list[tuple[Polynomial, Equation]]


def _quotient(whole: Monomial, part: Monomial) -> Monomial | None:
    rest = list(whole)
    for variable in part:
        if variable not in rest:
            return None
        rest.remove(variable)
    return tuple(rest)


def _rank(monomial: Monomial) -> tuple[int, Monomial]:
    return len(monomial), monomial[::-1]


class Ideal:
    def __init__(self, encoding: Encoding, equations: list[Equation]) -> None:
        self._encoding = encoding
        self._rules: dict[int, list[_Rule]] = {}
        """By the first variable of the head."""
        self.basis: list[Equation] = []
        """The equations that eliminate no variable."""
        self.impossible: list[Equation] = []
        """Those that their constants alone show to have no solution."""
        equations = sorted(equations, key=lambda e: (degree(e.polynomial), len(e.polynomial)))
        self._complete([each for each in equations if not self._eliminate(each)])

    def _eliminate(self, given: Equation) -> bool:
        equation = self._derive(given.polynomial, [({(): 1}, given)])
        polynomial, graph = equation.polynomial, self._encoding.graph
        uses = Counter(variable for each in polynomial for variable in each)
        unit = content(polynomial.values()) if uses and is_integral(graph, polynomial) else None
        for variable in sorted(uses, key=lambda each: (graph.sort(each) is INT, each)):
            alone = uses[variable] == 1 and (variable,) in polynomial
            # Among integers, what replaces one must be seen to be one.
            if alone and unit in (None, abs(polynomial[variable,])):
                self._rules[variable] = [_Rule(equation, (variable,))]
                return True
        return False

    def _complete(self, equations: list[Equation]) -> None:
        pending: list[_Multiples] = [[({(): 1}, each)] for each in equations]
        rules = list[_Rule]()
        for place, multiples in enumerate(pending):
            total: Polynomial = {}
            for factor, each in multiples:
                total = added(total, multiplied(factor, each.polynomial))
            equation = self._derive(total, multiples)
            polynomial = equation.polynomial
            if not polynomial or (place >= len(equations) and len(polynomial) > _LONGEST_OVERLAP):
                continue
            if self._is_impossible(polynomial):
                self.impossible.append(equation)
                return
            rule = _Rule(equation, max(polynomial, key=_rank))
            for other in rules:
                if set(rule.head) & set(other.head) and len(pending) < _MOST_OVERLAPS:
                    pending.append(_overlap(rule, other))
            rules.append(rule)
            self.basis.append(equation)
            self._rules.setdefault(rule.head[0], []).append(rule)

    def _is_impossible(self, polynomial: Polynomial) -> bool:
        rest = varying(polynomial)
        if not rest or not is_integral(self._encoding.graph, rest):
            return not rest
        return bool(content(rest.values()) != content(polynomial.values()))

    def _derive(self, total: Polynomial, multiples: _Multiples) -> Equation:
        """`total` is the sum of the multiples."""
        rest, used = self._rewrite(total)
        if not used and len(multiples) == 1:
            return multiples[0][1]

        def prove() -> tuple[int, int]:
            self._prove(multiples + used)
            return literal_of(self._encoding, rest), literal_of(self._encoding, scaled(rest, -1))

        return Equation(rest, cache(prove))

    def _rewrite(self, polynomial: Polynomial) -> tuple[Polynomial, _Multiples]:
        """What is left, and the multiples that were taken off. Past the budget none are."""
        self._encoding.graph.deadline.check()
        pending, rest = dict(polynomial), Polynomial()
        factors: dict[Monomial, tuple[Polynomial, Equation]] = {}
        for _ in range(len(polynomial) + _MOST_REWRITES):
            if not pending:
                return added(rest, {}), [(added(f, {}), each) for f, each in factors.values()]
            monomial, coefficient = pending.popitem()
            if len(monomial) > _MOST_DEGREE:
                break
            found = self._rule_for(monomial) if coefficient else None
            if found is None:
                rest[monomial] = rest.get(monomial, 0) + coefficient
                continue
            rule, cofactor = found
            factor = factors.setdefault(rule.head, ({}, rule.equation))[0]
            factor[cofactor] = factor.get(cofactor, 0) + coefficient
            for m, c in multiplied({cofactor: coefficient}, rule.tail).items():
                pending[m] = pending.get(m, 0) + c
        return polynomial, []

    def _rule_for(self, monomial: Monomial) -> tuple[_Rule, Monomial] | None:
        for variable in monomial:
            for rule in self._rules.get(variable, ()):
                if (cofactor := _quotient(monomial, rule.head)) is not None:
                    return rule, cofactor
        return None

    def _prove(self, multiples: _Multiples) -> None:
        for factor, equation in multiples:
            sides = equation.prove()
            # The simplex takes the multiples by a constant for itself.
            for sign in (1, -1) if degree(factor) else ():
                case = literal_of(self._encoding, scaled(varying(factor), sign))
                for side in sides:
                    times(self._encoding, side, case)

    def normal_form(self, polynomial: Polynomial) -> Polynomial:
        return self._rewrite(polynomial)[0]

    def reduced(self, inequality: Inequality) -> Inequality:
        rest, used = self._rewrite(inequality.polynomial)
        if not used:
            return inequality

        def prove() -> int:
            inequality.prove()
            self._prove(used)
            return literal_of(self._encoding, rest, inequality.strict)

        return tightened(self._encoding.graph, Inequality(rest, inequality.strict, cache(prove)))


def _overlap(first: _Rule, second: _Rule) -> _Multiples:
    """Those in whose sum the two heads cancel."""
    both = Counter(first.head) | Counter(second.head)
    multiples = []
    for (equation, head), sign in ((first, 1), (second, -1)):
        cofactor = tuple(sorted((both - Counter(head)).elements()))
        multiples.append(({cofactor: sign / equation.polynomial[head]}, equation))
    return multiples
