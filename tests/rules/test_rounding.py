"""Problems whose data were rounded: what a widening may excuse, and what it may not."""

import time

import numpy as np
import pytest
from gmpy2 import mpq
from scipy.optimize import linprog

import referee
from referee.judge.linear import optimal, rounded_optimal, solve
from referee.judge.linear.explain.conflict import conflict_of
from referee.linear.digits import is_rounded
from referee.linear.widening import confirmed, needed
from tests.linear.support import check, exact, lp, problem_of
from tests.rules.support import textbook, transport

LONG = "0.333333333333333"
RIGHT = "status: optimal\na 33.3333333333333\nb 33.3333333333333\nc 33.3333333333333\nall 100\n"


def thirds(share=LONG, rows="order: all >= 100", rest="", objective="2 a + 3 b + 4 c"):
    """Exactly, the only batch that splits into three such shares is the empty one."""
    shares = "\n ".join(f"r{part}: {part} - {share} all = 0" for part in "abc")
    return lp(f"{shares}\n mass: a + b + c - all = 0\n {rows}", rest, objective)


def batch(size, more=""):
    lines = [f"{part} {size * float(LONG)!r}" for part in "abc"]
    return "\n".join(["status: optimal", *lines, f"all {size}", more])


@pytest.mark.parametrize(
    ("number", "rounded"),
    [
        ("0.1234567891", True),
        ("1.234567891e-20", True),
        ("123456789.5", True),
        ("0.123456789", False),
        ("0.12500000000000", False),
        ("12345678912345", False),
        ("0.0000000000001", False),
    ],
)
def test_what_counts_as_rounded(number, rounded):
    for text in (
        lp(f"r: {number} x >= 1"),
        lp(f"r: x >= {number}"),
        lp("r: x >= 0", f"Bounds\n x <= {number}"),
        lp("r: x >= 0", objective=f"{number} x"),
    ):
        assert is_rounded(problem_of(text)) == rounded


def test_the_evidence_says_by_how_much():
    verdict = check(thirds(), RIGHT)
    assert verdict.headline == "VERIFIED  optimal to the rounding of the data"
    widening = verdict.claims[1].facts["widening"]
    assert {row: mpq(amount) for row, amount in widening["rows"].items()} == {"mass": mpq("1e-13")}


def test_a_tolerance_of_zero_widens_nothing():
    assert check(thirds(), RIGHT, tolerance="0").reason == "violated-constraint"
    assert check(thirds(), "status: infeasible", tolerance="0").reason is None


def test_short_numbers_are_judged_exactly():
    problem = lp("a: x >= 1\n b: x + 0.000000000001 y <= 1\n c: y >= 1")
    assert check(problem, "status: optimal\nx 1\ny 1").reason == "tolerance-leak"
    assert check(problem, "status: infeasible").reason is None


def test_a_miss_past_the_limit_is_a_leak():
    problem = thirds(rows="order: all >= 100\n cap: all <= 99.9999")
    assert check(problem, RIGHT).reason == "tolerance-leak"
    assert check(problem, "status: infeasible").reason is None


@pytest.mark.parametrize(
    ("share", "reason"), [("0.333333", "printed-precision"), ("0.33333", "tolerance-leak")]
)
def test_data_with_six_to_nine_digits(share, reason):
    assert check(thirds(share), RIGHT).reason == reason


def test_a_better_plan_may_need_the_widening_too():
    verdict = check(thirds(), batch(105))
    assert verdict.reason == "better-point"
    assert verdict.headline.endswith("to the rounding of the data")


@pytest.mark.parametrize(
    ("size", "reason"), [(100, None), (95, "better-point"), (1, "better-point")]
)
def test_where_the_only_exact_plan_is_empty(size, reason):
    problem = thirds(rows="cap: all <= 100", objective="- all")
    assert check(problem, batch(size)).reason == reason


def test_a_gain_that_grows_with_the_widening_refutes_nothing():
    rows = "order: all >= 100\n tie: 0.0000000001 z + 0.1234567890123 w <= 0"
    verdict = check(thirds(rows=rows, objective="all - 1000 z"), RIGHT + "z 0\nw 0\n")
    assert verdict.reason is None


def test_a_value_that_the_widening_buys_is_not_verified():
    problem = lp(f"tie: 0.0000000001 x + {LONG} y <= 0", objective="- x")
    assert check(problem, "status: optimal\nx 5\ny 0").outcome != "verified"


@pytest.mark.parametrize(
    ("plan", "reason"),
    [("all 100|small 0|large 1", None), ("all 100|small 1|large 1", "better-point")],
)
@pytest.mark.parametrize("digits", [8, 15])
def test_with_integers(plan, reason, digits):
    rows = "order: all >= 100\n room: all - 60 small - 1000000000 large <= 0"
    problem = thirds(LONG, rows, "Binary\n small large", "a + 5 small + 9 large")
    shares = [f"{part} {100 / 3:.{digits}g}" for part in "abc"]
    assert (
        check(problem, "\n".join(["status: optimal", *shares, *plan.split("|")])).reason == reason
    )


@pytest.mark.parametrize("big_m", [10**6, 10**12])
@pytest.mark.parametrize("quick", [0, 1000])
@pytest.mark.parametrize("rest", ["", "Binary\n z"])
def test_no_widening_opens_a_continuous_switch(monkeypatch, big_m, quick, rest):
    monkeypatch.setattr(rounded_optimal, "_QUICK", quick)
    rows = f"link: x - {big_m} y <= 0\n switch: y - z <= 0\n shut: z <= 0\n cap: x <= 4"
    problem = lp(rows, rest, f"- {LONG} x")
    assert check(problem, f"status: optimal\nx 4\ny 4/{big_m}\nz 0").reason == "tolerance-leak"


@pytest.mark.parametrize("unit", [1, 1e9, 1e12])
def test_a_budget_that_is_a_float_sum_of_whole_terms(unit):
    for seed in range(4):
        costs = (np.random.default_rng(seed).uniform(1, 9, 5) * unit).tolist()
        terms = " + ".join(f"{cost!r} y{j}" for j, cost in enumerate(costs))
        names = [f"y{j}" for j in range(5)]
        rest, objective = "Binary\n " + " ".join(names), "- " + " - ".join(names)
        plan = "\n".join(["status: optimal", *(f"{name} 1" for name in names)])
        assert check(lp(f"r: {terms} <= {sum(costs)!r}", rest, objective), plan).reason is None
        short = lp(f"r: {terms} <= {sum(costs) - 0.1!r}", rest, objective)
        assert check(short, plan).reason == "violated-constraint"


def test_a_limit_that_a_float_took_from_a_big_m():
    rng = np.random.default_rng(0)
    for hours in rng.uniform(1, 2, 50).tolist():
        problem = lp(f"r: x - y + 1000000000000 z <= {1e12 - hours!r}", "Binary\n z")
        assert check(problem, f"x 0\ny {hours!r}\nz 1").reason is None
        assert check(problem, f"x 0\ny {hours - 0.001!r}\nz 1").reason == "violated-constraint"


@pytest.mark.parametrize(("size", "reason"), [(100, None), (105, "better-point")])
def test_with_a_quadratic_objective(size, reason):
    assert check(thirds(objective="[ 2 a ^ 2 + 2 b ^ 2 ] / 2"), batch(size)).reason == reason


def test_a_large_problem_starts_from_the_answer_itself(monkeypatch):
    monkeypatch.setattr(rounded_optimal, "_QUICK", 0)
    monkeypatch.delattr(optimal, "prove")
    assert referee.check(*textbook(transport, 0)).outcome == "verified"


def test_the_certificate_states_the_widened_problem(tmp_path):
    (tmp_path / "p.lp").write_text(thirds())
    (tmp_path / "p.vipr").write_text(check(thirds(), RIGHT).claims[1].artifact.text)
    verdict = referee.verify(tmp_path / "p.lp", tmp_path / "p.vipr")
    assert verdict.outcome == "verified"
    assert list(verdict.claims[0].facts["widening"]["rows"]) == ["mass"]


@pytest.mark.parametrize("status", ["infeasible", "unbounded", "infeasible-or-unbounded"])
def test_a_conflict_of_rounding_decides_no_status(status):
    assert check(thirds(), f"status: {status}").reason == "rounded-data"


@pytest.mark.parametrize("is_slow", [False, True])
def test_solve_names_a_conflict_of_rounding_however_long_it_takes_to_narrow(is_slow, monkeypatch):
    def narrow(problem, facts, options):
        conflict = conflict_of(problem, facts, options)
        if is_slow:
            time.sleep(options.deadline.remaining())
        return conflict

    monkeypatch.setattr(solve, "conflict_of", narrow)
    solution = referee.solve(problem_of(thirds()), time_limit=4)
    assert str(solution).startswith("INFEASIBLE  to the last digit only")


def test_a_bound_of_rounding_does_not_refute_unbounded():
    open_ended = thirds(rows="", objective="- all")
    assert check(open_ended, "status: unbounded").reason == "rounded-data"
    assert check(open_ended, "status: unbounded", tolerance="0").reason == "proven-bounded"
    capped = thirds(rows="cap: all <= 100", objective="- all")
    assert check(capped, "status: unbounded").reason == "proven-bounded"


def test_rows_that_meet_only_by_rounding_do_not_refute_infeasible():
    problem = lp(f"a: x - {LONG} y >= 1\n b: 3 x - y <= 0")
    assert check(problem, "status: infeasible").reason == "rounded-data"
    assert check(problem, "status: infeasible", tolerance="0").reason == "feasible-point"


def test_a_ray_of_rounding_does_not_refute_optimal():
    """The dual of a balanced transport problem is exactly unbounded."""
    for seed in range(5):
        model = transport(np.random.default_rng(seed))
        dual = {"c": -model["b_eq"], "A_ub": model["A_eq"].T, "b_ub": model["c"]}
        dual["bounds"] = (None, None)
        assert referee.check(dual, linprog(**dual)).outcome != "refuted"
        problem, idle = referee.linear_problem(**dual), [0] * len(dual["c"])
        assert referee.check(problem, idle, claim="optimal").reason == "better-point"


@pytest.mark.parametrize(
    ("amounts", "holds"),
    [
        ({3: "2e-13"}, True),
        ({3: "2e-13", 0: "1e-8"}, True),
        ({3: "1.9e-13"}, False),
        ({0: "1e-8"}, False),
        ({3: "2.1e-7"}, False),
        ({3: "2e-13", 0: "-1e-20"}, False),
    ],
)
def test_a_stated_widening_is_confirmed_or_not(amounts, holds):
    point = exact(*["33.3333333333333"] * 3, 100)
    stated = {row: mpq(amount) for row, amount in amounts.items()}
    assert (confirmed(problem_of(thirds()), stated, point) is not None) == holds


def test_only_rows_are_widened():
    problem = problem_of(lp(f"r: x + y >= {LONG}", "General\n y"))
    assert needed(problem, exact("0.333333333333", 0))
    assert needed(problem, exact("0.33333333", 0)) is None
    assert needed(problem, exact("-1e-15", 1)) is None
    assert needed(problem, exact(1, "1e-15")) is None
