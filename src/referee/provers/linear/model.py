"""A problem as the search sees it: variables with bounds, each bound with its proof."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd, inf, lcm
from typing import TYPE_CHECKING, TypeAlias

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Problem, Terms
from referee.linear.vipr.rules import GREATER, LESS, is_integral
from referee.linear.vipr.statement import statement_of
from referee.linear.vipr.sums import add_multiple, form_at, slopes_at, value_at
from referee.provers.linear.proof import (
    Step,
    absurdity,
    approximate,
    multiplier_text,
    rounded,
    terms_text,
)

if TYPE_CHECKING:
    from referee.linear.vipr.convexity import Square, Tangents
    from referee.provers.linear.perspective import Switch

Level: TypeAlias = mpq | float
"""A value of the minimised objective: exact, or infinite."""
Goal = Callable[[mpq | None], Level]
"""Given the best cost found, if any, the bound that would be enough: -inf if none is needed."""


class Model:
    """Minimise `sign` times the objective without its constant. `cost` is the linear part.

    The first `size` variables are the columns. Each later one is the value of a row, so a row's
    sides are bounds like any other, and `terms[v]` says what any variable stands for. `low` and
    `high` mirror the bounds as floats, and `changed` collects the variables whose bounds moved.
    """

    def __init__(self, problem: Problem) -> None:
        self.statement = statement = statement_of(problem)
        self.size = size = len(problem.columns)
        self.sign = -1 if problem.maximize else 1
        self.products = statement.products
        self.set_objective(statement.whole_objective())
        self.integers = sorted(statement.integers)
        self.squares: list[Square] = []
        self.tangents: Tangents | None = None
        self.switches: list[Switch] = []
        self._hessian: dict[int, Terms] = {}
        self.terms: list[Terms] = [{j: ONE} for j in range(size)]
        self.entries: list[Terms] = [{} for _ in range(size)]
        """For each column, its coefficients by row variable."""
        self.integer = [column.integer for column in problem.columns]
        self.lower: list[Step | None] = [None] * size
        self.upper: list[Step | None] = [None] * size
        self.low = [-inf] * size
        self.high = [inf] * size
        self.changed: set[int] = set()
        for row in problem.rows:
            terms = row.terms
            self.add_row(terms if all(terms.values()) else {j: a for j, a in terms.items() if a})
        self.given = [Step(c.terms, c.sense, c.rhs, "given") for c in statement.constraints]
        for owner, step in zip(statement.owners, self.given, strict=True):
            if step.sense != LESS:
                self.set_bound(owner, GREATER, step)
            if step.sense != GREATER:
                self.set_bound(owner, LESS, step)

    def set_objective(self, objective: Terms) -> None:
        self.objective = objective
        self.cost = {j: self.sign * value for j, value in objective.items() if j < self.size}
        self.unit = self.unit_of(objective)
        """Every point's cost is a multiple of this, if it is not None."""
        self.free_cost = self.cost
        self.fixed_cost: Step | None = None
        """The bound on the part of the objective that `free_cost` leaves out."""

    @property
    def rows(self) -> range:
        return range(self.size, len(self.terms))

    def add_row(self, terms: Terms) -> int:
        """A new variable, without bounds."""
        variable = len(self.terms)
        self.terms.append(terms)
        for j, value in terms.items():
            self.entries[j][variable] = value
        self.integer.append(is_integral(terms, self.statement.integers))
        self.lower.append(None)
        self.upper.append(None)
        self.low.append(-inf)
        self.high.append(inf)
        return variable

    def drop_rows(self, dropped: list[int]) -> None:
        """Later rows move down."""
        first = min(dropped)
        later = range(first, len(self.terms))
        kept = [(self.terms[v], self.lower[v], self.upper[v]) for v in later if v not in dropped]
        for variable in later:
            self.changed.discard(variable)
            for j in self.terms[variable]:
                del self.entries[j][variable]
        for table in (self.terms, self.integer, self.lower, self.upper, self.low, self.high):
            del table[first:]
        for terms, lower, upper in kept:
            variable = self.add_row(terms)
            self.set_bound(variable, GREATER, lower)
            self.set_bound(variable, LESS, upper)

    def replace_rows(self, rows: list[tuple[Terms, Step | None, Step | None]]) -> None:
        for table in (self.terms, self.integer, self.lower, self.upper, self.low, self.high):
            del table[self.size :]
        self.entries = [{} for _ in range(self.size)]
        self.changed.clear()
        for terms, lower, upper in rows:
            variable = self.add_row(terms)
            self.set_bound(variable, GREATER, lower)
            self.set_bound(variable, LESS, upper)

    def drop_objective(self) -> None:
        self.products = {}
        self.set_objective({})

    def fixed(self) -> set[int]:
        pairs = zip(range(self.size), self.lower, self.upper, strict=False)
        return {j for j, lower, upper in pairs if lower and upper and lower.rhs == upper.rhs}

    def value(self, point: list[mpq]) -> mpq:
        """The whole cost."""
        return value_at(self.cost, point) + self.sign * form_at(self.products, point)

    def gradient(self, point: list[mpq]) -> Terms:
        slopes = dict(self.cost)
        add_multiple(slopes, mpq(self.sign), slopes_at(self.products, point))
        return slopes

    def hessian(self) -> dict[int, Terms]:
        if not self._hessian:
            for (i, j), value in self.products.items():
                entry = self.sign * (2 * value if i == j else value)
                self._hessian.setdefault(i, {})[j] = self._hessian.setdefault(j, {})[i] = entry
        return self._hessian

    def is_tighter(self, variable: int, sense: int, side: mpq) -> bool:
        step = self.bound(variable, sense)
        return step is None or bool(sense * (side - step.rhs) > ZERO)

    def bound(self, variable: int, sense: int) -> Step | None:
        return self.lower[variable] if sense == GREATER else self.upper[variable]

    def set_bound(self, variable: int, sense: int, step: Step | None) -> None:
        self.changed.add(variable)
        if sense == GREATER:
            self.lower[variable] = step
            self.low[variable] = -inf if step is None else approximate(step.rhs)
        else:
            self.upper[variable] = step
            self.high[variable] = inf if step is None else approximate(step.rhs)

    def crossing(self, variable: int) -> Step | None:
        """The absurdity, if the variable's bounds cross."""
        lower, upper = self.lower[variable], self.upper[variable]
        if lower is None or upper is None or lower.rhs <= upper.rhs:
            return None
        return absurdity([lower, upper], [ONE, -ONE])

    def unit_of(self, terms: Terms) -> mpq | None:
        """The largest number of which the terms are a multiple at every point."""
        if not terms or not self.statement.integers.issuperset(terms):
            return None
        return common_unit(terms)

    def expand(self, weights: Terms) -> Terms:
        """A sum of variables as a sum of columns."""
        total: Terms = {}
        for variable, weight in weights.items():
            add_multiple(total, weight, self.terms[variable])
        return total

    def reduced(self, cost: Terms, duals: Terms) -> Terms:
        """Whatever the duals are, this sum of variables equals `cost`."""
        reduced = cost | duals
        for row, dual in duals.items():
            add_multiple(reduced, -dual, self.terms[row])
        return reduced

    def least(self, weights: Terms) -> tuple[mpq, list[Step]] | None:
        """The least value of a sum of variables, with the bound taken for each; None if none."""
        total = ZERO
        steps = []
        lower, upper = self.lower, self.upper
        for variable, weight in weights.items():
            step = lower[variable] if weight > ZERO else upper[variable]
            if step is None:
                return None
            steps.append(step)
            if step.rhs:
                total += weight * step.rhs
        return total, steps

    def farkas(self, weights: Terms) -> Step | None:
        """The absurdity from a sum of variables that is zero, if their bounds make it positive."""
        least = self.least(weights)
        if least is None or least[0] <= ZERO:
            return None
        return absurdity(least[1], weights.values())

    def priced(self, duals: Terms, point: list[mpq] | None) -> Step | None:
        """The bound from any duals. A quadratic cost is replaced by its tangent at `point`."""
        if point is not None:
            return self.cost_bound(self.reduced(self.gradient(point), duals), point)
        return self.bound_with(self.reduced(self.free_cost, duals), self.fixed_cost)

    def cost_bound(self, reduced: Terms, point: list[mpq] | None = None) -> Step | None:
        """The bound from a sum of variables that equals the cost, or its gradient at `point`."""
        if not self.products:
            return self.bound_with(reduced, None)
        assert point is not None and self.tangents is not None
        plane = self.tangents.at(point)
        at = terms_text({j: value for j, value in enumerate(point) if value})
        return self.bound_with(reduced, Step(plane.terms, plane.sense, plane.rhs, "tan", (), at))

    def bound_with(self, reduced: Terms, rest: Step | None) -> Step | None:
        """`rest` bounds the part of the objective that `reduced` does not stand for."""
        least = self.least(reduced)
        if least is None:
            return None
        level, steps = least
        text = multiplier_text(
            reduced.values() if self.sign > 0 else [-d for d in reduced.values()]
        )
        sense = self.sign * GREATER
        if rest is not None:
            steps.append(rest)
            level, text = level + self.sign * rest.rhs, f"{text} 1"
        if self.unit is not None and self.unit.is_integer() and any(s.sense for s in steps):
            side = rounded(self.sign * level, sense)
            return Step(self.objective, sense, side, "rnd", steps, text)
        return Step(self.objective, sense, self.sign * level, "lin", steps, text)

    def round_up(self, bound: Step) -> Step:
        """A bound on the objective, moved to the next value that a point can have."""
        return bound if self.unit is None else round_to_unit(bound, self.unit)

    def level(self, step: Step) -> Level:
        """The least cost that an absurdity or a bound on the objective allows."""
        return self.sign * step.rhs if step.terms is self.objective else inf


def common_unit(terms: Terms) -> mpq:
    """The largest number of which every coefficient is a whole multiple."""
    values = terms.values()
    return mpq(gcd(*[v.numerator for v in values]), lcm(*[v.denominator for v in values]))


def round_to_unit(step: Step, unit: mpq, sense: int | None = None) -> Step:
    """Tighten a constraint on a multiple of `unit`; `sense` picks an equation's side."""
    sense = step.sense if sense is None else sense
    side = rounded(step.rhs / unit, sense)
    if side * unit == step.rhs:
        return step
    if step.sense != sense:
        step = Step(step.terms, sense, step.rhs, "lin", [step], "1")
    if unit == ONE:
        return Step(step.terms, sense, side, "rnd", [step], "1")
    whole = {j: value / unit for j, value in step.terms.items()}
    scaled = Step(whole, sense, side, "rnd", [step], str(1 / unit))
    return Step(step.terms, sense, side * unit, "lin", [scaled], str(unit))
