"""`referee fuzz`, `selftest` and the generators."""

import json
import shlex
import subprocess
import sys
from collections import Counter

import pytest

from referee.fuzz.catalog import Domain, profiles_of
from referee.provers.enumeration import Refusal, best_point, derive_box
from tests.linear.support import lp, problem_of
from tests.proofs.support import feasible_points, solve, tiny_problem
from tests.runs.support import metadata_of, program, referee, require_solver, rows_of, unmeasured
from tests.support import referee_command
from tests.theories.support import z3_says

CLASSIC = ("milp", "--solver", "builtin", "--oracle", "enumeration", "--profile", "classic")


def fuzz(out, *arguments):
    return referee("fuzz", *arguments, "--out", out, "--jobs", 1)


def test_the_claim_is_bounded(tmp_path):
    assert fuzz(tmp_path / "out", *CLASSIC, "--count", 30, "--seed", 1, "--seed", 2) == 0
    claim = metadata_of(tmp_path / "out")["summary"]["claim"]
    assert "agreed with enumeration on 60 of 60 problems, seeds 1, 2, profile classic" in claim


@pytest.mark.parametrize(
    ("plant", "direction", "convicted"),
    [("drop-up-branch", "understated", "solver"), ("capped-box", "overstated", "oracle")],
)
def test_substitution_convicts_the_faulty_side(tmp_path, plant, direction, convicted):
    out = tmp_path / "out"
    assert fuzz(out, *CLASSIC, "--count", 60, "--plant", plant) == 1
    disputes = {(row["oracle"], row["convicted"]) for row in rows_of(out) if row["reason"]}
    assert disputes == {(direction, convicted)}
    (finding,) = map(json.loads, (out / "findings.jsonl").read_text().splitlines())
    assert len(problem_of((out / finding["folder"] / "problem.lp").read_text()).columns) <= 2
    assert referee_command(*shlex.split(finding["command"])[1:], cwd=out).returncode == 1


def test_shards_hold_the_problems_of_the_whole(tmp_path):
    for name, shard in (("whole", "0/1"), ("a", "0/2"), ("b", "1/2")):
        assert fuzz(tmp_path / name, *CLASSIC, "--count", 10, "--shard", shard) == 0
    assert referee("merge", tmp_path / "a", tmp_path / "b", "--out", tmp_path / "merged") == 0
    assert unmeasured(tmp_path / "merged") == unmeasured(tmp_path / "whole")


@pytest.mark.parametrize(("domain", "solver"), [("lp", "highs"), ("smt", "z3")])
def test_a_solver_against_itself(tmp_path, domain, solver):
    require_solver(solver)
    profile = "mixed" if domain == "lp" else "qf_lia"
    arguments = ("--solver", solver, "--profile", profile, "--count", 8, "--vary", "order")
    assert fuzz(tmp_path / "out", domain, *arguments) == 0
    assert "varying: order" in " ".join(metadata_of(tmp_path / "out")["summary"]["notes"])


def test_one_allowed_reason_does_not_pass_another_variant(tmp_path):
    solver = program(
        tmp_path / "solver",
        "import sys\nfor line in sys.stdin:\n    if '(check-sat' in line:\n"
        "        print('timeout' if '-x' in sys.argv else 'unknown', flush=True)",
    )
    flags = ("--solver", solver, "--count=1", "--vary-arg=-x", "--allow=solver-unknown")
    assert fuzz(tmp_path / "out", "smt", *flags) == 3
    assert [row["reason"] for row in rows_of(tmp_path / "out")] == ["solver-timeout"]


@pytest.mark.parametrize("family", ["linear", "smt"])
def test_selftest_catches_every_fault(family, capsys):
    assert referee("selftest", "--only", family) == 0
    assert "PASSED" in capsys.readouterr().out


def test_selftest_fails_if_a_fault_survives():
    assert referee("selftest", "--only", "linear", "--count", 1) == 1


def test_a_problem_depends_on_its_seed_and_index_alone():
    script = (
        "from referee.fuzz.catalog import *\n"
        "print([p.generate(7, 3) for d in Domain for p in profiles_of(d).values()])"
    )
    command = [sys.executable, "-c", script]
    here = [p.generate(7, 3) for domain in Domain for p in profiles_of(domain).values()]
    assert subprocess.check_output(command, text=True).strip() == str(here)


@pytest.mark.parametrize("status", ["infeasible", "unbounded"])
@pytest.mark.parametrize("domain", [Domain.LP, Domain.MILP])
def test_profiles_that_promise_a_status(domain, status):
    texts = [profiles_of(domain)[status].generate(1, index).text for index in range(15)]
    assert {solve(problem_of(text)).status for text in texts} == {status}


@pytest.mark.parametrize("name", ["qf_uf", "qf_lia", "qf_lra", "qf_bv", "qf_ax", "qf_dt"])
def test_smt_problems_have_both_answers(name):
    texts = [profiles_of(Domain.SMT)[name].generate(1, index).text for index in range(60)]
    answers = Counter(z3_says(text.split("(get-model)")[0])[0] for text in texts)
    assert answers.keys() == {"sat", "unsat"}
    assert min(answers.values()) >= 6


def test_enumeration_finds_what_looping_finds():
    for problem in map(tiny_problem, range(100)):
        points = feasible_points(problem)
        best = [point for value, point in points if value == points[0][0]] or [None]
        assert best_point(problem, derive_box(problem)) in best


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lp("r: x + y <= 5", "General\n x"), "not an integer"),
        (lp("r: x - y <= 5", "General\n x y"), "no upper bound"),
        (lp("r: x + y <= 5000", "General\n x y"), "more than 1,000,000"),
    ],
)
def test_enumeration_refuses_loudly(text, cause):
    with pytest.raises(Refusal, match=cause):
        derive_box(problem_of(text))
