"""Trickles, printed digits and the gap, and what the headline says of each."""

import pytest
from gmpy2 import mpq

from referee.judge.linear import optimal
from tests.linear.support import check, lp, reasons

DEPOT = lp("need: x + z >= 5\n link: x - 10000000 y <= 0", "Binary\n y", "x + 2 z + 1000 y")
AT_LEAST_ONE = lp("r: x + y >= 1")


def highs(gap, x):
    return (
        f"Model status\nOptimal\n\n# Primal solution values\nFeasible\nObjective {x}\n"
        f"Objective_bound 100\nMIP_rel_gap {gap}\n# Columns 2\nx {x}\ny 0\n# Rows 1\nr {x}\n"
    )


@pytest.mark.parametrize("status", ["", "status: optimal\n"])
def test_a_trickle_over_one_percent_is_a_leak_whatever_the_status(status):
    verdict = check(DEPOT, f"{status}x 0.011\nz 4.989\ny 0.0000000011")
    assert reasons(verdict)["feasible"] == "tolerance-leak"
    assert "y = 1.1e-9 passes for 0" in verdict.headline


@pytest.mark.parametrize(("x", "reason"), [(0.0001, None), (0.009, "tolerance-leak")])
def test_a_small_trickle_is_a_warning_and_optimal_decides(x, reason):
    verdict = check(DEPOT, f"status: optimal\nx {x}\nz {5 - x}\ny {x / 1e7}")
    assert reasons(verdict) == {"feasible": None, "optimal": reason}
    assert any("row link is missed by" in warning for warning in verdict.warnings)


@pytest.mark.parametrize(
    ("rest", "y"),
    [
        ("Bounds\n -1 <= y <= 0", "y 0.000001"),
        ("Bounds\n 2 <= y <= 5\nSemi-continuous\n y", "y 0.000001"),
        ("SOS\n s: S1:: y:1 x:2", "y 0.000001"),
    ],
)
def test_a_big_m_leaks_through_any_small_miss(rest, y):
    problem = lp("link: x - 10000000 y <= 0", rest)
    assert check(problem, f"x 10\n{y}").reason == "tolerance-leak"


def test_noise_in_an_integer_breaks_no_row():
    problem = lp("link: x - 1000000000000 y <= 0", "Binary\n y")
    assert check(problem, "x 0\ny -0.0000000001").reason is None


def test_a_fractional_column_is_named_before_any_row():
    verdict = check(lp("r: x + y >= 100", "General\n y"), "x 0\ny 0.5")
    assert [v["kind"] for v in verdict.claims[0].facts["violations"]] == ["integrality", "row"]
    assert "column y is 0.5, but must be an integer" in verdict.headline


@pytest.mark.parametrize(
    ("limit", "reason"),
    [(1000500, "printed-precision"), (1000000, None), (1002000, "violated-constraint")],
)
def test_integers_that_lost_their_last_digits(limit, reason):
    problem = lp(f"r: x - y >= {limit}", "General\n x y")
    answer = "Stopped on time - objective value 2.0001e10\n 0 x 1.0001e+10 0\n 1 y 1e+10 0\n"
    assert reasons(check(problem, answer))["feasible"] == reason


def test_printed_digits_excuse_a_small_miss():
    problem = lp("r: 3 x = 1")
    assert check(problem, "x 0.333333", tolerance="1e-9").reason is None
    assert check(problem, "x 0.333332", tolerance="1e-9").reason == "violated-constraint"


def test_the_last_digit_of_a_long_coefficient_is_allowed():
    problem = lp("r: 0.3333333333 x - y = 0", "General\n x y")
    assert check(problem, "x 3000000\ny 1000000").reason is None
    assert check(problem, "x 3000001\ny 1000000").reason == "violated-constraint"
    assert check(problem, "x 3000000\ny 1000000", tolerance="0").reason == "violated-constraint"


def test_whole_terms_earn_the_objective_no_tolerance():
    problem = lp("r: x >= 0", "General\n x y", "x - y")
    assert check(problem, "=obj= 5\nx 1000000\ny 1000000").reason == "wrong-objective"


def test_a_small_objective_must_be_right_too():
    problem = lp("r: x >= 0", objective="0.000001 x")
    assert check(problem, "=obj= 0.000005\nx 5").reason is None
    assert check(problem, "=obj= 0.000006\nx 5").reason == "wrong-objective"


def test_every_violation_is_in_the_facts_and_the_text_counts_the_rest():
    rows = "\n ".join(f"r{k}: x - {k} y <= 0" for k in range(1, 151))
    claim = check(lp(rows, "General\n y"), "x 1000\ny 1").decisive
    assert [v["name"] for v in claim.facts["violations"]] == [f"r{k}" for k in range(1, 151)]
    assert claim.facts["violation_count"] == 150
    assert "and 145 more" in claim.details
    assert "referee explain" in claim.details[-1]


@pytest.mark.parametrize(
    ("limit", "x", "options", "reason"),
    [
        ("0.001", "0.001005", {}, "better-point"),
        ("0", "0.0000009", {}, None),
        ("0", "0.0000011", {}, "better-point"),
        ("0", "0.0000009", {"gap": "0"}, "better-point"),
        ("1", "1.000001", {"tolerance": "0"}, "better-point"),
        ("1", "1.000001", {"tolerance": "0", "gap": "0.01"}, None),
    ],
)
def test_the_gap_is_relative_with_a_floor(limit, x, options, reason):
    assert check(lp(f"r: x >= {limit}"), f"status: optimal\nx {x}", **options).reason == reason


def test_the_floor_grows_with_terms_that_cancel():
    problem = lp("r: x - y >= 0", "Bounds\n y = 1000000", "x - y")
    for x, reason in (("1000000001/1000", None), ("100000001/100", "better-point")):
        assert check(problem, f"status: optimal\nx {x}\ny 1000000").reason == reason


@pytest.mark.parametrize(
    ("stated", "given", "reason"),
    [(0.02, None, None), (0.01, None, "better-point"), (0.02, "0.001", "better-point")],
)
def test_an_answer_claims_the_gap_that_it_states(stated, given, reason):
    verdict = check(lp("r: x + y >= 100", "General\n x"), highs(stated, 102), gap=given)
    assert verdict.reason == reason
    if reason is None:
        assert verdict.headline == (
            "VERIFIED  within 2% of the optimum; the answer states a gap of 2%; "
            "a plan is better by 2 (2%)"
        )


@pytest.mark.parametrize("big_m", [100, 10**6, 10**12])
def test_a_big_m_in_the_objective_earns_no_gap(big_m):
    problem = lp("r: x >= 10", "Binary\n y", f"x - {big_m} y + {big_m}")
    assert check(problem, "status: optimal\nx 10\ny 1").reason is None
    assert check(problem, "status: optimal\nx 10.5\ny 1").reason == "better-point"


def test_a_switch_need_not_be_declared_binary():
    problem = lp("r: x + 1000000 y <= 1000008\n on: y - z = 0", "Bounds\n y <= 1\nBinary\n z")
    assert check(problem, "x 9\ny 1\nz 1").reason == "violated-constraint"


def test_a_stated_gap_excuses_no_leak():
    problem = lp("r: 0.000001 x >= 0.0001", "General\n x", "x + y")
    assert check(problem, highs(0.5, 95)).reason == "tolerance-leak"


@pytest.mark.parametrize(
    "answer", ["x 5\ny 0", "Stopped on time - objective value 5\n 0 x 5 0\n 1 y 0 0\n"]
)
def test_a_plan_alone_is_only_feasible(answer):
    problem = lp("r: x + y >= 1", "General\n x")
    assert check(problem, answer).headline == "VERIFIED  feasible; optimality was not claimed"
    assert check(problem, answer, claim="optimal").reason == "better-point"


def test_a_proved_optimum_says_so():
    assert check(AT_LEAST_ONE, "status: optimal\nx 1\ny 0").headline == "VERIFIED  optimal"


def test_a_stop_at_an_unstated_gap_says_so():
    problem = lp("r: x + y >= 1", "General\n x")
    answer = "Optimal (within gap tolerance) - objective value 5\n 0 x 5 0\n 1 y 0 0\n"
    verdict = check(problem, answer)
    assert verdict.headline.endswith("the solver stopped at a gap that it does not state")
    assert "--gap" in verdict.warnings[-1]
    assert check(problem, answer, gap="0.1").reason == "better-point"


def test_an_answer_that_claims_nothing_says_so():
    assert check(AT_LEAST_ONE, "status: undefined").headline == (
        "UNDECIDED  no-claim; the answer has no plan, and no status that could be proved"
    )


def test_a_large_sum_keeps_its_units():
    verdict = check(AT_LEAST_ONE, "x 894214337617.25\ny 0\n=obj= 894214337617.25")
    assert verdict.claims[1].evidence["summary"] == "894214337617"


def test_a_point_after_infeasible_claims_nothing():
    verdict = check(lp("r: x + y <= -1"), "x 5\ny 5", claim="infeasible")
    assert reasons(verdict) == {"infeasible": None}


def test_a_refutation_leads_with_the_gain_and_its_main_changes():
    problem = lp("a: x >= 1\n b: y >= 1\n c: z >= 1", objective="x + 100 y + 10 z")
    verdict = check(problem, "status: optimal\nx 9\ny 2\nz 2")
    assert verdict.headline.endswith("a plan is better by 118 (52%), mostly from y = 1")
    changes = verdict.decisive.facts["changes"]
    assert [(c["name"], c["gain"]) for c in changes] == [("y", "100"), ("z", "10"), ("x", "8")]


def test_an_unfinished_search_gives_the_gap_that_it_proved(monkeypatch):
    prove = optimal.prove

    def cut_short(*given):
        proof = prove(*given)
        proof.facts.bound = mpq(996, 1000)
        return proof._replace(limit="the time limit of 10 s was reached")

    monkeypatch.setattr(optimal, "prove", cut_short)
    verdict = check(AT_LEAST_ONE, "status: optimal\nx 1\ny 0")
    assert verdict.headline == "UNDECIDED  time-limit; feasible, and within 0.4% of the optimum"
    assert verdict.decisive.facts["gap"] == "1/250"
