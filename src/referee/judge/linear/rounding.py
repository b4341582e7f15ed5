"""Side problems that tell whether a result comes from the rounding of a problem's data.

Every point that they give is checked against the problem itself, by `widening.needed`.
"""

from contextlib import suppress
from math import inf
from typing import Final

from gmpy2 import mpq

from referee.judge.linear.allowances import may_widen
from referee.judge.linear.evidence import prove
from referee.judge.options import Options
from referee.linear.digits import MEDIUM, data_reach, last_digit, long_rows
from referee.linear.point import gradient, objective_value
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, costs_of
from referee.linear.whole import Sizes, missed
from referee.linear.widening import MOST_WIDENING, Amounts, Widening, needed, widened
from referee.verdict import Undecided

_ROOM: Final = 1000
"""Another plan may need this many times the widening that the answer does."""
_NEAR: Final = mpq(1, 10**4)


def briefly(options: Options) -> Options:
    """For a search that only prepares, or qualifies, the one that decides."""
    return options._replace(search_seconds=options.search_deadline().remaining() / 4)


def fit_of(problem: Problem, point: list[mpq], options: Options) -> Widening | None:
    """What the point needs once its values that are 0 or 1 but for noise are exactly that.

    Widening would let such noise pass, and a big M would turn it into a real gain.
    """
    clean = [_clean(column, value) for column, value in zip(problem.columns, point, strict=True)]
    return needed(problem, clean, options.deadline)


def _clean(column: Column, value: mpq) -> mpq:
    if value and abs(value) <= MOST_WIDENING and missed(ZERO, column.lower, column.upper) is None:
        return ZERO
    return ONE if column.upper == ONE and ONE - value <= MOST_WIDENING else value


def doubled(widening: Widening) -> Amounts:
    return {i: 2 * amount for i, amount in widening.amounts.items()}


def roomy(problem: Problem, widening: Widening) -> Amounts:
    """The widening doubled, and room in every rounded row.

    A better plan may conflict in other rows than the answer does, and a bound must cover it too.
    """
    share = min(_ROOM * widening.share, MOST_WIDENING / 2)
    amounts, sizes = doubled(widening), Sizes(problem, widening.point)
    for i in {*amounts, *long_rows(problem)}:
        amounts[i] = max(amounts.get(i, ZERO), _short(share * sizes.of(problem.rows[i])))
    return amounts


def _short(value: mpq) -> mpq:
    """A power of two just below `value`: long fractions would slow every proof."""
    return mpq(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 1)


def loosened(problem: Problem, point: list[mpq], share: mpq) -> Problem | None:
    """With each limit moved by the last digits of its data, and by `share` if they are long.

    None if that moves nothing.
    """
    reaches = (data_reach(row, point, MEDIUM) for row in problem.rows)
    amounts = {i: reach for i, reach in enumerate(reaches) if reach}
    sizes = Sizes(problem, point)
    for i in long_rows(problem) if share else ():
        amounts[i] = amounts.get(i, ZERO) + share * sizes.of(problem.rows[i])
    loose = widened(problem, amounts)
    loose.columns = [column.copy() for column in problem.columns]
    is_moved = bool(amounts)
    for column in loose.columns:
        if column.lower is not None and (digit := last_digit(column.lower, MEDIUM)):
            column.lower, is_moved = column.lower - digit - share * abs(column.lower), True
        if column.upper is not None and (digit := last_digit(column.upper, MEDIUM)):
            column.upper, is_moved = column.upper + digit + share * abs(column.upper), True
    return loose if is_moved else None


def with_integers_of(problem: Problem, point: list[mpq]) -> Problem:
    """The problem that is left once the integer columns have these values."""
    switches = {row.indicator[0] for row in problem.rows if row.indicator is not None}
    rest = widened(problem, {})
    rest.columns = [
        Column(column.name, value, value, column.cost, j in switches) if column.integer else column
        for j, (column, value) in enumerate(zip(problem.columns, point, strict=True))
    ]
    return rest


def boxed(problem: Problem, radius: mpq) -> Problem:
    """With no value larger than `radius`."""
    box = widened(problem, {})
    box.columns = [column.copy() for column in problem.columns]
    for column in box.columns:
        column.lower = -radius if column.lower is None else max(column.lower, -radius)
        column.upper = radius if column.upper is None else min(column.upper, radius)
    return box


def fitting_point(problem: Problem, options: Options) -> Widening | None:
    """A point of an exactly infeasible problem that fits once the rows are widened.

    None if there is none. Raises `Undecided` if the search cannot tell.
    """
    if not may_widen(problem, options):
        return None
    # Sizes depend on the point, so a first one is sought with a guess at them.
    long = set(long_rows(problem))
    sizes = [_guessed_size(problem, row, i in long) for i, row in enumerate(problem.rows)]
    first = _least_miss(problem, sizes, _NEAR if problem.has_integers() else None, [], options)
    if first is None:
        return None
    fit = needed(problem, first, options.deadline)
    return _least_widening(problem, first, [], options) if fit is None else fit


def _guessed_size(problem: Problem, row: Row, is_long: bool) -> mpq:
    integers = [problem.columns[j].integer for j in row.terms]
    if any(integers):
        # A search for integers is far slower with rows that may give, and these have no cause to.
        return ZERO if all(integers) and not is_long else ONE
    return max(ONE, abs(row.lower or ZERO), abs(row.upper or ZERO))


def fitting_ray(problem: Problem, options: Options) -> bool:
    """Whether a problem that is exactly bounded has an improving direction once widened."""
    costs = costs_of(problem)
    if not costs or problem.extensions():
        return False
    step = max(map(abs, costs.values()))
    sign = 1 if problem.maximize else -1
    rows = [Row(row.name, row.terms, _zero(row.lower), _zero(row.upper)) for row in problem.rows]
    rows.append(Row("gain", {j: sign * cost / step for j, cost in costs.items()}, ONE))
    columns = [Column(each.name, _zero(each.lower), _zero(each.upper)) for each in problem.columns]
    return fitting_point(Problem(columns, rows), options) is not None


def _zero(limit: mpq | None) -> mpq | None:
    return None if limit is None else ZERO


def attaining_point(
    problem: Problem, near: list[mpq], value: mpq, options: Options
) -> Widening | None:
    """The least widening under which the integers of `near` reach `value`, if one is found."""
    slopes = gradient(problem, near)
    limit = value - objective_value(problem, near) + sum(a * near[j] for j, a in slopes.items())
    level = Row("level", slopes, limit) if problem.maximize else Row("level", slopes, None, limit)
    rows = [level]
    for j in sorted({j for pair in problem.products for j in pair}):
        # The tangent stands for a quadratic objective only close by.
        room = _NEAR * max(ONE, abs(near[j]))
        rows.append(Row(f"near{j}", {j: ONE}, near[j] - room, near[j] + room))
    with suppress(Undecided):
        if (least := _least_widening(problem, near, rows, options)) is not None:
            return fit_of(problem, least.point, options)
    options.deadline.check()
    return None


def _least_widening(
    problem: Problem, near: list[mpq], further: list[Row], options: Options
) -> Widening | None:
    at_near = Sizes(problem, near, options.deadline)
    sizes = [_short(at_near.of(row)) for row in problem.rows]
    point = _least_miss(with_integers_of(problem, near), sizes, _NEAR, further, options)
    return None if point is None else needed(problem, point, options.deadline)


def _least_miss(
    problem: Problem, sizes: list[mpq], most: mpq | None, further: list[Row], options: Options
) -> list[mpq] | None:
    """The point whose worst miss, as a share of `sizes`, is least. `further` rows hold exactly."""
    share = len(problem.columns)
    columns = [column.copy() for column in problem.columns]
    for column in columns:
        column.cost = ZERO
    rows = list(further)
    for row, size in zip(problem.rows, sizes, strict=True):
        if not size:
            rows.append(row)
            continue
        for give, lower, upper in ((size, row.lower, None), (-size, None, row.upper)):
            if lower is not None or upper is not None:
                terms = row.terms | {share: give}
                rows.append(Row(f"r{len(rows)}", terms, lower, upper, row.products, row.indicator))
    elastic = Problem([*columns, Column("(miss)", ZERO, most, ONE)], rows)
    elastic.sos = problem.sos
    proof = prove(elastic, options, _until_small if elastic.has_integers() else None)
    if proof.facts.point is not None:
        return proof.facts.point[:share]
    if proof.facts.infeasible:
        return None
    reason, message = proof.unfinished()
    raise Undecided(message, reason)


def _until_small(best: mpq | None) -> float:
    return -inf if best is not None and best <= MOST_WIDENING else inf
