"""Confirms that a stated problem differs from the given one only by the rounding of its data."""

from typing import Final

from gmpy2 import mpq

from referee.linear.problem import ZERO, Problem, Terms
from referee.linear.vipr.rules import EQUAL
from referee.linear.vipr.statement import Statement
from referee.linear.widening import Widening, confirmed

LARGEST_RAISE: Final = mpq(1, 10**9)
"""Of the coefficient of a column's square, as a share of that coefficient."""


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


def stated_raises(stated: Statement, own: Statement) -> Terms:
    """By column, the permitted amounts by which its square was moved towards convexity."""
    raises = {}
    for (i, j), value in own.products.items():
        amount = (stated.products.get((i, j), ZERO) - value) * (-1 if own.maximize else 1)
        if i == j and ZERO < amount <= LARGEST_RAISE * abs(value):
            raises[j] = amount
    return raises
