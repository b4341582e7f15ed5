"""scipy's answers to LPs whose floating-point rows conflict in the last digit."""

from collections import Counter

import pytest

import referee
from tests.rules.support import FAMILIES, textbook, worse_plan

SEEDS = range(10)
each_family = pytest.mark.parametrize("family", FAMILIES)


@each_family
def test_right_answers_are_verified(family):
    verdicts = [referee.check(*textbook(family, seed)) for seed in SEEDS]
    assert Counter(verdict.outcome for verdict in verdicts) == {"verified": len(SEEDS)}
    assert any("to the rounding of the data" in verdict.headline for verdict in verdicts)


@each_family
def test_right_answers_with_eight_digits_are_verified(family):
    for seed in SEEDS:
        model, result = textbook(family, seed)
        plan = [float(f"{value:.8g}") for value in result.x]
        verdict = referee.check(referee.linear_problem(**model), plan, claim="optimal")
        assert verdict.outcome == "verified", seed


@each_family
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_worse_plan_is_refuted_in_any_units(family, unit):
    for seed in SEEDS[:4]:
        model, result = textbook(family, seed)
        problem = referee.linear_problem(**model | {"c": model["c"] * unit})
        plan = worse_plan(model, result.fun, 0.05)
        assert referee.check(problem, plan, claim="optimal").reason == "better-point", seed
        assert referee.check(problem, result.x, claim="optimal").reason is None, seed


@each_family
def test_infeasible_is_never_verified(family):
    for seed in SEEDS[:4]:
        problem = referee.linear_problem(**textbook(family, seed)[0])
        verdict = referee.check(problem, None, claim="infeasible")
        assert verdict.reason in ("rounded-data", "feasible-point"), seed
