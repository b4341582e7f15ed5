"""`referee.linear_problem`: a problem from vectors and matrices."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from gmpy2 import mpq

from referee.linear.numbers import to_exact
from referee.linear.problem import ZERO, Column, Problem, Row, Terms
from referee.verdict import UsageError
from referee.verdict.words import plural


def linear_problem(
    c: Iterable[Any],
    A_ub: Any = None,  # noqa: N803
    b_ub: Any = None,
    A_eq: Any = None,  # noqa: N803
    b_eq: Any = None,
    bounds: Any = (0, None),
    integrality: Any = None,
    *,
    maximize: bool = False,
    names: Iterable[str] | None = None,
) -> Problem:
    """Minimise or maximise `c @ x` with `A_ub @ x <= b_ub` and `A_eq @ x == b_eq`.

    The arguments are those of scipy's `linprog`. A matrix is dense or scipy-sparse. Numbers may
    be fractions or text, and a float counts as the decimal that it prints as. `bounds` is one
    (lower, upper) pair for all columns or a pair for each, with None for no bound. `integrality`
    is one code for all columns or a code for each: 0 continuous, 1 integer, 2 semi-continuous,
    3 semi-integer. Columns are named x0, x1, ... and rows ub0, ..., eq0, ...
    """
    costs = [number(cost, "c") for cost in _flat(c)]
    count = len(costs)
    labels = [f"x{j}" for j in range(count)] if names is None else [str(name) for name in names]
    if len(labels) != count or len(set(labels)) != count:
        raise UsageError(f"names must be {count} different names")
    codes = broadcast(0 if integrality is None else integrality, count, "integrality")
    columns = [
        column_of(name, cost, lower, upper, code)
        for name, cost, (lower, upper), code in zip(
            labels, costs, _bounds(bounds, count), codes, strict=True
        )
    ]
    rows = [
        Row(f"ub{i}", terms, None, upper_limit(side, "b_ub"))
        for i, (terms, side) in enumerate(_system(A_ub, b_ub, count, "ub"))
    ]
    rows += [
        Row(f"eq{i}", terms, number(side, "b_eq"), number(side, "b_eq"))
        for i, (terms, side) in enumerate(_system(A_eq, b_eq, count, "eq"))
    ]
    return Problem(columns, rows, bool(maximize))


def number(value: object, what: str) -> mpq:
    try:
        return to_exact(value)
    except ValueError as error:
        raise UsageError(f"{what}: {error}") from None


def lower_limit(value: Any, what: str) -> mpq | None:
    return None if value is None or value == -inf else number(value, what)


def upper_limit(value: Any, what: str) -> mpq | None:
    return None if value is None or value == inf else number(value, what)


def column_of(name: str, cost: mpq, lower: object, upper: object, code: object) -> Column:
    """`code` is the integrality code that scipy and HiGHS share."""
    if code not in (0, 1, 2, 3):
        raise UsageError(f"integrality: {code!r} is not 0, 1, 2 or 3")
    limits = lower_limit(lower, "bounds"), upper_limit(upper, "bounds")
    return Column(name, *limits, cost, code in (1, 3), code in (2, 3))


def matrix_rows(matrix: Any, width: int, what: str) -> list[Terms]:
    if hasattr(matrix, "tocoo"):
        return _sparse_rows(matrix.tocoo(), width, what)
    rows = []
    for line in as_list(matrix, what):
        values = [number(value, what) for value in as_list(line, f"each row of {what}")]
        if len(values) != width:
            raise UsageError(
                f"{what} has a row of {plural(len(values), 'number')}, but c has {width}"
            )
        rows.append({j: value for j, value in enumerate(values) if value})
    return rows


def broadcast(values: Any, count: int, what: str) -> list[Any]:
    """`count` values, from as many or from one."""
    values = _plain(values)
    items = list(values) if _is_sequence(values) else [values]
    if len(items) not in (1, count):
        raise UsageError(f"{what} has {plural(len(items), 'value')}, but needs {count}")
    return items if len(items) == count else items * count


def _sparse_rows(matrix: Any, width: int, what: str) -> list[Terms]:
    if tuple(matrix.shape[1:]) != (width,):
        raise UsageError(f"{what} has the shape {matrix.shape}, but c has {width} numbers")
    rows: list[Terms] = [{} for _ in range(matrix.shape[0])]
    for i, j, value in zip(*map(_plain, (matrix.row, matrix.col, matrix.data)), strict=True):
        rows[i][j] = rows[i].get(j, ZERO) + number(value, what)
    return rows


def _system(matrix: Any, sides: Any, width: int, kind: str) -> list[tuple[Terms, Any]]:
    if (matrix is None) != (sides is None):
        raise UsageError(f"A_{kind} and b_{kind} go together")
    if matrix is None:
        return []
    rows = matrix_rows(matrix, width, f"A_{kind}")
    values = _flat(sides)
    if len(values) != len(rows):
        height, length = plural(len(rows), "row"), plural(len(values), "number")
        raise UsageError(f"A_{kind} has {height}, but b_{kind} has {length}")
    return list(zip(rows, values, strict=True))


def _bounds(bounds: Any, count: int) -> list[list[Any]]:
    if hasattr(bounds, "lb"):
        sides = (broadcast(side, count, "bounds") for side in (bounds.lb, bounds.ub))
        return [list(pair) for pair in zip(*sides, strict=True)]
    items = as_list((0, None) if bounds is None else bounds, "bounds")
    if not any(_is_sequence(item) for item in items):
        items = [items or (0, None)]
    pairs = [as_list(pair, "each of the bounds") for pair in broadcast(items, count, "bounds")]
    if any(len(pair) != 2 for pair in pairs):
        raise UsageError("bounds must be (lower, upper) pairs")
    # An array of floats holds None as NaN.
    return [[None if limit != limit else limit for limit in pair] for pair in pairs]


def _flat(values: Any) -> list[Any]:
    """A vector, which may come as one number, or as a matrix of one row or one column."""
    values = _plain(values)
    return [leaf for item in values for leaf in _flat(item)] if _is_sequence(values) else [values]


def as_list(values: Any, what: str) -> list[Any]:
    values = _plain(values)
    if not _is_sequence(values):
        raise UsageError(f"{what} must be a sequence")
    return list(values)


def _plain(values: Any) -> Any:
    """An array or a data frame as lists of Python numbers."""
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    return values.tolist() if hasattr(values, "tolist") else values


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)
