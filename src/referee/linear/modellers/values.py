"""A solver's floats as exact numbers."""

from collections.abc import Iterable
from math import isfinite
from typing import Any, Final

from referee.linear.answer import Answer, Printed, Vector
from referee.linear.matrices import (
    number,
)
from referee.linear.numbers import magnitude, scaled
from referee.linear.problem import ZERO
from referee.verdict import UsageError

FLOAT_DIGITS: Final = 15


def printed(value: Any, digits: int = FLOAT_DIGITS) -> Printed:
    exact = number(value, "the solution")
    is_rounded = exact and isinstance(value, float)
    return Printed(exact, scaled(5, magnitude(exact) - digits) if is_rounded else ZERO)


def vector(values: Iterable[Any], count: int, digits: int = FLOAT_DIGITS) -> Vector:
    numbers = [printed(value, digits) for value in values]
    if len(numbers) != count:
        raise UsageError(f"the solution has {len(numbers)} values where the problem needs {count}")
    return Vector([each.value for each in numbers], [each.radius for each in numbers])


def with_gap(answer: Answer, gap: float | None, bound: float | None) -> Answer:
    if gap is None or bound is None or not (isfinite(gap) and isfinite(bound)):
        return answer
    return answer._replace(gap=printed(gap).value, bound=printed(bound))
