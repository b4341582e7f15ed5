"""`referee.check` on what an analyst has in hand, and `referee.crosscheck`."""

import pulp
import pytest
from hypothesis import strategies
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csr_array

import referee
from tests.linear.support import quiet_highs
from tests.support import EXAMPLES

ROWS = [[5, 20], [10, 15]]


def test_pulp():
    problem = pulp.LpProblem("plan", pulp.LpMaximize)
    chairs, tables = (problem.add_variable(n, 0, None, "Integer") for n in ("chairs", "tables"))
    problem += 45 * chairs + 80 * tables + 7
    problem += 5 * chairs + 20 * tables <= 400, "wood"
    problem += 10 * chairs + 15 * tables <= 450, "labour"
    problem.solve(pulp.HiGHS(msg=False))
    verdict = referee.check(problem).require()
    assert "optimal" in [claim.claim for claim in verdict.claims]
    tables.varValue -= 1
    assert referee.check(problem).reason == "better-point"
    tables.varValue += 2
    with pytest.raises(referee.Refuted, match=r"row (wood|labour)"):
        referee.check(problem).require()


def test_highspy():
    solver = quiet_highs(EXAMPLES / "plan.lp")
    with pytest.raises(referee.RefereeError, match="has not been run"):
        referee.check(solver)
    solver.run()
    assert referee.check(solver).require().answer == "optimal"


def test_scipy():
    arguments = {"c": [-45, -80], "A_ub": ROWS, "b_ub": [400, 450]}
    result = linprog(**arguments)
    referee.check(arguments, result).require()
    assert referee.check(arguments | {"b_ub": [300, 450]}, result).reason == "violated-constraint"
    assert referee.check(arguments | {"b_ub": [500, 450]}, result).outcome == "refuted"
    arguments = {
        "c": [-45, -80],
        "constraints": LinearConstraint(ROWS, ub=[400, 450]),
        "integrality": [1, 1],
        "bounds": Bounds(0, 13),
    }
    referee.check(arguments, milp(**arguments)).require()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ({"c": [1, 1], "A_ub": [[1, 1]], "b_ub": [-1]}, "infeasible"),
        ({"c": [-1, 0], "A_eq": csr_array([[1, -1]]), "b_eq": [1]}, "unbounded"),
        ({"c": [1, -1], "bounds": [(-2, None), (None, 0.1)]}, "optimal"),
    ],
)
def test_scipy_statuses(arguments, status):
    assert referee.check(arguments, linprog(**arguments)).require().answer == status


def test_values_against_a_problem_from_matrices():
    problem = referee.linear_problem([45, 80], ROWS, [400, 450], maximize=True, names="ct")
    assert referee.check(problem, [24, 14], claim="optimal").reason is None
    assert referee.check(problem, {"c": 24}, claim="optimal").reason == "better-point"
    assert referee.check(problem, claim="infeasible").reason == "feasible-point"


def test_a_verdict_is_no_boolean():
    with pytest.raises(TypeError):
        bool(referee.check(EXAMPLES / "plan.lp", EXAMPLES / "plan.sol"))


UNITS = strategies.integers(0, 500)


def boxes(units):
    return -(-units // 12)


def by_counting(units):
    return next(n for n in range(units + 1) if 12 * n >= units)


def rounds_down(units):
    return units // 12


def is_enough(units, count):
    return 12 * (count - 1) < units <= 12 * count


def test_agreement_with_a_planted_variant_caught():
    verdict = referee.crosscheck(boxes, by_counting, UNITS, planted=[rounds_down], count=50)
    assert [claim.reason for claim in verdict.claims] == [None, None]
    assert "50 of 50 inputs" in verdict.claims[0].summary


def test_a_variant_that_survives_leaves_it_undecided():
    assert referee.crosscheck(boxes, by_counting, UNITS, planted=[boxes]).reason == "fault-survived"


@pytest.mark.parametrize(
    ("subject", "oracle", "verifier", "reason", "convicted"),
    [
        (rounds_down, boxes, is_enough, "wrong-result", "subject"),
        (boxes, rounds_down, is_enough, "reference-disagrees", "oracle"),
        (rounds_down, rounds_down, is_enough, "wrong-result", "both"),
        (rounds_down, boxes, None, "reference-disagrees", None),
    ],
)
def test_the_verifier_settles_a_dispute(subject, oracle, verifier, reason, convicted):
    claim = referee.crosscheck(subject, oracle, UNITS, verifier=verifier).decisive
    assert (claim.reason, claim.facts["convicted"], claim.facts["input"]) == (
        reason,
        convicted,
        "1",
    )
