"""Looks for products of the true inequalities that sum to a contradiction (Handelman, 1988).

A linear program in floating point picks the few products that are needed out of thousands. The
exact simplex then finds the contradiction for itself, or does not.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations
from typing import Any, Final, NamedTuple

import highspy
from gmpy2 import mpq

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.algebra import System
from referee.provers.smt.theories.inequalities import (
    Inequality,
    Monomial,
    added,
    degree,
    literal_of,
    multiplied,
    scaled,
    square,
    stated,
    tightened,
    times,
    variables_of,
    varying,
)
from referee.smt.refutation.graph import TRUE
from referee.smt.refutation.polynomials import Polynomial


class Effort(NamedTuple):
    products: int
    extra_degree: int
    strangers: int
    """How many monomials of a product may be new to the problem."""
    guesses: bool
    """Whether to assume the signs that the variables happen to have."""


EFFORTS: Final = (
    Effort(1500, 0, 0, False),
    Effort(1500, 0, 99, True),
    Effort(4000, 1, 99, True),
    Effort(12000, 2, 999, True),
)
_MOST_SQUARED_PAIRS: Final = 60
_FEW_VARIABLES: Final = 4
_LONGEST_SOLVE_SECONDS: Final = 1.0
_NOISE: Final = 1e-13


class _Bound(NamedTuple):
    """An inequality in floating point, rewritten by the equations."""

    polynomial: dict[Monomial, float]
    strict: bool
    prove: Callable[[], int]
    last: int = 0
    """The position of its last factor, so that each product is made once."""


def _rounded(inequality: Inequality) -> _Bound:
    scale = max(map(abs, inequality.polynomial.values()))
    polynomial = {m: float(c / scale) for m, c in inequality.polynomial.items()}
    return _Bound(polynomial, inequality.strict, inequality.prove)


class Combinations:
    def __init__(self, encoding: Encoding, assignment: Assignment, system: System) -> None:
        self._encoding = encoding
        self._assignment = assignment
        self._ideal = system.ideal
        self._given = [each for each in system.inequalities if varying(each.polynomial)]
        polynomials = [e.polynomial for e in self._given] + [e[0] for e in self._ideal.basis]
        self._monomials = {m for each in polynomials for m in each} | {()}
        self._variables = variables_of(m for m in self._monomials if len(m) > 1)
        self._monomials.update((variable,) for variable in self._variables)
        self._degree = max(2, *map(len, self._monomials))
        self._normal_forms: dict[Monomial, dict[Monomial, float]] = {}

    def refute(self, effort: Effort) -> bool:
        """Whether it has found, and added, products that seem to contradict each other."""
        encoding, variables = self._encoding, set(self._variables)
        more = [
            Inequality(multiplied(root, root), False, partial(square, encoding, root))
            for root in self._roots()
        ]
        more += self._signs() if effort.guesses else ()
        exact = [*self._given, *map(self._ideal.reduced, more)]
        factors = [_rounded(each) for each in exact if each.polynomial]
        useful = [f for f in factors if any(variables.intersection(m) for m in f.polynomial)]
        useful.sort(key=lambda bound: (len(bound.polynomial), degree(bound.polynomial)))
        columns = factors + self._products(useful, effort)
        support = _support(columns, encoding.graph.deadline.remaining())
        for bound in support:
            bound.prove()
        return bool(support)

    def _roots(self) -> Iterator[Polynomial]:
        """Polynomials whose squares may help."""
        one = mpq(1)
        halves = [m[::2] for m in self._monomials if m and m[::2] == m[1::2]]
        halves = sorted({*halves, *[(variable,) for variable in self._variables]})
        yield from ({half: one} for half in halves)
        yield from ({half: one, (): sign} for half in halves for sign in (1, -1))
        is_small = len(halves) <= _FEW_VARIABLES
        pairs = [
            pair
            for pair in combinations(halves, 2)
            if is_small or tuple(sorted(pair[0] + pair[1])) in self._monomials
        ]
        for a, b in pairs[:_MOST_SQUARED_PAIRS]:
            yield from ({a: one, b: sign} for sign in (1, -1))
            yield from ({a: one, b: -one, (): sign} for sign in (1, -1) if is_small)
        for each in self._given:
            yield from _completed_squares(each.polynomial)
        for equation in self._ideal.basis:
            for sign in (1, -1):
                yield from _completed_squares(scaled(equation.polynomial, sign))

    def _signs(self) -> Iterator[Inequality]:
        given = [each.polynomial for each in self._given]
        for variable in self._variables:
            value = self._assignment.number(variable)
            polynomial: Polynomial = {(variable,): mpq(-1 if value < 0 else 1)}
            prove = partial(literal_of, self._encoding, polynomial, value != 0)
            if polynomial not in given:
                yield tightened(self._encoding.graph, Inequality(polynomial, value != 0, prove))

    def _products(self, factors: list[_Bound], effort: Effort) -> list[_Bound]:
        limit = self._degree + effort.extra_degree
        degrees = [degree(factor.polynomial) for factor in factors]
        queue = [factor._replace(last=index) for index, factor in enumerate(factors)]
        rooms = [limit - each for each in degrees]
        tries = 20 * effort.products
        for left, room in zip(queue, rooms, strict=True):
            self._encoding.graph.deadline.check()
            # Long products are made of the shortest factors only.
            for index in range(left.last + 1):
                if degrees[index] > room:
                    continue
                right = factors[index]
                polynomial = self._rewritten(multiplied(left.polynomial, right.polynomial))
                tries -= 1 + len(polynomial) // 8
                if polynomial and len(polynomial.keys() - self._monomials) <= effort.strangers:
                    prove = cache(partial(self._multiply, left, right))
                    queue.append(_Bound(polynomial, left.strict and right.strict, prove, index))
                    rooms.append(room - max(degrees[index], 1))
            if tries < 0 or len(queue) - len(factors) > effort.products:
                break
        return queue[len(factors) :]

    def _rewritten(self, polynomial: dict[Monomial, float]) -> dict[Monomial, float]:
        if not self._ideal.basis:
            return polynomial
        total: dict[Monomial, float] = {}
        for monomial, coefficient in polynomial.items():
            if monomial not in self._normal_forms:
                exact = self._ideal.normal_form({monomial: mpq(1)})
                self._normal_forms[monomial] = {m: float(c) for m, c in exact.items()}
            for m, c in self._normal_forms[monomial].items():
                total[m] = total.get(m, 0.0) + c * coefficient
        return {m: c for m, c in total.items() if abs(c) > _NOISE}

    def _multiply(self, left: _Bound, right: _Bound) -> int:
        literal = times(self._encoding, left.prove(), right.prove())
        if abs(literal) == TRUE:
            return literal
        return self._ideal.reduced(stated(self._encoding, literal)).prove()


def _completed_squares(polynomial: Polynomial) -> Iterator[Polynomial]:
    """The roots of the squares that it subtracts, as far as they have a variable each."""
    for variable in variables_of(polynomial) if len(polynomial) <= _MOST_SQUARED_PAIRS else ():
        leading = polynomial.get((variable, variable), 0)
        if leading < 0 and sum(m.count(variable) > 1 for m in polynomial) == 1:
            root = {
                tuple(each for each in m if each != variable): c / (2 * leading)
                for m, c in polynomial.items()
                if m.count(variable) == 1
            }
            if root and len(root) <= 2 * _FEW_VARIABLES and degree(root) <= 2:
                root[variable,] = mpq(1)
                yield root
                polynomial = added(polynomial, scaled(multiplied(root, root), -leading))


def _support(columns: list[_Bound], seconds: float) -> list[_Bound]:
    """Those with a positive weight in a sum that is zero, although it must be positive."""
    columns = [_Bound({(): 1.0}, True, lambda: 0), *columns]
    rows: dict[Monomial | None, int] = {None: 0}
    starts, indices, values = [0], list[int](), list[float]()
    for bound in columns:
        scale = max(map(abs, bound.polynomial.values())) or 1.0
        indices += [0] * bound.strict + [rows.setdefault(m, len(rows)) for m in bound.polynomial]
        values += [1.0] * bound.strict + [c / scale for c in bound.polynomial.values()]
        starts.append(len(indices))
    program: Any = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = [1.0] * len(columns)
    program.col_lower_, program.col_upper_ = [0.0] * len(columns), [float("inf")] * len(columns)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, indices, values
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.setOptionValue("time_limit", min(seconds, _LONGEST_SOLVE_SECONDS))
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    weights = solver.getSolution().col_value
    return [bound for bound, weight in zip(columns, weights, strict=True) if weight > 0]
