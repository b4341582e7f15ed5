"""What a tool holds after a solve, as an answer in exact numbers."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import ceil, floor, isfinite
from typing import Any, Final

from gmpy2 import mpq

from referee.linear.answer import WITH_POINT, Answer, Printed, Status, Vector
from referee.linear.general import completed
from referee.linear.matrices import number
from referee.linear.numbers import magnitude, scaled
from referee.linear.problem import ONE, ZERO, Column, Problem
from referee.verdict import UsageError
from referee.verdict.words import plural

FLOAT_DIGITS: Final = 15
_CBC_DIGITS: Final = 8


def printed(value: Any, digits: int = FLOAT_DIGITS, what: str = "the solution") -> Printed:
    exact = number(value, what)
    is_rounded = exact and isinstance(value, float)
    return Printed(exact, scaled(5, magnitude(exact) - digits) if is_rounded else ZERO)


def vector(values: Iterable[Any], count: int, digits: int = FLOAT_DIGITS) -> Vector:
    numbers = [printed(value, digits) for value in values]
    if len(numbers) != count:
        given = plural(len(numbers), "value")
        raise UsageError(f"the solution has {given} where the problem needs {count}")
    return Vector([each.value for each in numbers], [each.radius for each in numbers])


def digits_of(values: Iterable[Any]) -> int:
    """For tools that may have read their values back from CBC's file, which has eight digits."""
    floats = (float(value) for value in values if _is_number(value))
    lengths = (len(Decimal(repr(value)).normalize().as_tuple().digits) for value in floats)
    return _CBC_DIGITS if max(lengths, default=0) in (7, 8) else FLOAT_DIGITS


def held_answer(
    problem: Problem,
    status: Status | None,
    text: str,
    values: Sequence[Any] | None,
    *,
    objective: Any = None,
    gap: Any = None,
    bound: Any = None,
    duals: Sequence[Any] | None = None,
    digits: int = FLOAT_DIGITS,
) -> Answer:
    """Whatever is None or not finite was not stated. Without `gap`, `bound` gives one."""
    answer = Answer(status, status_text=text)
    if values is None or status not in WITH_POINT:
        return answer
    free = (v for v, c in zip(values, problem.columns, strict=False) if not is_fixed(c))
    if status is Status.STOPPED and not any(map(_is_number, free)):
        return answer
    point = vector(_filled(problem, values), problem.own_columns(), digits)
    answer = answer._replace(point=completed(problem, point), digits=digits)
    if _is_number(objective):
        answer = answer._replace(objective=printed(objective, digits))
    if not problem.is_plain_lp():
        if _is_number(bound):
            answer = answer._replace(bound=printed(bound))
        if not _is_number(gap):
            gap = gap_between(objective, bound, problem.maximize)
        return answer if gap is None else answer._replace(gap=number(gap, "the gap"))
    if status is Status.OPTIMAL and duals and all(map(_is_number, duals)):
        prices = vector(duals, len(problem.rows), digits_of(duals))
        return answer._replace(duals=prices)
    return answer


def gap_between(value: Any, bound: Any, maximize: bool) -> mpq | None:
    """None unless both are known, and the bound is on the side where a bound can be."""
    if not (_is_number(value) and _is_number(bound) and value):
        return None
    reached, limit = number(value, "the objective"), number(bound, "the bound")
    distance = limit - reached if maximize else reached - limit
    return distance / abs(reached) if distance >= 0 else None


def gap_with_constant(gap: Any, value: Any, problem: Problem) -> Any:
    """A tool may keep the objective's constant from the solver, whose gap is then of the rest."""
    if not (_is_number(gap) and _is_number(value) and value):
        return gap
    whole = number(value, "the objective")
    return number(gap, "the gap") * max(ONE, abs((whole - problem.constant) / whole))


def _is_number(value: Any) -> bool:
    return value is not None and isfinite(value)


def is_fixed(column: Column) -> bool:
    return column.lower is not None and column.lower == column.upper


def _filled(problem: Problem, values: Sequence[Any]) -> Sequence[Any]:
    """Tools don't send a column that nothing uses to the solver, so it gets no value."""
    missing = {j for j, value in enumerate(values) if not _is_number(value)}
    if not missing:
        return values
    used = {j for j, column in enumerate(problem.columns) if column.cost}
    used.update(*problem.products, *(sos.weights for sos in problem.sos))
    for row in problem.rows:
        used.update(row.terms, *(row.products or ()), (row.indicator or ())[:1])
    if needed := missing & used:
        name = problem.columns[min(needed)].name
        raise UsageError(f"{name} has no value: solve the model as it now stands")
    return [_nearest_zero(problem.columns[j]) if j in missing else v for j, v in enumerate(values)]


def _nearest_zero(column: Column) -> mpq:
    if column.lower is not None and column.lower > 0:
        return mpq(ceil(column.lower)) if column.integer else column.lower
    if column.upper is not None and column.upper < 0:
        return mpq(floor(column.upper)) if column.integer else column.upper
    return ZERO
