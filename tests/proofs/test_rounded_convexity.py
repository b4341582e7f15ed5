"""Squares that are raised for rounding must buy nothing."""

import pytest

from referee.judge.linear.replay import replay
from referee.judge.linear.solve import solve_problem
from referee.judge.solution import Unfinished
from referee.source import Source
from tests.linear.support import check, lp, problem_of
from tests.proofs.test_extensions import PATIENT, portfolio

# Both fall for ever along x = y.
THIRDS = "- x + [ 0.6666666666666666 x^2 - 1.3333333333333335 x*y + 0.6666666666666666 y^2 ] / 2"
VALLEY = lp("r: x + y >= 0", "", THIRDS)
FLAT = "Minimize\n - 0.001 x + [ {square} x^2 - 4 x*y + 2 y^2 ] / 2\nst\n r: y >= 0.3333333333\nEnd"
RAISED = """\
VER referee-1 VAR 2 x y INT 0 OBJ min 1 0 -1/1000
CON 3 2 x G 0 1 0 1 y G 0 1 1 1 r G 0.3333333333 1 1 1
QUAD 3 0 0 1.000000001 0 1 -2 1 1 1 COND 0 SQUARES 1 1 2 0 1 1 -1
RTP range -250 inf SOL {solutions} DER 1
plane G -250 OBJ {{ tan 2 0 500000 1 500000 }} -1
"""


def replayed(square, solutions="1 best 2 0 500000 1 500000"):
    certificate = Source("certificate", RAISED.format(solutions=solutions))
    return replay(problem_of(FLAT.format(square=square)), certificate).claims[0]


def test_short_products_are_not_raised():
    assert "the objectives differ" in replayed("2").summary


def test_a_bound_that_only_the_raise_gives_is_dropped():
    claim = replayed("2.000000000002")
    assert claim.facts["status"] == "feasible" and "bound" not in claim.facts
    assert replayed("2.000000000002", "0").reason == "no-claim"


def test_a_raise_does_not_refute_unbounded():
    assert check(VALLEY, "status: unbounded\n").reason == "rounded-data"


def test_the_far_end_of_a_raised_valley_is_not_called_optimal():
    near = check(VALLEY, "status: optimal\nx 3\ny 2\n")
    assert near.reason == "better-point" and "that point is optimal" not in str(near)
    far = check(VALLEY, "status: optimal\nx 750000000001\ny 750000000000\n")
    assert far.outcome != "verified"


def test_solve_bounds_a_singular_covariance_to_its_rounding():
    with pytest.raises(Unfinished, match=r"only to the rounding.*within .* of optimal") as caught:
        solve_problem(portfolio(20, 5), PATIENT)
    assert caught.value.reason == "rounded-data"
