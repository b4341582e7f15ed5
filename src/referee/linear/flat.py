"""The rows, bounds and linear costs of a problem in tuples: compact, and safe to hand out."""

from typing import NamedTuple

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ZERO, Problem


class Flat(NamedTuple):
    """Minimise `costs`. A row with one term has become a bound, as some modellers write them so.

    Row i has the entries from `starts[i]` up to `starts[i + 1]`, and is the problem's `rows[i]`.
    """

    costs: tuple[mpq, ...]
    lower: tuple[mpq | None, ...]
    upper: tuple[mpq | None, ...]
    rows: tuple[int, ...]
    row_lower: tuple[mpq | None, ...]
    row_upper: tuple[mpq | None, ...]
    starts: tuple[int, ...]
    columns: tuple[int, ...]
    values: tuple[mpq, ...]


def flatten(problem: Problem, deadline: Deadline) -> Flat:
    """Of a problem without extensions. Integrality is left out."""
    lower = [column.lower for column in problem.columns]
    upper = [column.upper for column in problem.columns]
    rows: list[int] = []
    starts = [0]
    columns: list[int] = []
    values: list[mpq] = []
    for i, row in enumerate(problem.rows):
        if i % 1024 == 0:
            deadline.check()
        terms = row.terms
        if len(terms) != 1 or not all(terms.values()):
            rows.append(i)
            columns += terms
            values += terms.values()
            starts.append(len(columns))
            continue
        ((j, value),) = terms.items()
        low, high = (row.lower, row.upper) if value > ZERO else (row.upper, row.lower)
        if low is not None:
            low, old = low if value == 1 else low / value, lower[j]
            lower[j] = low if old is None or low > old else old
        if high is not None:
            high, old = high if value == 1 else high / value, upper[j]
            upper[j] = high if old is None or high < old else old
    return Flat(
        tuple([-column.cost if problem.maximize else column.cost for column in problem.columns]),
        tuple(lower),
        tuple(upper),
        tuple(rows),
        tuple([problem.rows[i].lower for i in rows]),
        tuple([problem.rows[i].upper for i in rows]),
        tuple(starts),
        tuple(columns),
        tuple(values),
    )
