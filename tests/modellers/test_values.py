"""Answers given as values, the statuses of scipy and PuLP, and results in a notebook."""

import pickle

import pytest
from scipy.optimize import linprog

import referee
from tests.modellers.workshop import assert_refused, reason, tool
from tests.support import EXAMPLES

PLAN = EXAMPLES / "plan.lp"
BEST = {"chairs": 20, "tables": 5, "cabinets": 8}


def test_a_mapping_or_a_series_for_a_file():
    pd = tool("pandas")
    for plan in (BEST, pd.Series(BEST), pd.Series(BEST)[::-1] * 1.0, pd.Series([20, 5, 8])):
        assert referee.check(PLAN, plan, claim="optimal").require().answer == "optimal"
    assert reason(PLAN, BEST | {"tables": 4}, claim="optimal") == "better-point"
    assert reason(PLAN, pd.Series(BEST | {"tables": 6})) == "violated-constraint"
    assert_refused(PLAN, "did you mean 'chairs'", {"chair": 1})
    assert_refused(PLAN, "given twice", pd.Series([1, 2], ["chairs", "chairs"]))
    assert_refused(PLAN, "the value of tables", pd.Series(BEST | {"tables": None}))
    assert_refused(PLAN, "data frame", pd.Series(BEST).to_frame())
    assert_refused(PLAN, "2 values", [1, 2])
    assert_refused(PLAN, "needs an answer")
    assert_refused(object(), "cannot read a builtins.object")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_scipy_says_if_feasible():
    arguments = {"c": [-1, 0, 0], "A_ub": [[0, 1, -1], [0, -1, 1]], "b_ub": [-1, -1]}
    result = linprog(**arguments, method="interior-point")
    assert (result.status, result.message[:11]) == (3, "If feasible")
    assert referee.check(arguments, result).require().answer == "infeasible-or-unbounded"
    assert referee.solve(arguments).status == "infeasible"


@pytest.mark.parametrize("category", ["continuous", "integer"])
def test_pulp_takes_other_categories_for_continuous(category):
    pulp = tool("pulp")
    model = pulp.LpProblem("half", pulp.LpMaximize)
    x = model.add_variable("x", 0, None, category)
    model += x
    model += 2 * x <= 1
    model.solve(pulp.HiGHS(msg=False))
    assert x.varValue == 0.5
    assert bool(referee.check(model).require().warnings) == (category == "integer")


def test_records():
    pd = tool("pandas")
    verdict = pickle.loads(pickle.dumps(referee.check(PLAN, EXAMPLES / "plan.sol")))
    solution = referee.solve(PLAN)
    for result in (verdict, solution):
        assert list(pd.DataFrame(result.rows)["slack"]) == [0, 1, 10]
        assert dict(pd.DataFrame(result.columns).set_index("name")["value"]) == BEST
    assert referee.check(PLAN, BEST | {"tables": 6}).rows[0]["slack"] < 0


def test_a_notebook_shows_names_as_text():
    name = "<img src=x onerror=alert(1)>"
    problem = referee.linear_problem([1], bounds=(1, 2), names=[name])
    for result in (referee.check(problem, [3]), referee.solve(problem)):
        page = result._repr_html_()
        assert "&lt;img" in page
        assert "<img" not in page
