"""Rows whose big M let a plan through, and how small that M can safely be."""

from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.explain.members import Side
from referee.judge.linear.explain.variants import (
    attempt,
    is_optimum,
    share,
    with_objective,
)
from referee.judge.options import Options
from referee.linear.numbers import magnitude, nearest_integer, scaled
from referee.linear.problem import ONE, ZERO, Problem, Row, Terms, costs_of
from referee.linear.vipr.sums import value_at

# Solvers take a value this near to an integer for that integer, and some print the integer.
_INTEGRALITY: Final = mpq(1, 10**5)
_NOISE: Final = mpq(1, 10**7)


class Leak(NamedTuple):
    """One side of a row, read as `rest <= base + size * (the number of switches that are on)`.

    `switches` holds +1 for a binary that is on at 1, and -1 for one that is on at 0.
    """

    row: int
    side: Side
    rest: Terms
    base: mpq
    size: mpq
    switches: Terms
    miss: mpq


class Safe(NamedTuple):
    size: mpq
    is_smallest: bool


def leaks(problem: Problem, plan: list[mpq]) -> list[Leak]:
    """The rows that miss by no more than a nearly whole switch lets through, worst first."""
    columns = problem.columns
    whole = [nearest_integer(v) if c.integer else v for c, v in zip(columns, plan, strict=True)]
    binaries = {j for j, c in enumerate(columns) if c.integer and (c.lower, c.upper) == (0, 1)}
    found = []
    for i, row in enumerate(problem.rows):
        if row.products or row.indicator or binaries.isdisjoint(row.terms):
            continue
        size = max(abs(a) for j, a in row.terms.items() if j in binaries)
        for side, limit in ((Side.UPPER, row.upper), (Side.LOWER, row.lower)):
            if limit is None or not size:
                continue
            terms = {j: -side * a for j, a in row.terms.items() if a}
            switches = {j: -a / size for j, a in terms.items() if j in binaries and abs(a) == size}
            miss = value_at(terms, whole) + side * limit
            trickle = sum((abs(plan[j] - whole[j]) for j in switches), ZERO)
            if _NOISE < miss <= size * (min(trickle, 100 * _INTEGRALITY) + _INTEGRALITY):
                rest = {j: a for j, a in terms.items() if j not in switches}
                base = -side * limit - size * _inverted(switches)
                found.append(Leak(i, side, rest, base, size, switches, miss))
    return sorted(found, key=lambda leak: -leak.miss)


def _inverted(switches: Terms) -> int:
    return sum(sign < 0 for sign in switches.values())


def new_limit(leak: Leak, size: mpq) -> mpq:
    """The row's limit once its M is `size`: a switch that is on at 0 has M in the limit too."""
    return -leak.side * (leak.base + size * _inverted(leak.switches))


def safe_size(problem: Problem, leak: Leak, cutoff: mpq | None, options: Options) -> Safe | None:
    """An M that keeps every plan or, given a `cutoff`, every plan that is at least that good.

    It is the most that the rest of the row can reach above its base while a switch is on.
    """
    reach = with_objective(problem, leak.rest, maximize=True)
    reach.rows.append(Row("on", dict(leak.switches), lower=ONE - _inverted(leak.switches)))
    if cutoff is not None:
        level = cutoff - problem.constant
        sides = (level, None) if problem.maximize else (None, level)
        reach.rows.append(Row("cutoff", costs_of(problem), *sides))
    facts = attempt(reach, share(options, 1 / 2))
    if facts is not None and facts.infeasible:
        return Safe(ZERO, True)
    if facts is None or facts.bound is None:
        return None
    size = max(ZERO, facts.bound - leak.base)
    if size and not is_optimum(facts):
        # The last digits of a search's bound mean nothing, and a larger M is as safe.
        unit = scaled(1, magnitude(size) - 2)
        size = -(-size // unit) * unit
    is_smallest = not size or (is_optimum(facts) and len(leak.switches) == 1)
    return Safe(min(leak.size, size), is_smallest)
