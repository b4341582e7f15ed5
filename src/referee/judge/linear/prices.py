"""The rules for the printed duals of an LP: their signs, and the bound that they imply.

Duals are floating-point numbers, so this claim is judged within the tolerance, as `feasible` is.
It is no evidence for `optimal`, but a point that refutes `optimal` refutes any prices too.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain
from math import inf
from operator import itemgetter
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.allowances import Gap, objective_unit
from referee.linear.answer import Printed, Vector
from referee.linear.point import activity, objective_value
from referee.linear.problem import ONE, ZERO, Column, Problem, Row
from referee.linear.sums import reach
from referee.verdict import VERIFIED, Grounds, Reason

_KEPT: Final = 20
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
    total: int
    """How many there are. `causes` may hold only the first."""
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
    misprinted: list[tuple[Priced, mpq]] = []
    columns = _columns(problem, point, duals, tolerance, unit)
    if reduced_costs is not None:
        columns = _compared(columns, reduced_costs, misprinted)
    wrong_signs = []
    neglected, losses, lost = _Effects(), _Effects(), ZERO
    value = bound = objective_value(problem, point.values)
    for priced in chain(_rows(problem, point, duals, tolerance * unit), columns):
        if not priced.price:
            continue
        limit = priced.limit(maximize)
        if limit is None:
            if abs(priced.price) > priced.noise:
                wrong_signs.append(priced)
            neglected.add(inf, priced)
        elif shift := priced.price * (priced.value.value - limit):
            if abs(priced.price) <= priced.noise:
                neglected.add(abs(shift), priced)
                continue
            bound -= shift
            loss = (-shift if maximize else shift) - abs(priced.price) * priced.value.radius
            if loss > 0:
                lost += loss
                losses.add(loss, priced)
    if wrong_signs:
        return Ruling(Finding.WRONG_SIGN, maximize, value, bound, wrong_signs, len(wrong_signs))
    if lost > gap.claimed(value):
        return Ruling(Finding.WEAK_BOUND, maximize, value, bound, losses.worst(), losses.count)
    if misprinted:
        priced, printed = misprinted[0]
        return Ruling(Finding.WRONG_REDUCED_COST, maximize, value, bound, [priced], 1, printed)
    finding = Finding.BEATEN if is_beaten else Finding.RIGHT
    return Ruling(finding, maximize, value, bound, neglected.worst(), neglected.count)


class _Effects:
    """Counts prices with their effects, and keeps the worst: a large LP has a million."""

    def __init__(self) -> None:
        self.count = 0
        self._kept: list[tuple[mpq | float, mpq, Priced]] = []

    def add(self, effect: mpq | float, priced: Priced) -> None:
        self.count += 1
        self._kept.append((effect, abs(priced.price), priced))
        if len(self._kept) > 50 * _KEPT:
            self.worst()

    def worst(self) -> list[Priced]:
        self._kept.sort(key=itemgetter(0, 1), reverse=True)
        del self._kept[_KEPT:]
        return [priced for _, _, priced in self._kept]


def _compared(
    columns: Iterator[Priced], printed: Vector, misprinted: list[tuple[Priced, mpq]]
) -> Iterator[Priced]:
    """Passes the columns on, and notes the first whose printed reduced cost is wrong."""
    for priced, value, radius in zip(columns, *printed, strict=True):
        if not misprinted and abs(priced.price - value) > priced.noise + radius:
            misprinted.append((priced, value))
        yield priced


def _rows(problem: Problem, point: Vector, duals: Vector, noise: mpq) -> Iterator[Priced]:
    """Not those that stand at the limit which their price holds them to: they change nothing."""
    for row, price in zip(problem.rows, duals.values, strict=True):
        if price:
            value = activity(row, point.values)
            limit = row.lower if (price > ZERO) != problem.maximize else row.upper
            if limit is None or value != limit:
                # A small price on a row of large coefficients is not noise.
                largest = max(map(abs, row.terms.values()), default=ONE)
                printed = Printed(value, reach(row.terms, None, point))
                yield Priced(row, price, noise / max(ONE, largest), printed)


def _columns(
    problem: Problem, point: Vector, duals: Vector, tolerance: mpq, unit: mpq
) -> Iterator[Priced]:
    reduced = [column.cost for column in problem.columns]
    scales = [max(unit, abs(cost)) if cost else unit for cost in reduced]
    radii = [ZERO] * len(reduced)
    for row, price, radius in zip(problem.rows, *duals, strict=True):
        if price or radius:
            size = abs(price)
            for j, coefficient in row.terms.items():
                is_one = coefficient is ONE
                share = price if is_one else coefficient * price
                reduced[j] -= share
                if (magnitude := size if is_one else abs(share)) > scales[j]:
                    scales[j] = magnitude
                radii[j] += radius if is_one else abs(coefficient) * radius
    for j, (column, value, radius) in enumerate(zip(problem.columns, *point, strict=True)):
        yield Priced(column, reduced[j], tolerance * scales[j] + radii[j], Printed(value, radius))
