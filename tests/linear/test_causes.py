"""An error names its true cause, and no text makes a reader slow."""

import pytest

from referee.limits import Deadline
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import InputError
from tests.linear.support import BAKERY, answer_of, lp, mps, problem_of, refusal

MPS = mps("NAME t | ROWS | N obj | L r | COLUMNS | x obj 1 r 2 | BOUNDS | UP b x 4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x 1\ny 2\n", "this is an answer, not a problem"),
        ("name,value\nx,1\n", "this is an answer, not a problem"),
        ("Optimal - objective value 3\n 0 x 1 0\n", "this is an answer, not a problem"),
        ("/* plan */\nmax: 3x + 2y;\nc: x + y <= 4;\n", "lp_solve's own LP format"),
        ("max: 3x + 2y;\nc: x + y <= 4;\n", "lp_solve's own LP format"),
        ("var x >= 0;\nmaximize z: x;\n", "AMPL or MathProg"),
        (lp("r: x <= 1", "Genral\n x"), ":5: 'Genral' is not a section: did you mean General?"),
        (lp("r: x <= 1", "Binary\n x\nGenral\n y"), ":7: 'Genral' is not a section"),
        (lp("r: x <= 1", "Bonds\n x <= 4"), ":5: 'Bonds' is not a section: did you mean Bounds?"),
        (lp("r: x <= 1").replace("Subject", "Subjct"), ":3: 'Subjct To' is not a section"),
        (lp("r: New York <= 1"), "'York' after 'New': a sign is missing, or a name has a space"),
        (MPS.replace("COLUMNS", "COLUMS"), "did you mean COLUMNS?"),
    ],
)
def test_a_problem_that_cannot_be_read(text, message):
    assert message in refusal(problem_of, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BAKERY, "this is a problem, not an answer"),
        (MPS, "this is a problem, not an answer"),
        ("Optimal - objective value 3 so far\n 0 cake 1 0\n", ":1: 'so far' follows the objective"),
        ("Welcome to the CBC MILP Solver\nVersion: 2.10\nTotal time 0.1\n", "this is CBC's log"),
        ("# Objective value = 1\nC0(3) 1\n", "export the problem as .mps"),
    ],
)
def test_an_answer_that_cannot_be_read(text, message):
    assert message in refusal(answer_of, BAKERY, text)


def test_a_name_that_only_has_a_bound_may_be_mistyped():
    (warning,) = problem_of(lp("r: x + y >= 1", "Bounds\n xx <= 4")).warnings
    assert warning.startswith("problem:6: 'xx' is read as a column, but no row or objective")


LONG = 100_000


@pytest.mark.parametrize(
    "filler", ["7" * LONG + "/" + "9" * LONG + "x", " " * LONG + "?", "[" * LONG], ids=len
)
def test_long_runs_of_one_character(filler):
    """Each took minutes where a pattern backtracked, so the deadline leaves room for any load."""
    problem, deadline = problem_of(lp()), Deadline(60)
    for start in ("x ", "status", "objective ", "Optimal - ", "c Problem:\nc ", "solution status:"):
        with pytest.raises(InputError):
            read_answer(Source("answer", start + filler), problem)
        deadline.check()
    for text in (lp("r: x <= " + filler), MPS.replace("r 2", "r " + filler), "min" + filler):
        with pytest.raises(InputError):
            read_problem(Source("problem", text))
        deadline.check()
