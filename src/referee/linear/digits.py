"""What the digits of a problem's own numbers say about how they were rounded."""

from typing import Final

from gmpy2 import mpq, mpz, remove

from referee.linear.numbers import scaled
from referee.linear.problem import ZERO, Problem, Row

LONG: Final = 10
"""A fraction with this many significant digits came from floating-point arithmetic."""
MEDIUM: Final = 6
"""One with this many may have been cut short by whoever wrote the file."""


def last_digit(value: mpq | None, digits: int) -> mpq:
    """Half a unit in the last place of a decimal fraction with that many digits or more; else 0."""
    if value is None or value.denominator == 1:
        return ZERO
    odd, twos = remove(value.denominator, mpz(2))
    rest, fives = remove(odd, mpz(5))
    places = int(max(twos, fives))
    if rest != 1 or abs(value) < scaled(1, digits - 1 - places):
        return ZERO
    return scaled(5, -places - 1)


def data_reach(row: Row, point: list[mpq], digits: int) -> mpq:
    """How far the last digits of the row's numbers can move it against its limits."""
    total = max(last_digit(row.lower, digits), last_digit(row.upper, digits))
    for j, value in row.terms.items():
        if point[j]:
            total += last_digit(value, digits) * abs(point[j])
    for (i, j), value in (row.products or {}).items():
        total += last_digit(value, digits) * abs(point[i] * point[j])
    return total


def is_long(row: Row) -> bool:
    """Whether the row holds a number from floating-point arithmetic."""
    numbers = (row.lower, row.upper, *row.terms.values(), *(row.products or {}).values())
    return any(last_digit(number, LONG) for number in numbers)


def is_rounded(problem: Problem) -> bool:
    """Whether any of the problem's numbers came from floating-point arithmetic."""
    for column in problem.columns:
        if any(last_digit(number, LONG) for number in (column.cost, column.lower, column.upper)):
            return True
    others = (problem.constant, *problem.products.values())
    return any(last_digit(number, LONG) for number in others) or any(map(is_long, problem.rows))
