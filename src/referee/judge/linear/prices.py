"""The rules for the printed duals of an LP: their signs, and the bound that they imply.

Duals are floating-point numbers, so this claim is judged within the tolerance, as `feasible` is.
It is no evidence for `optimal`, but a point that refutes `optimal` refutes any prices too.
"""

from collections.abc import Iterator
from enum import Enum, auto
from math import inf
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.allowances import Gap, objective_unit
from referee.linear.answer import Printed, Vector
from referee.linear.point import activity, objective_value
from referee.linear.problem import ONE, ZERO, Column, Problem, Row
from referee.linear.sums import reach
from referee.verdict import VERIFIED, Grounds, Reason

_LEAST_UNIT: Final = mpq(1, 100)
"""However small the costs are, solvers take a price of 1e-7 for zero."""


class Priced(NamedTuple):
    """A row with its price, or a column with its reduced cost. Below `noise`, that may be zero."""

    owner: Row | Column
    price: mpq
    noise: mpq
    value: Printed

    def limit(self, maximize: bool) -> mpq | None:
        """The one that a price of this sign holds the owner to."""
        return self.owner.lower if self.wants_lower(maximize) else self.owner.upper

    def wants_lower(self, maximize: bool) -> bool:
        return bool(self.price < 0 if maximize else self.price > 0)


class Finding(Enum):
    WRONG_SIGN = auto()
    WEAK_BOUND = auto()
    WRONG_REDUCED_COST = auto()
    BEATEN = auto()
    RIGHT = auto()


class Ruling(NamedTuple):
    """`causes` are the prices at fault, the worst first, or else those that were taken for zero."""

    finding: Finding
    maximize: bool
    value: mpq
    bound: mpq
    causes: list[Priced]
    printed: mpq = ZERO
    """The reduced cost that is wrong."""

    @property
    def grounds(self) -> Grounds:
        return VERIFIED if self.finding is Finding.RIGHT else Reason.WRONG_PRICES


def rule_on_prices(
    problem: Problem,
    point: Vector,
    duals: Vector,
    reduced_costs: Vector | None,
    tolerance: mpq,
    gap: Gap,
    is_beaten: bool,
) -> Ruling:
    """`is_beaten` says that a feasible point is better by more than the gap."""
    maximize, unit = problem.maximize, max(objective_unit(problem), _LEAST_UNIT)
    columns = _columns(problem, point, duals, tolerance, unit)
    wrong_signs = []
    neglected: list[tuple[mpq | float, Priced]] = []
    losses: list[tuple[mpq | float, Priced]] = []
    value = bound = objective_value(problem, point.values)
    for priced in (*_rows(problem, point, duals, tolerance * unit), *columns):
        if not priced.price:
            continue
        limit = priced.limit(maximize)
        if limit is None:
            if abs(priced.price) > priced.noise:
                wrong_signs.append(priced)
            neglected.append((inf, priced))
        elif shift := priced.price * (priced.value.value - limit):
            if abs(priced.price) <= priced.noise:
                neglected.append((abs(shift), priced))
                continue
            bound -= shift
            loss = (-shift if maximize else shift) - abs(priced.price) * priced.value.radius
            if loss > 0:
                losses.append((loss, priced))
    if wrong_signs:
        return Ruling(Finding.WRONG_SIGN, maximize, value, bound, wrong_signs)
    if sum(loss for loss, _ in losses) > gap.claimed(value):
        return Ruling(Finding.WEAK_BOUND, maximize, value, bound, _worst_first(losses))
    if reduced_costs is not None:
        for priced, printed, radius in zip(columns, *reduced_costs, strict=True):
            if abs(priced.price - printed) > priced.noise + radius:
                return Ruling(Finding.WRONG_REDUCED_COST, maximize, value, bound, [priced], printed)
    finding = Finding.BEATEN if is_beaten else Finding.RIGHT
    return Ruling(finding, maximize, value, bound, _worst_first(neglected))


def _worst_first(effects: list[tuple[mpq | float, Priced]]) -> list[Priced]:
    effects.sort(key=lambda effect: (effect[0], abs(effect[1].price)), reverse=True)
    return [priced for _, priced in effects]


def _rows(problem: Problem, point: Vector, duals: Vector, noise: mpq) -> Iterator[Priced]:
    for row, price in zip(problem.rows, duals.values, strict=True):
        if price:
            value, radius = activity(row, point.values), reach(row.terms, None, point)
            # A small price on a row of large coefficients is not noise.
            largest = max(map(abs, row.terms.values()), default=ONE)
            yield Priced(row, price, noise / max(ONE, largest), Printed(value, radius))


def _columns(
    problem: Problem, point: Vector, duals: Vector, tolerance: mpq, unit: mpq
) -> list[Priced]:
    reduced = [column.cost for column in problem.columns]
    scales = [max(unit, abs(cost)) for cost in reduced]
    radii = [ZERO] * len(reduced)
    for row, price, radius in zip(problem.rows, *duals, strict=True):
        if price or radius:
            for j, coefficient in row.terms.items():
                share = coefficient * price
                reduced[j] -= share
                scales[j] = max(scales[j], abs(share))
                radii[j] += abs(coefficient) * radius
    return [
        Priced(column, reduced[j], tolerance * scales[j] + radii[j], Printed(value, radius))
        for j, (column, value, radius) in enumerate(zip(problem.columns, *point, strict=True))
    ]
