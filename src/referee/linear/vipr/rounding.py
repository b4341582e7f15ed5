"""Confirms that a stated problem differs from the given one only by the rounding of its data."""

from typing import Final

from gmpy2 import mpq

from referee.linear.digits import LONG, last_digit
from referee.linear.problem import ZERO, Problem, Products, Terms
from referee.linear.vipr.rules import EQUAL
from referee.linear.vipr.statement import Statement
from referee.linear.vipr.sums import form_at
from referee.linear.widening import Widening, confirmed

LARGEST_RAISE: Final = mpq(1, 10**9)
"""Of the coefficient of a column's square, as a share of that coefficient."""
_NEGLIGIBLE: Final = mpq(1, 10**6)


def stated_widening(
    stated: Statement, own: Statement, problem: Problem, point: list[mpq]
) -> tuple[Terms, Widening | None]:
    """How far each row's stated sides lie out, and the widening if `point` justifies that.

    This takes the rows to come in the problem's order. It is only a reading: the statement must
    still match the problem that is widened by these amounts.
    """
    amounts: Terms = {}
    size = len(own.names)
    theirs = iter(stated.constraints)
    for owner, ours in zip(own.owners, own.constraints, strict=True):
        side = next(theirs, ours).rhs
        if side != ours.rhs and owner >= size:
            amounts[owner - size] = abs(side - ours.rhs)
            if ours.sense == EQUAL:
                next(theirs, None)
    for condition, other in zip(own.conditions, stated.conditions, strict=False):
        for ours, their in zip(condition.second[1:2], other.second[1:2], strict=False):
            if their.rhs != ours.rhs and condition.owner >= size:
                amounts[condition.owner - size] = abs(their.rhs - ours.rhs)
    return amounts, confirmed(problem, amounts, point) if amounts else None


def can_be_raised(products: Products) -> bool:
    """Short products are exact, whatever the rest of the problem holds."""
    return any(last_digit(value, LONG) for value in products.values())


def stated_raises(stated: Statement, own: Statement) -> Terms:
    """By column, the permitted amounts by which its square was moved towards convexity."""
    raises = {}
    for (i, j), value in own.products.items():
        amount = (stated.products.get((i, j), ZERO) - value) * (-1 if own.maximize else 1)
        if i == j and ZERO < amount <= LARGEST_RAISE * abs(value):
            raises[j] = amount
    return raises if can_be_raised(own.products) else {}


def holds_back(raised: Terms, stated: Statement, point: list[mpq]) -> bool:
    """Whether the raises may be all that keeps the point from going further.

    Linear costs can pull it along a flat direction until the raises cost as much as it gains.
    """
    pull = sum((abs(cost * point[j]) for j, cost in stated.objective.items()), ZERO)
    price = sum((amount * point[j] ** 2 for j, amount in raised.items()), ZERO)
    return bool(pull and price > _NEGLIGIBLE * (pull + abs(form_at(stated.products, point))))
