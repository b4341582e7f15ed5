"""`referee solve` on linear problems, against looping, HiGHS and known answers."""

import json
import os
import subprocess
import sys
from fractions import Fraction

import pytest

import referee
from referee.linear.write import mps_text
from tests.linear.support import lp, portable, problem_of, quiet_highs, random_problem
from tests.proofs.support import optimum, solve, tiny_problem
from tests.support import EXAMPLES, referee_command


def test_integer_optima_are_those_of_looping():
    problems = [tiny_problem(seed) for seed in range(300)]
    expected = [optimum(problem) for problem in problems]
    assert [solve(problem).objective for problem in problems] == expected
    assert 30 < expected.count(None) < 270


@pytest.mark.parametrize("integers", [False, True])
def test_optima_and_prices_are_near_those_of_highs(tmp_path, integers):
    for seed in range(40):
        path = tmp_path / "problem.mps"
        path.write_text(mps_text(portable(random_problem(seed, integers))))
        peer = quiet_highs(path)
        peer.run()
        solution = referee.solve(path)
        assert float(solution.objective) == pytest.approx(peer.getObjectiveValue(), rel=1e-4)
        assert bool(solution.prices) != integers


def test_a_price_is_what_one_more_unit_is_worth():
    def solved(wood):
        return referee.solve(
            referee.linear_problem([45, 80], [[5, 20], [10, 15]], [wood, 450], maximize=True)
        )

    assert solved(400).objective == 2200
    assert solved(400).prices == {"ub0": solved(401).objective - 2200, "ub1": 4}
    assert solved(400).slacks == {"ub0": 0, "ub1": 0}


def test_a_negative_right_hand_side_needs_a_phase_one():
    problem = referee.linear_problem([1, 1], [[1, 1], [-1, 0]], [10, -5], maximize=True)
    solution = referee.solve(problem)
    assert (solution.status, solution.objective) == ("optimal", 10)
    assert isinstance(solution.objective, Fraction)


def test_beales_problem_does_not_cycle():
    rows = [["1/4", -8, -1, 9], ["1/2", -12, "-1/2", 3], [0, 0, 1, 0]]
    problem = referee.linear_problem(["-3/4", 20, "-1/2", 6], rows, [0, 0, 1])
    assert referee.solve(problem).objective == Fraction(-5, 4)


FREE_INTEGERS = "Bounds\n x free\n y free\nGeneral\n x y"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (lp("r: 2 x - 4 y = 1", FREE_INTEGERS), "infeasible"),
        (lp("r: 1 <= 3 x - 3 y <= 2", FREE_INTEGERS), "infeasible"),
        (lp("r: 2 x - 4 y = 2", FREE_INTEGERS), "unbounded"),
        (lp("r: x - y <= 1", objective="- x"), "unbounded"),
        (lp("r: x >= 1", "Bounds\n 2 <= y <= 1"), "infeasible"),
        (lp("r: 1e-30 x + 1e15 y >= 1e-20"), "optimal"),
        (
            lp("r: 7 x - 11 y = 1", "Bounds\n x <= 2147483647\nGeneral\n x y", "- x"),
            "optimal",
        ),
    ],
)
def test_statuses(text, status):
    assert solve(problem_of(text)).status == status


def test_an_infeasible_lp_names_only_the_rows_that_conflict():
    text = lp("low: x + y <= 1\n idle: x - y <= 7\n high: x + y >= 2")
    assert solve(problem_of(text)).conflict == ("low", "high")


def test_a_conflict_in_the_last_digit_is_called_rounding():
    rows = "a: x = 0.30000000000000004\n b: y = 0.1\n sum: x + y = 0.4"
    solution = solve(problem_of(lp(rows)))
    assert solution.status == "infeasible"
    assert "only in the rounding of the data" in str(solution)
    explanation = referee.explain(problem_of(lp(rows)))
    assert explanation.status == "optimal"
    assert "only in the rounding of the data" in str(explanation)
    assert "rounding" not in str(solve(problem_of(lp(rows.replace("0.4", "0.5")))))


def test_a_set_and_a_convex_objective_are_solved_without_prices():
    chosen = solve(problem_of(lp("r: x + y >= 1\n s: x - y <= 0.5", "SOS\n s: S1:: x:1 y:2")))
    assert (chosen.values, chosen.prices) == ({"x": 0, "y": 1}, {})
    curved = solve(problem_of(lp("r: x + y >= 3", objective="[ 2 x ^ 2 + 4 y ^ 2 ] / 2")))
    assert (curved.objective, curved.values, curved.prices) == (6, {"x": 2, "y": 1}, {})


def test_the_command_prints_exact_numbers_and_saves_a_proof(tmp_path):
    proof = tmp_path / "plan.vipr"
    done = referee_command("solve", EXAMPLES / "plan.lp", "--json", "--certificate", proof)
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["status"], printed["objective"]) == (0, "optimal", "2420")
    assert printed["values"] == {"chairs": "20", "tables": "5", "cabinets": "8"}
    assert referee_command("verify", EXAMPLES / "plan.lp", proof).returncode == 0


def test_a_search_without_time_is_undecided():
    assert referee_command("solve", EXAMPLES / "plan.lp", "--time-limit", 0).returncode == 3


@pytest.mark.parametrize("words", [["solve"], ["check", EXAMPLES / "plan.sol"]])
def test_a_proof_is_saved_though_nobody_reads_and_never_over_the_problem(tmp_path, words):
    problem, text = tmp_path / "plan.lp", (EXAMPLES / "plan.lp").read_text()
    problem.write_text(text)
    arguments = [words[0], problem, *words[1:], "--certificate"]
    assert referee_command(*arguments, problem).returncode == 2
    assert problem.read_text() == text
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "referee", *arguments, tmp_path / "proof.vipr"]
    subprocess.run(command, stdout=writer, check=False)
    os.close(writer)
    assert referee.verify(problem, tmp_path / "proof.vipr").outcome == "verified"
