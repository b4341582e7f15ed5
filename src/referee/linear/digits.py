"""What the digits of a problem's own numbers say about how they were rounded."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from gmpy2 import mpq, mpz, remove

from referee.limits import NEVER
from referee.linear.numbers import scaled
from referee.linear.packed import PackedMatrix
from referee.linear.problem import ZERO, Problem, Row

FULL: Final = 15
"""A fraction with this many significant digits has all that a float holds."""
LONG: Final = 10
"""A fraction with this many significant digits came from floating-point arithmetic."""
MEDIUM: Final = 6
"""One with this many may have been cut short by whoever wrote the file."""
_FLOAT_STEPS: Final = 2**53


def last_digit(value: mpq | None, digits: int) -> mpq:
    """Half a unit in the last place of a decimal fraction with that many digits or more; else 0."""
    if value is None or value.denominator == 1:
        return ZERO
    half, least = _last_place(value.denominator, digits)
    return half if abs(value) >= least else ZERO


@lru_cache(maxsize=4096)
def _last_place(denominator: mpz, digits: int) -> tuple[mpq, mpq]:
    """Half a unit in the last place, and the least value that has that many digits down to it."""
    odd, twos = remove(denominator, 2)
    rest, fives = remove(odd, 5)
    places = int(max(twos, fives))
    if rest != 1:
        return ZERO, ZERO
    return scaled(5, -places - 1), scaled(1, digits - 1 - places)


def data_reach(row: Row, point: list[mpq], digits: int) -> mpq:
    """How far the last digits of the row's numbers can move it against its limits."""
    total = max(_error(row.lower, digits), _error(row.upper, digits))
    for j, value in row.terms.items():
        if point[j]:
            total += _error(value, digits) * abs(point[j])
    for (i, j), value in (row.products or {}).items():
        total += _error(value, digits) * abs(point[i] * point[j])
    return total


def _error(value: mpq | None, digits: int) -> mpq:
    """A float that is written in full was rounded twice: once in binary, and once in decimal."""
    half = last_digit(value, digits)
    return half + abs(value) / _FLOAT_STEPS if value is not None and half else ZERO


def long_rows(problem: Problem) -> Iterator[int]:
    """The rows that hold a number from floating-point arithmetic. Packed ones stay packed."""
    places: dict[PackedMatrix, set[int]] = {}
    for i, row in enumerate(problem.rows):
        numbers = [row.lower, row.upper, *(row.products or {}).values()]
        if row.packed is None:
            numbers += row.terms.values()
        elif row.packed not in places:
            places[row.packed] = row.packed.long_rows(NEVER)
        if (row.packed is not None and row.place in places[row.packed]) or _any_long(numbers):
            yield i


def is_rounded(problem: Problem) -> bool:
    """Whether any of the problem's numbers came from floating-point arithmetic."""
    numbers: list[mpq | None] = [problem.constant, *problem.products.values()]
    for column in problem.columns:
        numbers += (column.cost, column.lower, column.upper)
    return _any_long(numbers) or next(long_rows(problem), None) is not None


def _any_long(numbers: list[mpq | None]) -> bool:
    return any(last_digit(number, LONG) for number in numbers if number)
