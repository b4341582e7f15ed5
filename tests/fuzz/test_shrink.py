"""`referee shrink` keeps the failure, and drops what does not matter."""

import json

from referee.fuzz.smt.shrinker import shrink
from tests.linear.support import problem_of
from tests.runs.support import referee
from tests.support import EXAMPLES
from tests.theories.support import z3_says

PAYROLL = """\
; Confidential
(declare-const salary Int)
(declare-const bonus Int)
(declare-const secret Bool)
(define-fun twice ((amount Int)) Int (* 2 amount))
(assert (! (or secret (> (twice bonus) 100)) :named policy))
(assert (let ((share (div salary 7))) (and (= salary (- 20)) (= bonus (+ share 1000)))))
(check-sat)
"""


def shrunk(capsys, problem, out, *arguments):
    status = referee("shrink", problem, "--solver", "builtin", "--out", out, "--json", *arguments)
    return status, json.loads(capsys.readouterr().out)


def test_a_linear_problem(tmp_path, capsys):
    out, plant = tmp_path / "small.mps", ("--plant", "flipped-sign")
    status, told = shrunk(capsys, EXAMPLES / "plan.lp", out, *plant, "--anonymize")
    assert status == 1
    assert len(problem_of(out.read_text()).columns) <= 2
    assert not any(name in out.read_text() for name in ("chairs", "tables", "wood", "profit"))
    again = shrunk(capsys, out, tmp_path / "again.mps", *plant, "--max-calls", 0)
    assert (again[0], again[1]["reason"]) == (1, told["reason"])


def test_an_smt_problem(tmp_path, capsys):
    problem, out = tmp_path / "payroll.smt2", tmp_path / "small.smt2"
    problem.write_text(PAYROLL)
    status, told = shrunk(capsys, problem, out, "--plant", "truncating-div", "--anonymize")
    assert (status, told["reason"]) == (1, "invalid-model")
    small = out.read_text()
    assert "div" in small and small.count("assert") == 1 and len(small) < len(PAYROLL) / 3
    assert not any(name in small for name in ("Confidential", "salary", "bonus", "policy"))
    assert problem.read_text() == PAYROLL


def test_a_right_answer_leaves_nothing_to_shrink(tmp_path, capsys):
    assert shrunk(capsys, EXAMPLES / "plan.lp", tmp_path / "small.lp")[0] == 0
    assert not (tmp_path / "small.lp").exists()


def test_every_candidate_is_a_valid_script():
    tried = []

    def still_fails(text):
        tried.append(text)
        return "(* " in text and "check-sat" in text

    assert len(shrink(PAYROLL, still_fails)) < 80
    assert all(z3_says(text) in (["sat"], ["unsat"], []) for text in tried)
