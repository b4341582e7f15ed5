"""A big M, a penalty or large terms hide no miss, however the model is written."""

import pytest

from tests.linear.support import check, lp

# Job a takes 8 hours and comes before b, if y is 1. Each form has the values of its helpers there.
FORMS = {
    "direct": ("r: a - b + {M} y <= {less}", ""),
    "product": ("r: a - b + u <= {less}\n d: u - {M} y = 0", "u {M}"),
    "at least": ("r: a - b + u <= {less}\n d: u - {M} y >= 0", "u {M}"),
    "complement": ("r: a - b + {M} u <= {less}\n d: u + v = 1\n e: v + y = 1", "u 1\nv 0"),
    "chain": ("r: a - b + u <= {less}\n d: u - {M} v = 0\n e: v - y = 0", "u {M}\nv 1"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("big_m", [100, 10**7, 10**12])
def test_a_big_m_on_a_column_that_the_integers_set(form, big_m):
    rows, helpers = (text.format(M=big_m, less=big_m - 8) for text in FORMS[form])
    problem = lp(rows, "Binary\n y", "a + b")
    assert check(problem, f"a 0\nb 0\ny 1\n{helpers}").reason == "violated-constraint"
    assert check(problem, f"a 0\nb 7.999999\ny 1\n{helpers}").reason is None


@pytest.mark.parametrize("link", ["z + y = 1", "z + y <= 1"])
@pytest.mark.parametrize("power", [7, 12])
def test_a_leak_through_a_continuous_switch(link, power):
    problem = lp(f"r: a - b - 1e{power} z <= -8\n d: {link}", "Binary\n y", "a + b")
    verdict = check(problem, f"a 0\nb 0\ny 1\nz 8e-{power}")
    assert verdict.reason == "tolerance-leak"
    assert f"z = 8e-{power} passes for 0, which hides a miss of 8 in row r" in verdict.headline
    assert check(problem, f"a 0\nb 8\ny 1\nz 8e-{power}").reason is None


@pytest.mark.parametrize(("b", "reason"), [(0, "tolerance-leak"), (7.99, None), (8, None)])
def test_a_row_that_was_divided_by_its_big_m(b, reason):
    problem = lp("r: 1e-7 a - 1e-7 b - y <= -8e-7", "Binary\n y", "a + b")
    assert check(problem, f"a 0\nb {b}\ny 0").reason == reason


def test_a_coefficient_that_is_noise_is_no_big_m():
    problem = lp("r: 1.2246467991473532e-16 x + y <= 1", "Binary\n y")
    assert check(problem, "x 5\ny 1").headline == "VERIFIED  feasible; optimality was not claimed"


@pytest.mark.parametrize(
    ("row", "plan", "miss"),
    [
        ("x - y <= -3600", "x 1700000000\ny 1700000000", "3600"),
        ("1e-9 x <= 1e-7", "x 5000", "4.9e-6"),
        ("x - y <= -3600", "x 1700000000\ny 1700003599.999", None),
        ("x <= 0", "x 0.000001", None),
    ],
)
def test_the_headline_names_a_miss_that_only_the_units_let_pass(row, plan, miss):
    verdict = check(lp(f"r: {row}"), plan)
    assert verdict.reason is None
    caveat = f"; row r is missed by {miss}, which the tolerance allows" if miss else ""
    assert verdict.gist == "feasible; optimality was not claimed" + caveat


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ("a 10\ns -1e-8", "better-point"),
        ("b 10\ns -1e-8", "tolerance-leak"),
        ("b 10\ns -1e-15", None),
    ],
)
def test_a_penalty_on_a_negative_slack_flatters_no_plan(plan, reason):
    problem = lp("r: a + b + s >= 10", objective="3 a + 2 b + 1e9 s")
    assert check(problem, plan, claim="optimal").reason == reason


@pytest.mark.parametrize(("printed", "reason"), [(9000, "wrong-objective"), (100.5, None)])
def test_a_small_difference_of_large_terms_must_be_right(printed, reason):
    problem = lp("r: x - y >= 0", objective="x - y")
    assert check(problem, f"=obj= {printed}\nx 1000000100\ny 1000000000").reason == reason
