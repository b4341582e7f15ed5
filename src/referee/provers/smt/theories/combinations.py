"""Looks for products of the true inequalities that sum to a contradiction (Handelman, 1988).

A linear program in floating point picks the few products that are needed out of thousands. The
exact simplex then finds the contradiction for itself, or does not.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement
from typing import Any, Final, NamedTuple

import highspy

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.nonlinear import monomial, square, times
from referee.smt.refutation.graph import ONE, Form, Kind

Monomial = tuple[int, ...]
Polynomial = dict[Monomial, float]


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
_LONGEST_SOLVE_SECONDS: Final = 1.0


class _Bound(NamedTuple):
    """A polynomial that is positive or, unless `strict`, zero."""

    polynomial: Polynomial
    strict: bool
    prove: Callable[[], int]
    """Adds the steps that derive it, and returns its literal."""
    last: int = 0
    """The position of its last factor, so that each product is made once."""

    @property
    def degree(self) -> int:
        return max(map(len, self.polynomial))


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for m, c in a.items():
        for n, d in b.items():
            key = tuple(sorted(m + n))
            total[key] = total.get(key, 0.0) + c * d
    return {key: coefficient for key, coefficient in total.items() if coefficient}


class Combinations:
    def __init__(self, encoding: Encoding, assignment: Assignment) -> None:
        self._encoding = encoding
        self._assignment = assignment
        self._bounds: list[_Bound] = []
        self._equations: list[tuple[_Bound, _Bound]] = []
        self._collect()
        everything = [*self._bounds, *[pair[0] for pair in self._equations]]
        self._monomials = {m for bound in everything for m in bound.polynomial} | {()}
        self._variables = sorted({v for m in self._monomials if len(m) > 1 for v in m})
        self._monomials.update((variable,) for variable in self._variables)
        self._degree = max(2, *map(len, self._monomials))

    def _collect(self) -> None:
        """The tightest relevant bounds on each sum."""
        graph = self._encoding.graph
        tightest: dict[tuple[int, int], tuple[Any, bool, int]] = {}
        for literal in self._assignment.relevant:
            if graph.nodes[abs(literal)].kind is Kind.BOUND:
                side, limit, strict = graph.bound(literal)
                sign = 1 if literal > 0 else -1
                entry = (sign * limit, not strict, literal)
                tightest[side, sign] = min(tightest.get((side, sign), entry), entry)
        for (side, sign), (limit, weak, literal) in tightest.items():
            bound = self._bound(side, sign, limit, not weak, literal)
            opposite = tightest.get((side, -sign))
            if bound is None:
                continue
            if opposite is None or opposite[0] != -limit:
                self._bounds.append(bound)
            elif sign > 0 and (other := self._bound(side, -1, -limit, False, opposite[2])):
                self._equations.append((bound, other))

    def _bound(self, side: int, sign: int, limit: Any, strict: bool, literal: int) -> _Bound | None:
        exact = self._encoding.statement.polynomials.sum([(-sign, side), (limit, ONE)])
        if not any(exact):
            return None
        scale = max(map(abs, exact.values()))
        return _Bound({m: float(c / scale) for m, c in exact.items()}, strict, lambda: literal)

    def refute(self, effort: Effort) -> bool:
        """Whether it has found, and added, products that seem to contradict each other."""
        factors = [*self._bounds, *self._squares(), *(self._signs() if effort.guesses else ())]
        variables = set(self._variables)
        useful = [f for f in factors if any(variables.intersection(m) for m in f.polynomial)]
        useful.sort(key=lambda bound: (len(bound.polynomial), bound.degree))
        columns = [*factors, *[bound for pair in self._equations for bound in pair]]
        columns += self._multiples(effort)
        columns += self._products(useful, effort)
        support = _support(columns, self._encoding.graph.deadline.remaining())
        for bound in support:
            bound.prove()
        return bool(support)

    def _squares(self) -> Iterator[_Bound]:
        encoding = self._encoding
        roots = [m[::2] for m in self._monomials if m and m[::2] == m[1::2]]
        roots = sorted({*roots, *[(variable,) for variable in self._variables]})
        forms: list[tuple[dict[Monomial, int], int]] = [({root: 1}, 0) for root in roots]
        forms += [({root: 1}, limit) for root in roots for limit in (1, -1)]
        pairs = [p for p in combinations(roots, 2) if tuple(sorted(p[0] + p[1])) in self._monomials]
        forms += [({a: 1, b: s}, 0) for a, b in pairs[:_MOST_SQUARED_PAIRS] for s in (1, -1)]
        for form, limit in forms:

            def prove(form: dict[Monomial, int] = form, limit: int = limit) -> int:
                return square(encoding, {monomial(encoding, m): c for m, c in form.items()}, limit)

            base: Polynomial = {**form, (): -limit}
            yield _Bound(_times(base, base), False, prove)

    def _signs(self) -> Iterator[_Bound]:
        given = [bound.polynomial for bound in self._bounds]
        for variable in self._variables:
            sign = -1 if self._assignment.number(variable) < 0 else 1
            form: Form = {variable: -sign}
            strict = self._assignment.number(variable) != 0

            def prove(form: Form = form, strict: bool = strict) -> int:
                if strict:
                    return -self._encoding.bound({n: -c for n, c in form.items()}, 0)
                return self._encoding.bound(form, 0)

            if {(variable,): sign} not in given:
                yield _Bound({(variable,): sign}, strict, prove)

    def _admits(self, polynomial: Polynomial, effort: Effort) -> bool:
        return len(polynomial.keys() - self._monomials) <= effort.strangers

    def _products(self, factors: list[_Bound], effort: Effort) -> list[_Bound]:
        encoding, limit = self._encoding, self._degree + effort.extra_degree
        degrees = [factor.degree for factor in factors]
        queue = [factor._replace(last=index) for index, factor in enumerate(factors)]
        tries = 20 * effort.products
        for left in queue:
            encoding.graph.deadline.check()
            room = limit - left.degree
            # Long products are made of the shortest factors only.
            for index in range(left.last + 1):
                if degrees[index] > room:
                    continue
                right = factors[index]
                polynomial = _times(left.polynomial, right.polynomial)
                tries -= 1 + len(polynomial) // 8
                if polynomial and self._admits(polynomial, effort):

                    def prove(left: _Bound = left, right: _Bound = right) -> int:
                        return times(encoding, left.prove(), right.prove())

                    queue.append(_Bound(polynomial, left.strict and right.strict, prove, index))
            if tries < 0 or len(queue) - len(factors) > effort.products:
                break
        return queue[len(factors) :]

    def _multiples(self, effort: Effort) -> list[_Bound]:
        """Each equation times monomials, of either sign."""
        encoding, found = self._encoding, list[_Bound]()
        limit = self._degree + effort.extra_degree
        tries = 5 * effort.products
        for degree in range(1, limit):
            for pair in [pair for pair in self._equations if pair[0].degree + degree <= limit]:
                encoding.graph.deadline.check()
                for factors in combinations_with_replacement(self._variables, degree):
                    tries -= 1
                    if tries < 0 or len(found) > effort.products:
                        return found
                    polynomial = _times(pair[0].polynomial, {factors: 1.0})

                    def prove(
                        pair: tuple[_Bound, _Bound] = pair, factors: Monomial = factors
                    ) -> int:
                        for sign in (1, -1):
                            case = encoding.bound({monomial(encoding, factors): sign}, 0)
                            for side in pair:
                                times(encoding, side.prove(), case)
                        return 0

                    if self._admits(polynomial, effort):
                        negated = {m: -c for m, c in polynomial.items()}
                        found += [_Bound(polynomial, False, prove), _Bound(negated, False, prove)]
        return found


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
