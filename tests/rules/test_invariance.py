"""A verdict does not turn on names, order, the objective's units or the size of a big M.

The truth comes from trying every order of the jobs, or every set of depots.
"""

import random
from itertools import combinations, permutations

import pytest
from gmpy2 import mpq

from referee.linear.numbers import decimal_text
from referee.linear.problem import Column, Problem, Row
from referee.linear.write import lp_text, mps_text
from tests.linear.support import check

ONE = mpq(1)


def schedule(rng, big_m):
    """Jobs on one machine, and plans for them by the reason that they deserve."""
    hours = [mpq(rng.randint(10, 90), 10) for _ in range(3)]
    weights = [mpq(weight) for weight in rng.sample(range(1, 9), 3)]
    pairs = list(combinations(range(3), 2))
    columns = [Column(f"start{j}", cost=weight) for j, weight in enumerate(weights)]
    columns += [Column(f"before{i}{j}", upper=ONE, integer=True) for i, j in pairs]
    rows = []
    for k, (i, j) in enumerate(pairs, 3):
        rows.append(Row(f"a{k}", {i: ONE, j: -ONE, k: big_m}, None, big_m - hours[i]))
        rows.append(Row(f"b{k}", {j: ONE, i: -ONE, k: -big_m}, None, -hours[j]))

    def plan(order):
        starts = [sum((hours[i] for i in order[: order.index(j)]), mpq(0)) for j in range(3)]
        return starts + [mpq(order.index(i) < order.index(j)) for i, j in pairs]

    def cost(values):
        return sum(weight * start for weight, start in zip(weights, values, strict=False))

    best, *_, worst = sorted(map(plan, permutations(range(3))), key=cost)
    late = max(range(3), key=best.__getitem__)
    overlap = [value - mpq(j == late, 2) for j, value in enumerate(best)]
    plans = [
        (None, best),
        ("better-point", worst),
        ("violated-constraint", overlap),
        ("violated-constraint", [mpq(0)] * 3 + [ONE] * 3),
        ("tolerance-leak", [mpq(0)] * 3 + [1 - 10 / big_m] * 3),
    ]
    return Problem(columns, rows), plans


def depots(rng, big_m):
    """Any one depot can meet the demand, so the best plan opens just one."""
    demand = mpq(rng.randint(2, 9))
    rates, fees = rng.sample(range(1, 9), 3), rng.sample(range(20, 500, 80), 3)
    columns = [Column(f"ship{j}", cost=mpq(rate)) for j, rate in enumerate(rates)]
    columns += [Column(f"open{j}", mpq(0), ONE, mpq(fee), True) for j, fee in enumerate(fees)]
    rows = [Row(f"link{j}", {j: ONE, j + 3: -big_m}, None, mpq(0)) for j in range(3)]
    rows.append(Row("demand", dict.fromkeys(range(3), ONE), demand))
    best, _, worst = sorted(range(3), key=lambda j: rates[j] * demand + fees[j])

    def plan(depot, opened):
        return [amount * (j == depot) for amount in (demand, opened) for j in range(3)]

    plans = [
        (None, plan(best, ONE)),
        ("better-point", plan(worst, ONE)),
        ("violated-constraint", plan(best, mpq(0))),
        ("tolerance-leak", plan(best, demand / big_m)),
    ]
    return Problem(columns, rows), plans


def disguised(rng, problem, unit):
    """The problem under other names, in another order and other units; and its columns' order."""
    order = rng.sample(range(len(problem.columns)), len(problem.columns))
    twin = problem.with_columns(order)
    rng.shuffle(twin.rows)
    for number, each in enumerate([*twin.columns, *twin.rows]):
        each.name = f"{rng.choice('pqrs')}{number}"
    for column in twin.columns:
        column.cost *= unit
    return twin, order


@pytest.mark.parametrize("family", [schedule, depots])
@pytest.mark.parametrize("big_m", [10**6, 10**9, 10**12])
@pytest.mark.parametrize("unit", ["1/1000000", "1", "1000000", "0.3333333333333333"])
def test_the_verdict_stays(family, big_m, unit):
    for seed in range(3):
        rng = random.Random(seed)
        problem, plans = family(rng, mpq(big_m))
        twin, order = disguised(rng, problem, mpq(unit))
        text = rng.choice([lp_text, mps_text])(twin)
        for reason, values in plans:
            named = zip(twin.columns, order, strict=True)
            lines = [f"{column.name} {decimal_text(values[j])}" for column, j in named]
            verdict = check(text, "\n".join(["status: optimal", *lines]), search_seconds=60)
            assert verdict.reason == reason, (seed, str(verdict))
