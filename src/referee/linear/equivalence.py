"""CPLEX's equivalence: an indicator row that must also fail while its switch is off."""

from typing import NamedTuple

from gmpy2 import mpq

from referee.linear.answer import Printed, Vector
from referee.linear.problem import ONE, ZERO, Column, Problem, Row


class _Side(NamedTuple):
    """Two binary columns, which say that a row is missed from below, or from above."""

    first: int
    row: Row

    def values(self, point: Vector) -> list[Printed]:
        value = sum((a * point.values[j] for j, a in self.row.terms.items()), ZERO)
        whole = round(value)
        return [
            Printed(mpq(int(miss))) for miss in (whole < self.row.lower, whole > self.row.upper)
        ]


def add_converse(problem: Problem, row: Row) -> None:
    """In whole numbers, a row fails by at least 1. Any other raises `ValueError`.

    Call it once the problem has all of its own rows and columns.
    """
    sides = [side for side in (row.lower, row.upper) if side is not None]
    is_whole = all(problem.columns[j].integer for j in row.terms) and all(
        value.denominator == 1 for value in (*row.terms.values(), *sides)
    )
    if row.indicator is None or row.products or not sides or not is_whole:
        raise ValueError("it is not in whole numbers")
    problem.first_added_row = problem.own_rows()
    switch, on = row.indicator
    below = above = (switch, 1 - on)
    added = []
    if len(sides) == 2:
        first = len(problem.columns)
        problem.additions.append(_Side(first, row))
        problem.columns += [
            Column(f"{row.name}.{side}", ZERO, ONE, integer=True) for side in ("below", "above")
        ]
        below, above = (first, 1), (first + 1, 1)
        choice = {first: ONE, first + 1: ONE, switch: ONE if on else -ONE}
        added.append(Row(f"{row.name}.converse", choice, mpq(on), mpq(on)))
    if row.lower is not None:
        added.append(Row(f"{row.name}.less", dict(row.terms), upper=row.lower - 1, indicator=below))
    if row.upper is not None:
        added.append(Row(f"{row.name}.more", dict(row.terms), lower=row.upper + 1, indicator=above))
    for each in added:
        each.line = row.line
    problem.rows += added
