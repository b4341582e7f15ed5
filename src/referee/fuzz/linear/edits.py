"""The edits that make a linear problem simpler. Each returns, or works on, a copy."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from math import gcd
from typing import Final

from gmpy2 import mpq

from referee.linear.numbers import decimal_text, magnitude, nearest_integer, scaled
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Terms

Edit = Callable[[Problem], object]
"""Changes a problem in place, and moves no row and no column."""
Finder = Callable[[Problem], Iterator[Edit]]

_PLACES_KEPT: Final = 9
_MOST_COLUMNS_TO_PAIR: Final = 12


def edited(problem: Problem, changes: Iterable[Edit]) -> Problem:
    twin = problem.copy()
    for change in changes:
        change(twin)
    return twin


def without_rows(problem: Problem, names: Collection[str]) -> Problem:
    twin = problem.copy()
    twin.rows = [row for row in twin.rows if row.name not in names]
    twin.sos = [sos for sos in twin.sos if sos.name not in names]
    return twin


def fixed(problem: Problem, names: Collection[str], point: Mapping[str, mpq]) -> Problem:
    """Without these columns, as if they stood at `point`. The objective loses their constant."""
    twin = problem.copy()
    values = {
        j: _writable(point.get(column.name, ZERO))
        for j, column in enumerate(twin.columns)
        if column.name in names
    }
    for row in twin.rows:
        _move_sides(row, -sum((a * values[j] for j, a in row.terms.items() if j in values), ZERO))
    return _without_columns(twin, values)


def eliminations(problem: Problem) -> Iterator[Problem]:
    """With one column less: it is solved for in a row, fixed at a bound, or tied to another."""
    columns = problem.columns
    for row in problem.rows:
        for side in dict.fromkeys(side for side in (row.lower, row.upper) if side is not None):
            for j, pivot in row.terms.items():
                if pivot:
                    others = {k: -a / pivot for k, a in row.terms.items() if k != j}
                    yield _substituted(problem, j, others, side / pivot)
    for j, column in enumerate(columns):
        for value in (column.lower, column.upper, ONE, -ONE):
            if value is not None:
                yield _substituted(problem, j, {}, value)
    if len(columns) <= _MOST_COLUMNS_TO_PAIR:
        for j, k in permutations(range(len(columns)), 2):
            yield _substituted(problem, j, {k: ONE}, ZERO)


def shifts(problem: Problem, points: Sequence[Mapping[str, mpq]]) -> Iterator[Problem]:
    """The same problem with a column counted from a bound, or from its value in a point."""
    for j, column in enumerate(problem.columns):
        origins = [column.lower, column.upper, *(point.get(column.name) for point in points)]
        for origin in dict.fromkeys(nearest_integer(value) for value in origins if value):
            twin = problem.copy()
            _move_sides(twin.columns[j], -origin)
            for row in twin.rows:
                _move_sides(row, -origin * row.terms.get(j, ZERO))
            yield twin


def _substituted(problem: Problem, j: int, terms: Terms, constant: mpq) -> Problem:
    """With `terms + constant` in the place of column `j`, whose bounds are forgotten."""
    twin = problem.copy()
    for k, rate in terms.items():
        twin.columns[k].cost += rate * twin.columns[j].cost
    for row in twin.rows:
        if factor := row.terms.get(j):
            _move_sides(row, -factor * constant)
            for k, rate in terms.items():
                row.terms[k] = row.terms.get(k, ZERO) + factor * rate
            row.terms = {k: a for k, a in sorted(row.terms.items()) if a}
            _rescale(row)
    common = _denominator(column.cost for column in twin.columns)
    for column in twin.columns:
        column.cost *= common
    return _without_columns(twin, {j})


def _without_columns(problem: Problem, gone: Collection[int]) -> Problem:
    twin = problem.with_columns([j for j in range(len(problem.columns)) if j not in gone])
    twin.rows = [row for row in twin.rows if row.terms or row.products]
    return twin


def _move_sides(part: Row | Column, amount: mpq) -> None:
    part.lower = None if part.lower is None else part.lower + amount
    part.upper = None if part.upper is None else part.upper + amount


def _writable(value: mpq) -> mpq:
    return nearest_integer(value * 10**_PLACES_KEPT) / 10**_PLACES_KEPT


def _denominator(numbers: Iterable[mpq]) -> mpq:
    """A factor that leaves each number with a decimal that ends."""
    factor = ONE
    for number in numbers:
        if decimal_text(number * factor) is None:
            factor *= (number * factor).denominator
    return factor


def _rescale(row: Row) -> None:
    """Clears the row of endless decimals, and of a common divisor."""
    if row.products:
        return
    numbers = [*row.terms.values(), *(s for s in (row.lower, row.upper) if s is not None)]
    factor = _denominator(numbers)
    factor /= gcd(*(int((number * factor).numerator) for number in numbers)) or 1
    row.terms = {j: a * factor for j, a in row.terms.items()}
    row.lower, row.upper = (None if s is None else s * factor for s in (row.lower, row.upper))


def _set_column(j: int, problem: Problem, **fields: object) -> None:
    for name, value in fields.items():
        setattr(problem.columns[j], name, value)


def _set_row(i: int, problem: Problem, **fields: object) -> None:
    for name, value in fields.items():
        setattr(problem.rows[i], name, value)


def _set_term(i: int, j: int, value: mpq, problem: Problem) -> None:
    terms = problem.rows[i].terms
    if value:
        terms[j] = value
    elif len(terms) > 1:
        terms.pop(j, None)


def _extras(problem: Problem) -> Iterator[Edit]:
    yield lambda twin: setattr(twin, "constant", ZERO)
    yield lambda twin: twin.products.clear()
    yield lambda twin: twin.sos.clear()
    for i, row in enumerate(problem.rows):
        if row.terms and (row.products or row.indicator is not None):
            yield partial(_set_row, i, products=None, indicator=None)


def _terms(problem: Problem) -> Iterator[Edit]:
    for i, row in enumerate(problem.rows):
        yield from (partial(_set_term, i, j, ZERO) for j in row.terms)


def _costs(problem: Problem) -> Iterator[Edit]:
    for j, column in enumerate(problem.columns):
        if column.cost:
            yield partial(_set_column, j, cost=ZERO)


def _switches(problem: Problem) -> set[int]:
    """The columns of indicators, which must stay binary."""
    return {row.indicator[0] for row in problem.rows if row.indicator is not None}


def _restrictions(problem: Problem) -> Iterator[Edit]:
    switches = _switches(problem)
    for j, column in enumerate(problem.columns):
        if column.semicontinuous:
            yield partial(_set_column, j, semicontinuous=False)
        elif j not in switches:
            if column.integer:
                yield partial(_set_column, j, integer=False)
            if column.upper is not None:
                yield partial(_set_column, j, upper=None)
            if column.lower:
                yield partial(_set_column, j, lower=None)


def _one_sided_rows(problem: Problem) -> Iterator[Edit]:
    for i, row in enumerate(problem.rows):
        if row.lower is not None and row.upper is not None:
            yield from (partial(_set_row, i, lower=None), partial(_set_row, i, upper=None))


def _rescaled_rows(problem: Problem) -> Iterator[Edit]:
    for i in range(len(problem.rows)):
        yield partial(lambda i, twin: _rescale(twin.rows[i]), i)


def _simpler_numbers(problem: Problem) -> Iterator[Edit]:
    switches = _switches(problem)
    for j, column in enumerate(problem.columns):
        yield from (partial(_set_column, j, cost=cost) for cost in _simpler(column.cost))
        if column.lower is None and (column.upper is None or column.upper >= 0):
            yield partial(_set_column, j, lower=ZERO)
        if j not in switches:
            yield from (partial(_set_column, j, **sides) for sides in _simpler_sides(column))
    for i, row in enumerate(problem.rows):
        yield from (partial(_set_row, i, **sides) for sides in _simpler_sides(row))
        for j, value in row.terms.items():
            yield from (partial(_set_term, i, j, simpler) for simpler in _simpler(value))


def _simpler_sides(part: Row | Column) -> Iterator[dict[str, mpq]]:
    """An equation stays one, and sides never cross."""
    lower, upper = part.lower, part.upper
    if lower == upper:
        yield from ({"lower": value, "upper": value} for value in _simpler(lower))
        return
    yield from ({"lower": value} for value in _simpler(lower) if upper is None or value <= upper)
    yield from ({"upper": value} for value in _simpler(upper) if lower is None or value >= lower)


def _simpler(value: mpq | None) -> list[mpq]:
    """The boldest first: zero, one, a tenth of it, its leading digits, its half."""
    if not value:
        return []
    power = scaled(1, magnitude(value))
    leading = [mpq(int(value / unit)) * unit for unit in (power, power / 100)]
    whole = [mpq(int(value / divisor)) for divisor in (10, 2, 1)]
    choices = (ZERO, value / abs(value), whole[0], *leading, *whole[1:])
    return [choice for choice in dict.fromkeys(choices) if choice != value]


REMOVALS: Final[tuple[Finder, ...]] = (_extras, _costs, _terms, _restrictions)
"""Their edits can be made many at a time."""
REPLACEMENTS: Final[tuple[Finder, ...]] = (_one_sided_rows, _rescaled_rows, _simpler_numbers)
"""Their edits are alternatives."""
