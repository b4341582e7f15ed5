"""Judges the printed duals of an LP: their signs, and the bound that they imply.

Duals are floating-point numbers, so this claim is judged within the tolerance, as `feasible` is.
It is no evidence for `optimal`, but a point that refutes `optimal` refutes any prices too.
"""

from collections.abc import Iterator
from heapq import nlargest
from math import inf
from operator import itemgetter
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.evidence import percent, relative
from referee.judge.linear.findings import numbers
from referee.linear.answer import Printed, Vector
from referee.linear.numbers import short_text
from referee.linear.point import objective_value
from referee.linear.problem import ONE, ZERO, Column, Problem, Row
from referee.verdict import VERIFIED, Claim, Reason

_NAME: Final = "prices"
_SHOWN: Final = 3


class _Priced(NamedTuple):
    """A row with its price, or a column with its reduced cost. Below `noise`, that may be zero."""

    owner: Row | Column
    price: mpq
    noise: mpq
    value: Printed

    def describe(self) -> str:
        if isinstance(self.owner, Row):
            return f"row {self.owner.name} has the price {short_text(self.price)}"
        return f"the prices give {self.owner.name} the reduced cost {short_text(self.price)}"


def judge_prices(
    problem: Problem,
    point: Vector,
    duals: Vector,
    reduced_costs: Vector | None,
    tolerance: mpq,
    gap: mpq,
    is_beaten: bool,
) -> Claim:
    """`is_beaten` says that an exactly feasible point is better by more than the gap."""
    sign = -1 if problem.maximize else 1
    columns = _columns(problem, point, duals, tolerance)
    wrong_signs = []
    neglected = []
    losses: list[tuple[mpq, str]] = []
    value = bound = objective_value(problem, point.values)
    for priced in (*_rows(problem, point, duals, tolerance), *columns):
        side = "lower" if sign * priced.price > 0 else "upper"
        limit = priced.owner.lower if side == "lower" else priced.owner.upper
        if abs(priced.price) <= priced.noise:
            if priced.price and limit != priced.value.value:
                reach = inf if limit is None else abs(priced.price * (priced.value.value - limit))
                neglected.append((reach, abs(priced.price), priced.describe))
            continue
        if limit is None:
            wrong_signs.append(f"{priced.describe()}, a sign that needs a finite {side} limit")
            continue
        distance = priced.value.value - limit
        bound -= priced.price * distance
        loss = sign * priced.price * distance - abs(priced.price) * priced.value.radius
        if loss > 0:
            away = f"is {short_text(abs(distance))} from its {side} limit"
            losses.append((loss, f"{priced.describe()}, but it {away}"))
    if wrong_signs:
        return Claim(_NAME, Reason.WRONG_PRICES, wrong_signs[0], details=wrong_signs[1:_SHOWN])
    facts = numbers(bound=bound)
    if relative(sum((loss for loss, _ in losses), ZERO), value) > gap:
        summary = (
            f"they imply only the bound {short_text(bound)},"
            f" {percent(relative(value - bound, value))} from the point's value"
        )
        causes = [cause for _, cause in sorted(losses, reverse=True)[:_SHOWN]]
        return Claim(_NAME, Reason.WRONG_PRICES, summary, details=causes, facts=facts)
    if reduced_costs is not None:
        for priced, printed, radius in zip(columns, *reduced_costs, strict=True):
            if abs(priced.price - printed) > priced.noise + radius:
                summary = f"{priced.describe()}, not {short_text(printed)}"
                return Claim(_NAME, Reason.WRONG_PRICES, summary, facts=facts)
    if is_beaten:
        summary = "no prices can prove the point optimal, since a feasible point is better"
        worst = nlargest(_SHOWN, neglected, key=itemgetter(0, 1))
        causes = [f"below the tolerance, {describe()}" for _, _, describe in worst]
        return Claim(_NAME, Reason.WRONG_PRICES, summary, details=causes)
    summary = f"their signs are right, and they imply the bound {short_text(bound)}"
    if neglected:
        summary = f"within the tolerance, {summary}"
    return Claim(_NAME, VERIFIED, summary, facts=facts)


def _rows(problem: Problem, point: Vector, duals: Vector, tolerance: mpq) -> Iterator[_Priced]:
    for row, price in zip(problem.rows, duals.values, strict=True):
        if price:
            value = sum((a * point.values[j] for j, a in row.terms.items()), ZERO)
            radius = sum((abs(a) * point.radii[j] for j, a in row.terms.items()), ZERO)
            # A small price on a row of large coefficients is not noise.
            largest = max((abs(a) for a in row.terms.values()), default=ONE)
            yield _Priced(row, price, tolerance / max(ONE, largest), Printed(value, radius))


def _columns(problem: Problem, point: Vector, duals: Vector, tolerance: mpq) -> list[_Priced]:
    reduced = [column.cost for column in problem.columns]
    scales = [max(ONE, abs(cost)) for cost in reduced]
    radii = [ZERO] * len(reduced)
    for row, price, radius in zip(problem.rows, *duals, strict=True):
        if price or radius:
            for j, coefficient in row.terms.items():
                share = coefficient * price
                reduced[j] -= share
                scales[j] = max(scales[j], abs(share))
                radii[j] += abs(coefficient) * radius
    return [
        _Priced(column, reduced[j], tolerance * scales[j] + radii[j], Printed(value, radius))
        for j, (column, value, radius) in enumerate(zip(problem.columns, *point, strict=True))
    ]
