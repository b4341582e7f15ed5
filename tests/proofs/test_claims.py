"""Optimal, infeasible and unbounded, each true and false, and with the prover broken."""

import random

import pytest
from gmpy2 import mpq

import referee
from referee.linear.write import lp_text
from referee.provers.linear import guide, model, proof, result
from tests.linear.support import check, lp, reasons
from tests.proofs.support import feasible_points, point_text, tiny_problem
from tests.support import EXAMPLES

BOUNDED = lp("r: x + y >= 1")
INFEASIBLE = lp("r: x + y <= -1")
UNBOUNDED = lp("r: x - y <= 1", objective="- x")


@pytest.mark.parametrize(
    ("problem", "status", "reason"),
    [
        (INFEASIBLE, "infeasible", None),
        (BOUNDED, "infeasible", "feasible-point"),
        (UNBOUNDED, "infeasible", "feasible-point"),
        (UNBOUNDED, "unbounded", None),
        (BOUNDED, "unbounded", "proven-bounded"),
        (INFEASIBLE, "unbounded", "proven-infeasible"),
        (INFEASIBLE, "infeasible-or-unbounded", None),
        (UNBOUNDED, "infeasible-or-unbounded", None),
        (BOUNDED, "infeasible-or-unbounded", "proven-bounded"),
    ],
)
def test_statuses(problem, status, reason):
    assert check(problem, f"status: {status}\n").reason == reason


def test_no_point_of_an_unbounded_problem_is_optimal():
    assert check(UNBOUNDED, "status: optimal\nx 1\ny 0\n").reason == "better-point"


@pytest.mark.parametrize(
    ("x", "gap", "reason"),
    [
        ("1000001/1000000", None, None),
        ("1001/1000", None, "better-point"),
        ("1001/1000", "0.01", None),
        ("1000001/1000000", "0", "better-point"),
        ("999999/1000000", "0", "tolerance-leak"),
    ],
)
def test_the_gap(x, gap, reason):
    assert check(BOUNDED, f"status: optimal\nx {x}\ny 0\n", gap=gap).reason == reason


def test_a_big_m_lets_a_fixed_cost_leak():
    problem = lp("need: x >= 5\n link: x - 10000000 y <= 0", "Binary\n y", "x + 1000 y")
    verdict = check(problem, "status: optimal\nx 5\ny 1/2000000\n")
    assert reasons(verdict)["feasible"] == "tolerance-leak"


def test_a_point_that_only_the_tolerance_admits():
    problem = lp("a: x >= 1\n b: x <= 0.9999999")
    assert check(problem, "status: optimal\nx 1\ny 0\n").reason == "tolerance-leak"


def test_an_sos_model():
    problem = lp("r: x + y >= 1", "SOS\n s: S1:: x:1 y:2", "x + 2 y")
    assert check(problem, "status: optimal\nx 0\ny 1\n").reason == "better-point"
    assert check(problem, "status: optimal\nx 1\ny 0\n").reason is None


def test_the_refuting_point_is_a_file_that_check_reads(tmp_path):
    verdict = referee.check(EXAMPLES / "plan.lp", EXAMPLES / "plan.wrong.sol")
    (tmp_path / "better.sol").write_text(verdict.decisive.artifact.text)
    again = referee.check(EXAMPLES / "plan.lp", tmp_path / "better.sol", tolerance=0)
    assert again.outcome == "verified"


def test_without_a_proof_the_headline_says_what_was_left_out():
    verdict = referee.check(EXAMPLES / "plan.lp", EXAMPLES / "plan.wrong.sol", prove=False)
    assert verdict.headline == "VERIFIED (optimality not checked)"
    assert verdict.not_checked == ("optimal",)


@pytest.mark.parametrize(
    ("objective", "reason"),
    [("", "printed-precision"), ("=obj= 1", None), ("=obj= 1.09", "better-point")],
)
def test_a_point_with_too_few_digits(objective, reason):
    problem = lp("a: 3 x >= 1000000\n b: 3 y <= 999997", objective="x - y")
    answer = f"status: optimal\n{objective}\nx 333333.3\ny 333332.3\n"
    assert reasons(check(problem, answer))["optimal"] == reason


def test_a_search_that_is_cut_short_says_what_it_proved():
    rng = random.Random(0)
    rows = [[rng.randint(0, 99) for _ in range(40)] for _ in range(5)]
    slack = [[(i == k) * sign for k in range(5) for sign in (1, -1)] for i in range(5)]
    market_split = referee.linear_problem(
        [0] * 40 + [1] * 10,
        A_eq=[row + extra for row, extra in zip(rows, slack, strict=True)],
        b_eq=[sum(row) // 2 for row in rows],
        bounds=[(0, 1)] * 40 + [(0, None)] * 10,
        integrality=1,
    )
    with pytest.raises(referee.Undecided, match="time limit") as caught:
        referee.solve(market_split, time_limit=1)
    assert caught.value.reason == "time-limit"


def priced(dual):
    return (
        "Model status\nOptimal\n\n# Primal solution values\nFeasible\nObjective 1\n"
        "# Columns 2\nx 1\ny 0\n# Rows 1\nr 1\n\n# Dual solution values\nFeasible\n"
        f"# Columns 2\nx {1 - dual}\ny {1 - dual}\n# Rows 1\nr {dual}\n"
    )


@pytest.mark.parametrize(
    ("dual", "reason"), [(1, None), (-1, "wrong-prices"), (2, "wrong-prices"), (0, "wrong-prices")]
)
def test_prices_are_a_claim_of_their_own(dual, reason):
    found = reasons(check(BOUNDED, priced(dual)))
    assert (found["prices"], found["optimal"]) == (reason, None)


def judgements(seeds):
    """Pairs of the true outcome and ours."""
    for seed in seeds:
        problem = tiny_problem(seed)
        points, text = feasible_points(problem), lp_text(problem)
        answers = {"status: infeasible\n": not points}
        for value, point in points[:2]:
            answers[point_text(problem, point)] = value == points[0][0]
        for answer, is_true in answers.items():
            verdict = check(text, answer, gap="0", search_seconds=0.5)
            yield "verified" if is_true else "refuted", verdict.outcome


def test_verdicts_are_those_of_looping():
    assert set(judgements(range(100))) == {("verified", "verified"), ("refuted", "refuted")}


def test_a_wrong_guide_costs_no_verdict(monkeypatch):
    rng = random.Random(0)
    duals, solve = guide.Guide.duals, guide.Guide.solve

    def wrong_duals(self, error):
        return {row: value * rng.randint(-2, 2) for row, value in duals(self, error).items()}

    def wrong_status(self):
        return rng.choice([solve(self), *guide.Guess])

    monkeypatch.setattr(guide.Guide, "duals", wrong_duals)
    monkeypatch.setattr(guide.Guide, "solve", wrong_status)
    monkeypatch.setattr(guide.Guide, "integer_point", lambda self, _: [1.0] * 4)
    assert all(truth == ours for truth, ours in judgements(range(40)))


def round_too_far(monkeypatch):
    right = proof.rounded
    for module in (proof, model):
        monkeypatch.setattr(module, "rounded", lambda rhs, sense: right(rhs, sense) + sense)


def lose_a_row(monkeypatch):
    right = model.Model.__init__

    def without_it(self, problem):
        problem.rows = problem.rows[1:]
        right(self, problem)

    monkeypatch.setattr(model.Model, "__init__", without_it)


def move_the_point(monkeypatch):
    right = result.Result.__init__

    def moved(self, model, conclusion, point=None, *rest):
        right(self, model, conclusion, point and [x + mpq(1) for x in point], *rest)

    monkeypatch.setattr(result.Result, "__init__", moved)


@pytest.mark.parametrize("sabotage", [round_too_far, lose_a_row, move_the_point])
def test_a_broken_prover_gives_no_wrong_verdict(monkeypatch, sabotage):
    sabotage(monkeypatch)
    pairs = list(judgements(range(25)))
    assert all(ours in (truth, "undecided") for truth, ours in pairs)
    assert any(ours == "undecided" for _, ours in pairs)
