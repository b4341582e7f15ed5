"""Rows of a rounded model, widened so that a point fits them exactly.

Numbers from floating-point arithmetic may conflict in their last digit, which leaves a sound model
with no exact point, or none near its optimum.
"""

from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.linear.digits import FULL, data_reach, is_rounded
from referee.linear.point import exact_misses
from referee.linear.problem import ZERO, Problem, Row
from referee.linear.violation import Kind
from referee.linear.whole import Sizes

MOST_WIDENING: Final = mpq(1, 10**9)
"""As a share of the row's size."""
_SUMMING: Final = 4

Amounts = dict[int, mpq]
"""How far both limits of each row are moved out, by the row's index."""


class Widening(NamedTuple):
    """What `point` needs: nothing if it is exactly feasible, and the widening is then false.

    `share` is the largest amount relative to its row's size, and `worst` is that row.
    """

    point: list[mpq]
    amounts: Amounts
    share: mpq = ZERO
    worst: int = 0

    def __bool__(self) -> bool:
        return bool(self.amounts)


def needed(problem: Problem, point: list[mpq], deadline: Deadline = NEVER) -> Widening | None:
    """None if no permitted widening makes the point feasible."""
    amounts: Amounts = {}
    share, worst = ZERO, 0
    for miss in exact_misses(problem, point, deadline):
        if miss.kind is not Kind.ROW or _is_too_much(
            miss.absolute, miss.scaled, problem.rows[miss.index], point
        ):
            return None
        amounts[miss.index] = miss.absolute
        if miss.scaled > share:
            share, worst = miss.scaled, miss.index
    if amounts and not is_rounded(problem):
        return None
    return Widening(point, amounts, share, worst)


def confirmed(problem: Problem, amounts: Amounts, point: list[mpq]) -> Widening | None:
    """What the point needs, if `amounts` is at least twice that and at most twice the limit."""
    widening = needed(problem, point)
    if widening is None or not is_rounded(problem):
        return None
    if any(amounts.get(i, ZERO) < 2 * amount for i, amount in widening.amounts.items()):
        return None
    sizes = Sizes(problem, point)
    for i, amount in amounts.items():
        row = problem.rows[i]
        if amount < 0 or _is_too_much(amount / 2, amount / 2 / sizes.of(row), row, point):
            return None
    return widening


def _is_too_much(amount: mpq, share: mpq, row: Row, point: list[mpq]) -> bool:
    """Whole terms add nothing to a row's size, but a sum of them loses a few last digits too."""
    return bool(share > MOST_WIDENING and amount > _SUMMING * data_reach(row, point, FULL))


def widened(problem: Problem, amounts: Amounts) -> Problem:
    """It shares its columns and its terms with `problem`."""
    rows = list(problem.rows)
    for i, amount in amounts.items():
        row = rows[i]
        lower = None if row.lower is None else row.lower - amount
        upper = None if row.upper is None else row.upper + amount
        terms = row.terms if row.packed is None else {}
        rows[i] = Row(row.name, terms, lower, upper, row.products, row.indicator, row.line)
        rows[i].packed, rows[i].place = row.packed, row.place
    twin = Problem(problem.columns, rows, problem.maximize, problem.constant, problem.name)
    twin.objective_name = problem.objective_name
    twin.products, twin.sos = problem.products, problem.sos
    return twin
