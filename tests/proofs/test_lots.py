"""Lot sizing, where nothing but its cost bounds the stock."""

import random
from itertools import combinations

import pytest
from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Column, Problem, Row
from tests.proofs.support import solve

PERIODS = 12
HOLDING, BACKLOG = mpq(7, 10), mpq(13, 10)


def lots(demands, setups):
    """Each period has four columns: made, set up, stocked and owed."""
    columns, rows = [], []
    for t, (demand, setup) in enumerate(zip(demands, setups, strict=True)):
        made, on, stock, owed = range(4 * t, 4 * t + 4)
        columns += [
            Column(f"made{t}", ZERO, None, ZERO, False),
            Column(f"on{t}", ZERO, ONE, setup, True),
            Column(f"stock{t}", ZERO, None, HOLDING, False),
            Column(f"owed{t}", ZERO, None if t < PERIODS - 1 else ZERO, BACKLOG, False),
        ]
        carried = {stock - 4: ONE, owed - 4: -ONE} if t else {}
        rows += [
            Row(f"flow{t}", {made: ONE, stock: -ONE, owed: ONE} | carried, demand, demand),
            Row(f"setup{t}", {made: ONE, on: -sum(demands)}, None, ZERO),
        ]
    return Problem(columns, rows)


def cheapest(demands, setups):
    """Each demand is met from whichever period with a setup is cheapest for it."""

    def cost(open_periods):
        return sum(setups[s] for s in open_periods) + sum(
            demand * min(HOLDING * (t - s) if s <= t else BACKLOG * (s - t) for s in open_periods)
            for t, demand in enumerate(demands)
        )

    return min(cost(c) for n in range(1, PERIODS + 1) for c in combinations(range(PERIODS), n))


@pytest.mark.parametrize("seed", range(4))
def test_the_optimum_is_that_of_looping(seed):
    rng = random.Random(seed)
    demands = [mpq(rng.randint(10, 90)) for _ in range(PERIODS)]
    setups = [mpq(rng.randint(80, 200)) for _ in range(PERIODS)]
    assert solve(lots(demands, setups)).objective == cheapest(demands, setups)
