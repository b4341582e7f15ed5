import gzip
import sys

import pytest

from tests.runs.support import SAT, UNSAT, outcomes, referee, require_solver, rows_of, run

LP = """Maximize
 obj: 3 x + 2 y
Subject To
 r: 2 x + 2 y <= 9
Bounds
 x <= 3
 y <= 5
Generals
 x y
End
"""
MPS = """NAME m
OBJSENSE
    MAX
ROWS
 N obj
 L r
COLUMNS
 x obj 1 r 1
 y obj 2 r 1
RHS
 RHS r 4
BOUNDS
 LO B x -4
 UP B y 3
ENDATA
"""
INFEASIBLE = "Minimize\n obj: x\nSubject To\n a: x + y >= 3\n b: x + y <= 2\nEnd\n"
TWO_QUERIES = """(set-option :print-success false)
(set-logic QF_BV)
(set-info :status unsat)
(declare-const x (_ BitVec 4))
(push 1)
(assert (bvult x x))
(check-sat)
(get-model)
(pop 1)
(set-info :status sat)
(assert (= (bvadd x #x1) #x0))
(echo "unsat")
(check-sat)
(exit)
"""


@pytest.mark.parametrize("solver", ["z3", "cvc5", "yices", "bitwuzla", "builtin"])
def test_smt_solver(solver, tmp_path):
    require_solver(solver)
    (tmp_path / "a.smt2").write_bytes(b"\xef\xbb\xbf" + SAT.replace("\n", "\r\n").encode())
    (tmp_path / "b.smt2.gz").write_bytes(gzip.compress(UNSAT.encode()))
    if solver != "builtin":
        (tmp_path / "c.smt2").write_text(TWO_QUERIES)
    out = tmp_path / "out"
    run(solver, out, tmp_path)
    first, second, *rest = rows_of(out)
    assert [(row["answer"], row["verdict"]) for row in (first, second)] == [
        ("sat", "verified"),
        ("unsat", "verified"),
    ]
    for row in rest:
        assert row["answer"] == row["declared_status"] == "unsat sat"
        assert row["reason"] in ("", "unsupported", "no-evidence")
    assert (out / second["folder"] / "response.rsmt2").read_text().split() == ["unsat"]
    assert (
        referee("check", *(out / first["folder"] / f for f in ("problem.smt2", "response.rsmt2")))
        == 0
    )


@pytest.mark.parametrize("solver", ["highs", "scip", "cbc", "glpk", "lp_solve", "builtin"])
def test_linear_solver_timed_and_then_validated(solver, tmp_path):
    require_solver(solver)
    for name, text in {"a.lp": LP, "b.mps": MPS, "c.lp": INFEASIBLE}.items():
        (tmp_path / name).write_text(text)
    assert run(solver, tmp_path / "all", tmp_path) == 0
    answers = ["optimal", "optimal", "infeasible"]
    assert [row["answer"] for row in rows_of(tmp_path / "all")] == answers
    assert run(solver, tmp_path / "timed", tmp_path, "--timing") == 3
    assert [row["answer"] for row in rows_of(tmp_path / "timed")] == answers


def test_lp_solve_gets_the_objective_constant_with_its_sign(tmp_path):
    require_solver("lp_solve")
    (tmp_path / "a.lp").write_text("Minimize\n obj: x + 7\nSubject To\n r: x >= 1\nEnd\n")
    assert run("lp_solve", tmp_path / "out", tmp_path / "a.lp") == 0


def test_an_option_that_z3_does_not_know_leaves_its_answer_standing(tmp_path):
    require_solver("z3")
    (tmp_path / "option.smt2").write_text("(set-option :incremental true)\n" + SAT)
    run("z3", tmp_path / "out", tmp_path)
    assert outcomes(tmp_path / "out") == {"option": "verified"}


def test_a_wheel_runs_under_another_python(tmp_path, capsys):
    marker = tmp_path / "used"
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\ntouch "{marker}"\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    (tmp_path / "a.lp").write_text(LP)
    assert run("highs", tmp_path / "out", tmp_path / "a.lp", "--solver-python", python) == 0
    assert marker.exists()


def test_solvers_lists_versions_and_how_to_get_the_rest(tmp_path, capsys):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    python.chmod(0o755)
    assert referee("solvers", "--solver-python", python) == 0
    assert "not installed: pip install z3-solver" in capsys.readouterr().out
    assert referee("solvers") == 0
    assert "HiGHS 1." in capsys.readouterr().out
