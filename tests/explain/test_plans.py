"""Prices and their ranges, unbounded objectives, nearest plans and safe big Ms."""

import random
from fractions import Fraction
from math import inf, isinf

import pytest
from gmpy2 import mpq

import referee
from referee.judge.linear.explain.ranges import Optimum
from referee.linear.problem import Column, Row
from tests.explain.support import (
    explained,
    highs_value,
    is_feasible,
    named,
    number,
    part,
    random_problem,
)
from tests.linear.support import exact, lp, problem_of

GLASS = """Maximize
 profit: 3 x + 5 y
Subject To
 a: x <= {}
 b: 2 y <= 12
 c: 3 x + 2 y <= 18
End
"""
FIXED_CHARGE = """Minimize
 cost: 2 x + 500 y + 70 w
Subject To
 demand: x + w >= 10
 open: {}
Bounds
 {}
Binary
 y
End
"""


def cells(explanation, kind, *keys):
    return [tuple(row[key] for key in keys) for row in explanation.records(kind)]


def test_the_textbook_ranges():
    explanation = explained(GLASS.format(4))
    assert cells(explanation, "prices", "row", "price", "lowest_limit", "highest_limit") == [
        ("b", 1.5, 6, 18),
        ("c", 1, 12, 24),
        ("a", 0, 2, inf),
    ]
    assert cells(explanation, "costs", "lowest_cost", "highest_cost") == [(0, 7.5), (2, inf)]
    assert "warning" not in str(explanation)


def test_prices_that_are_not_unique():
    explanation = explained(GLASS.format(2))
    ties = cells(explanation, "ties", "row", "lowest_price", "highest_price")
    assert ties == [("a", 0, 3), ("b", 1.5, 2.5), ("c", 0, 1)]
    assert cells(explanation, "costs", "lowest_cost", "highest_cost") == [(0, inf), (0, inf)]


def with_limit(problem, name, old, new):
    twin = problem.copy()
    row = named(twin, name)
    row.lower, row.upper = (mpq(new) if side == old else side for side in (row.lower, row.upper))
    return twin


def trials(centre, low, high):
    """Places inside a range, and just past its ends."""
    for end, sign in ((low, -1), (high, 1)):
        yield centre + 50 * sign if isinf(end) else end, True
        if not isinf(end):
            yield end + Fraction(sign, 20), False


def test_random_ranges_hold_to_their_ends_and_no_farther():
    problems = [(p, highs_value(p)) for p in map(random_problem, range(60))]
    problems = [(p, value) for p, value in problems if value is not None and not isinf(value)]
    assert len(problems) > 15
    for problem, value in problems:
        explanation = referee.explain(problem, time_limit=120)
        for row in part(explanation, "prices")["table"]:
            limit, price = number(row["limit"]), number(row["price"])
            ends = number(row["lowest_limit"]), number(row["highest_limit"])
            for new, holds in trials(limit, *ends):
                found = highs_value(with_limit(problem, row["row"], limit, new))
                assert (found == pytest.approx(value + float(price * (new - limit)))) == holds
        for column in part(explanation, "costs")["table"]:
            cost, amount = number(column["cost"]), number(column["value"])
            ends = number(column["lowest_cost"]), number(column["highest_cost"])
            for new, holds in trials(cost, *ends):
                twin = problem.copy()
                named(twin, column["column"]).cost = mpq(new)
                expected = value + float(amount * (new - cost))
                assert (highs_value(twin) == pytest.approx(expected)) == holds


@pytest.mark.parametrize(
    ("point", "prices"),
    [
        ((3, 6), {3: "3/2", 4: 1}),
        ((2, 5), {3: "3/2", 4: 1}),
        ((2, 6), {3: "3/2", 4: 2}),
        ((4, 3), {2: "-9/2", 4: "5/2"}),
    ],
)
def test_a_false_optimum_is_rejected(point, prices):
    with pytest.raises(referee.Undecided):
        Optimum(problem_of(GLASS.format(4)), exact(*point), {k: mpq(v) for k, v in prices.items()})


def test_false_directions_are_rejected():
    optimum = Optimum(problem_of(GLASS.format(4)), exact(2, 6), {3: mpq(3, 2), 4: mpq(1)})
    assert optimum.limit_shifts(4, {0: mpq(1, 3)}) == (-6, 6)
    for rates in ({}, {0: mpq(1, 2)}, {1: mpq(1, 2)}):
        with pytest.raises(referee.Undecided):
            optimum.limit_shifts(4, rates)
    with pytest.raises(referee.Undecided):
        optimum.cost_shifts(0, {4: mpq(1, 3)})


@pytest.mark.parametrize("integers", [False, True])
def test_the_bounds_stop_random_unbounded_problems(integers):
    problems = [random_problem(seed, integers) for seed in range(150)]
    for problem in problems:
        problem.rows = problem.rows[:2]
    problems = [problem for problem in problems if highs_value(problem) in (inf, -inf)]
    assert len(problems) > 10
    for problem in problems:
        explanation = referee.explain(problem, time_limit=120)
        assert (explanation.status, explanation.complete) == ("unbounded", True)
        stop = part(explanation, "stop")
        for bound in stop["table"]:
            side = "upper" if bound["relation"] == "<=" else "lower"
            setattr(named(problem, bound["column"]), side, mpq(bound["limit"]))
        assert highs_value(problem) == pytest.approx(float(number(stop["bound"])))


def test_one_bound_is_enough_for_columns_that_run_together():
    explanation = explained(lp("a: x - y <= 3\n b: y - x <= 30", objective="- x - y"))
    assert len(explanation.records("runaway")) == 2
    assert len(explanation.records("stop")) == 1


@pytest.mark.parametrize("integers", [False, True])
def test_random_nearest_plans(integers):
    problems = list(filter(is_feasible, (random_problem(seed, integers) for seed in range(40))))
    rng = random.Random(1)
    for problem in problems:
        plan = {column.name: rng.randint(-6, 8) for column in problem.columns}
        plan["x0"] = -7
        nearest = part(referee.explain(problem, plan, time_limit=120), "nearest")
        twin, fixed = problem.copy(), problem.copy()
        twin.maximize = False
        for j, value in enumerate(plan.values()):
            twin.columns[j].cost = mpq(0)
            size = twin.add_column(Column("", cost=mpq(1)))
            twin.rows += [Row("", {size: mpq(1), j: mpq(s)}, mpq(s * value)) for s in (1, -1)]
        assert float(number(nearest["distance"])) == pytest.approx(highs_value(twin))
        plan |= {change["column"]: mpq(change["to"]) for change in nearest["table"]}
        fixed.rows += [Row("", {j: mpq(1)}, mpq(v), mpq(v)) for j, v in enumerate(plan.values())]
        assert highs_value(fixed) == pytest.approx(float(number(nearest["objective"])))


def test_a_broken_plan_for_an_infeasible_problem_gets_the_conflict():
    assert explained(lp("a: x >= 2\n b: x <= 1"), {"x": 5}).status == "infeasible"


def test_a_poor_plan_gets_the_changes_that_improve_it():
    explanation = explained(GLASS.format(4), {"x": 4, "y": 3}, claim="optimal")
    assert cells(explanation, "better", "column", "to") == [("y", 6), ("x", 2)]
    assert str(explanation).startswith("the answer: REFUTED")


@pytest.mark.parametrize(
    ("row", "bound", "switch", "expected"),
    [
        ("x - 1e8 y <= 0", "x <= 10", 1e-7, (10, "every plan", None)),
        ("x - 1e8 y <= 0", "", 1e-7, (10, "every optimal plan", None)),
        ("1e8 y - x >= -2", "x <= 10", 1e-7, (8, "every plan", None)),
        ("x + 1e8 y <= 100000003", "x <= 40", 1 - 1e-7, (37, "every plan", 40)),
    ],
)
def test_the_smallest_safe_big_m(row, bound, switch, expected):
    text = FIXED_CHARGE.format(row, bound)
    if switch > 0.5:
        text = text.replace("+ 500 y", "- 500 y").replace("2 x", "-2 x")
    explanation = explained(text, {"x": 10, "y": switch}, claim="optimal")
    assert cells(explanation, "big-m", "row", "safe_M", "keeps", "new_limit") == [
        ("open", *expected)
    ]
    assert explanation.complete
