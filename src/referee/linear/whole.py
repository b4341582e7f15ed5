"""The plan that a printed point stands for, and the size of a row there."""

from collections.abc import Iterable
from typing import Final

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.linear.answer import Vector
from referee.linear.numbers import nearest_integer
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Sos
from referee.linear.sums import RowSums

_HALF: Final = mpq(1, 2)


def made_whole(problem: Problem, values: list[mpq], tolerance: mpq) -> list[mpq]:
    """Each value that the tolerance lets pass for an integer, a bound or a forced 0, as that.

    A large coefficient turns any of these small misses into a large one, so rows are judged here.
    """
    if not tolerance:
        return values
    columns = problem.columns
    whole = [_whole(columns[j], values[j], tolerance) for j in range(len(columns))]
    for sos in problem.sos:
        for j in strays(sos, whole):
            if abs(whole[j]) <= tolerance:
                whole[j] = ZERO
    return whole


def strays(sos: Sos, values: list[mpq]) -> list[int]:
    """The nonzero members outside the best choice of neighbours, the largest first."""
    members = sos.members()
    nonzero = [place for place, member in enumerate(members) if values[member]]
    order = sorted(nonzero, key=lambda place: -abs(values[members[place]]))
    kept: list[int] = []
    found = []
    for place in order:
        if all(abs(place - other) < sos.kind for other in kept):
            kept.append(place)
        else:
            found.append(members[place])
    return found


def _whole(column: Column, value: mpq, tolerance: mpq) -> mpq:
    if column.integer:
        nearest = nearest_integer(value)
        return nearest if abs(value - nearest) <= tolerance else value
    bound = missed(value, column.lower, column.upper)
    if bound is None:
        return value
    if column.semicontinuous and abs(value) <= tolerance:
        return ZERO
    return bound if _is_near(value, bound, tolerance) else value


def _is_near(value: mpq, bound: mpq, tolerance: mpq) -> bool:
    return bool(abs(value - bound) <= tolerance * max(ONE, abs(bound), abs(value)))


def missed(value: mpq, lower: mpq | None, upper: mpq | None) -> mpq | None:
    """The limit that `value` is beyond; of two crossed limits, the farther."""
    if lower is not None and value < lower:
        return upper if upper is not None and value - upper > lower - value else lower
    return upper if upper is not None and value > upper else None


def without_whole_radii(problem: Problem, point: Vector) -> Vector:
    """An integer column that is printed down to its units has no digits missing."""
    radii = [
        ZERO if column.integer and radius <= _HALF else radius
        for column, radius in zip(problem.columns, point.radii, strict=True)
    ]
    return Vector(point.values, radii)


def pinned(
    problem: Problem, whole: list[mpq], tolerance: mpq, deadline: Deadline
) -> dict[int, mpq]:
    """The continuous columns that stand at a limit which the integers alone set, and that limit.

    With `z + y = 1` or `u = 1000000 y`, such a column can carry the big M of `y` into other rows.
    """
    known = {j: whole[j] for j, column in enumerate(problem.columns) if column.integer}
    rows = [row for row in problem.rows if row.indicator is None and not row.products]
    rows_of: dict[int, list[int]] = {}
    unknowns, ready = [], []
    for i, row in enumerate(rows):
        deadline.check()
        free = [j for j, value in row.terms.items() if value and j not in known]
        for j in free:
            rows_of.setdefault(j, []).append(i)
        unknowns.append(len(free))
        if len(free) == 1 < len(row.terms):
            ready.append(i)
    pins: dict[int, mpq] = {}
    while ready:
        deadline.check()
        row = rows[ready.pop()]
        for j in [j for j, value in row.terms.items() if value and j not in known]:
            rest = sum((value * known[k] for k, value in row.terms.items() if k in known), ZERO)
            total, sides = rest + row.terms[j] * whole[j], (row.lower, row.upper)
            limit = total if total in sides else missed(total, row.lower, row.upper)
            if limit is not None and _is_near(whole[j], (limit - rest) / row.terms[j], tolerance):
                known[j] = pins[j] = (limit - rest) / row.terms[j]
                for i in rows_of[j]:
                    unknowns[i] -= 1
                    if unknowns[i] == 1:
                        ready.append(i)
    return pins


def constant_part(problem: Problem, values: list[mpq]) -> list[mpq]:
    """The values that carry no rounding error: of integer and fixed columns, and of switches.

    A column that stands at its upper bound of 1 is often a binary that was not declared one.
    """
    return [
        value if column.integer or _is_switch(column, value) else ZERO
        for column, value in zip(problem.columns, values, strict=True)
    ]


def _is_switch(column: Column, value: mpq) -> bool:
    # Comparing a fraction with None is ten times as slow as with a number.
    if column.upper is None or value != column.upper:
        return False
    return bool(value == ONE or (column.lower is not None and value == column.lower))


class Sizes:
    """The size of each row at a point: what a tolerance or a widening is relative to.

    Terms that carry no rounding error move to the limit first, so a big M earns nothing.
    """

    def __init__(
        self,
        problem: Problem,
        values: list[mpq],
        deadline: Deadline = NEVER,
        pins: Iterable[int] = (),
    ) -> None:
        constants = constant_part(problem, values)
        for j in pins:
            constants[j] = values[j]
        self.sums = RowSums(values, deadline)
        self._constant = RowSums(constants, deadline)

    def of(self, row: Row, least: mpq = ONE) -> mpq:
        value, positive = self.sums.of(row)
        moved, moved_positive = self._constant.of(row)
        limit = row.upper if row.lower is None else row.lower
        if row.upper is not None and limit is not None and 2 * value > limit + row.upper:
            limit = row.upper
        left = ZERO if limit is None else abs(limit - moved)
        return max(least, left, positive - moved_positive)
