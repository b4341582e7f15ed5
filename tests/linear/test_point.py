"""Each kind of constraint, just inside and just outside the tolerance."""

import random

import pytest
from gmpy2 import mpq

from referee.linear.point import is_feasible
from referee.linear.write import mps_text
from tests.linear.support import check, lp, mps, problem_of
from tests.proofs.support import feasible_points, tiny_problem

INTEGERS = "General\n x y"
SWITCH = lp("r: z = 1 -> x <= 2", "Binary\n z")
SET = "SOS\n s: S{}:: x:1 y:2 z:3"
QUADRATIC_ROW = "ROWS|N c|L r|COLUMNS|x r 1|RHS|s r 6|QCMATRIX r|x x 1"
SEMI = lp("r: y >= 0", "Bounds\n 2 <= x <= 5\nSemi-continuous\n x")


@pytest.mark.parametrize(
    ("problem", "inside", "outside"),
    [
        (lp("r: x <= 0"), "x 1/100000", "x 1/99999"),
        (lp("r: - x >= 0"), "x 1/100000", "x 1/99999"),
        (lp("r: x >= 1000"), "x 999.99", "x 999.989"),
        (lp("r: x = 1000"), "x 1000.01", "x 1000.011"),
        (lp("r: x - y <= 0"), "x 100000|y 99999", "x 100000|y 99998.9"),
        (lp("r: x - y >= 0"), "x 100000|y 100001", "x 100000|y 100001.1"),
        (lp("r: x - y <= 0", INTEGERS), "x 1000000|y 1000000", "x 1000005|y 1000000"),
        (lp("r: x - y >= 0", INTEGERS), "x 1000000|y 1000000", "x 1000000|y 1000001"),
        (lp("r: x - 1000000 y <= 0", INTEGERS), "x 1|y 1", "x 1|y 0"),
        (lp("r: x + 1000000 y <= 1000008", "Binary\n y"), "x 8.00008|y 1", "x 8.0001|y 1"),
        (lp("r: x + 1000000 y <= 1000008", "Bounds\n y = 1"), "x 8.00008|y 1", "x 8.0001|y 1"),
        (lp("r: y >= 0", "Bounds\n x <= 1000000\n" + INTEGERS), "x 1000000", "x 1000001"),
        (lp("r: y >= 0"), "x -0.00001", "x -0.000011"),
        (lp("r: y >= 0", "Bounds\n x <= 1000"), "x 1000.01", "x 1000.011"),
        (lp("r: y >= 0", "Bounds\n x >= 1000"), "x 999.99", "x 999.989"),
        (lp("r: y >= 0", INTEGERS), "x 1000.00001", "x 1000.000011"),
        (lp("r: y >= 0", INTEGERS), "x 999.99999", "x 999.999989"),
        (SWITCH, "x 3|z 0", "x 3|z 1"),
        (SWITCH, "x 2|z 1", "x 3|z 0.99999"),
        (SEMI, "x 0", "x 1"),
        (SEMI, "x 0.00001", "x 0.000011"),
        (SEMI, "x 5", "x 6"),
        (lp("r: z >= 0", SET.format(1)), "x 1|y 0.00001", "x 1|y 0.000011"),
        (lp("r: z >= 0", SET.format(2)), "y 1|z 2", "x 1|z 2"),
        (lp("r: z >= 0", SET.format(2)), "x 2|y 1", "x 3|y 2|z 1"),
        (lp("r: [ x * y ] - z <= 0", "General\n z"), "x 1.5|y 2|z 3", "x 1.5|y 2|z 2"),
        (lp("r: z + [ - x * y ] <= 0", "General\n z x"), "x 2|y 1.5|z 3", "x 2|y 1.4|z 3"),
        (mps(QUADRATIC_ROW), "x 2", "x 3"),
        (lp("r: x + [ x ^ 2 + 2 x * y ] <= 10"), "x 2|y 1", "x 2|y 1.001"),
    ],
)
def test_feasibility(problem, inside, outside):
    assert check(problem, inside.replace("|", "\n")).reason is None
    assert check(problem, outside.replace("|", "\n")).reason == "violated-constraint"


def test_a_tolerance_of_zero_is_exact():
    problem = lp("r: 3 x = 1")
    assert check(problem, "x 1/3", tolerance="0").reason is None
    claim = check(problem, "x 0.333333", tolerance="0").decisive
    assert "may be the cause" in claim.details[0]


@pytest.mark.parametrize(
    ("objective", "right", "wrong"),
    [
        ("x", "1000.01", "1000.011"),
        ("x", "999.99", "999.989"),
        ("x + 7", "1007", "1000"),
        ("x - y", "0.01", "0.011"),
        ("0 x", "0.00001", "0.000011"),
        ("[ 4 x * y ] / 2", "2000000", "4000000"),
    ],
)
def test_the_objective(objective, right, wrong):
    problem = lp("r: x + y >= 0", objective=objective)
    assert check(problem, f"=obj= {right}\nx 1000\ny 1000").reason is None
    assert check(problem, f"=obj= {wrong}\nx 1000\ny 1000").reason == "wrong-objective"


def test_packed_rows_agree_with_looping():
    rng = random.Random(0)
    for problem in map(tiny_problem, range(60)):
        feasible = [point for _, point in feasible_points(problem)]
        others = [tuple(rng.randint(-4, 5) for _ in problem.columns) for _ in range(10)]
        packed = problem_of(mps_text(problem))
        for point in feasible[:5] + others:
            assert is_feasible(packed, list(map(mpq, point))) == (point in feasible)


def test_a_solver_that_reads_the_file_its_own_way_is_not_refuted():
    problem = mps("ROWS|N c|G r|COLUMNS|x c 1 r 1|RHS|s r -5|BOUNDS|UP b x -1")
    by_cbc = "Optimal - objective value -5\n 0 x -5 0\n"
    assert check(problem, by_cbc, prove=False).reason == "ambiguous-convention"
    assert check(problem, by_cbc.replace("-5", "-6"), prove=False).outcome == "refuted"
    assert check(problem, "x -5").outcome == "refuted"
