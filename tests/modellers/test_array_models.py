"""What the models of linopy and CVXPY can mean."""

import numpy as np
import pytest

import referee
from referee.judge.linear.objects import linear_input
from referee.judge.options import Options
from referee.linear.point import objective_value
from tests.modellers.workshop import assert_refused, point_reason, reason, tool

BROKEN = "violated-constraint"


@pytest.mark.filterwarnings("ignore:Variable .x. has absent slots")
@pytest.mark.parametrize("frozen", [False, True])
def test_linopy_masks_and_coordinates(frozen):
    linopy, pd, xr = tool("linopy"), tool("pandas"), tool("xarray")
    model = linopy.Model()
    city, hour = pd.Index(["New York", "Oslo"], name="city"), pd.RangeIndex(3, name="hour")
    mask = xr.DataArray([[True, True, False], [True] * 3], [city, hour])
    x = model.add_variables(0, xr.DataArray([4, 5, 6], [hour]), [city, hour], "x", mask=mask)
    demand = xr.DataArray([5, 6, 4], [hour])
    model.add_constraints(x.sum("city") >= demand, name="demand", mask=demand > 4, freeze=frozen)
    model.add_constraints(x.sel(hour=2) >= 1e-3, name="least", freeze=frozen)
    model.add_objective((xr.DataArray([1, 2], [city]) * x).sum())
    assert_refused(model, "has not been run")
    model.solve("highs", io_api="direct", output_flag=False)
    verdict = referee.check(model).require()
    assert [column["name"] for column in verdict.columns][1:3] == ["x[New York,1]", "x[Oslo,0]"]
    prices = {row["name"]: row["price"] for row in verdict.rows if row["price"]}
    assert prices == {"demand[0]": 2, "demand[1]": 2, "least[Oslo]": 2}
    assert frozen or "least[New York]" in verdict.warnings[0]
    plan = x.solution.to_series().dropna()
    assert reason(model, {"x": plan}, claim="optimal") is None
    assert reason(model, {"x": plan / 2}) == BROKEN


def test_linopy_products_sets_and_indicators():
    model = tool("linopy").Model()
    x = model.add_variables(0, 5, [tool("pandas").RangeIndex(3, name="k")], "x")
    on = model.add_variables(binary=True, name="on")
    lot = model.add_variables(2, 4, name="lot", semi_continuous=True)
    model.add_sos_constraints(x, 2, "k")
    model.add_indicator_constraints(on, 1, lot >= 3, name="big")
    model.add_objective((x * x).sum() + 3 * lot * lot - 4 * lot)
    problem, answer = linear_input(model, {"x": [1, 2, 0], "lot": 2}, Options())
    assert objective_value(problem, answer.point.values) == 9
    assert point_reason(model, {"x": [1, 2, 0], "lot": 2}) is None
    for plan in ({"x": [1, 0, 1]}, {"lot": 1}, {"on": 1, "lot": 2}):
        assert point_reason(model, plan) == BROKEN


def test_cvxpy_expressions_have_the_values_that_cvxpy_gives():
    cp, random = tool("cvxpy"), np.random.default_rng(1)
    x, table = cp.Variable(3, name="x"), cp.Variable((2, 3), name="t")
    weights = cp.Parameter((2, 3), value=random.integers(1, 9, (2, 3)))
    square = np.array([[2, 1, 0], [1, 3, -1], [0, -1, 4]])
    x.value, table.value = random.integers(-9, 9, 3), random.integers(-9, 9, (2, 3))
    for expression in [
        cp.sum(cp.multiply(weights, table)) + (weights @ x)[1] / 4 + 3,
        cp.trace(table @ weights.T) + cp.diff(x)[1] + cp.vstack([x, table])[2, 0],
        cp.cumsum(table, axis=1)[1, 1] + cp.cumsum(table, axis=0)[1, 2] + cp.cumsum(x)[2],
        cp.quad_form(x - 1, square) + cp.sum_squares(table - x) + cp.square(x + 2)[0],
        cp.quad_over_lin(x, 4) + cp.square(cp.abs(x[0])) + cp.square(cp.sum(table) - 2),
        cp.norm1(table - 1) + cp.norm_inf(x) + cp.abs(table)[1, 2] + cp.pos(x)[1] + cp.neg(x)[2],
        cp.max(table, axis=0) @ [1, 2, 3] - cp.min(table, axis=1) @ [1, 5] + cp.max(table),
        cp.sum(cp.multiply(weights.value, cp.maximum(table, x, 1))) - cp.minimum(x[0], x[1]),
    ]:
        model = cp.Problem(cp.Minimize(expression), [cp.sum(x) + cp.sum(table) <= 99])
        problem, answer = linear_input(model, {x: x.value, table: table.value}, Options())
        assert objective_value(problem, answer.point.values) == pytest.approx(expression.value)


def test_cvxpy_piecewise_terms_and_parameters():
    cp = tool("cvxpy")
    x = cp.Variable(3, name="x", nonneg=True, integer=[(0,), (2,)])
    cap = cp.Parameter(value=4.0)
    model = cp.Problem(cp.Minimize(cp.norm1(x - [1.4, 2.5, 3])), [cp.max(x) + x[0] <= cap])
    assert_refused(model, "has not been run")
    model.solve("HIGHS")
    assert reason(model) is None
    assert reason(model, {x: [1, 2, 3]}, claim="optimal") == "better-point"
    assert point_reason(model, {x: [1, 2, 2.5]}) == BROKEN
    cap.value = 3.0
    assert reason(model) == BROKEN


def test_cvxpy_refusals():
    cp = tool("cvxpy")
    x = cp.Variable(2)
    for objective, rows, words in [
        (cp.norm(x, 2), [], "atom Pnorm"),
        (x[0] * x[1], [], "product of variables"),
        (-cp.abs(x[0]), [], "atom abs"),
        (x[0], [cp.SOC(x[0], x)], "SOC constraint"),
        (cp.trace(cp.Variable((2, 2), PSD=True)), [], "PSD variable"),
        (cp.Parameter() * x[0], [], "has no value"),
    ]:
        assert_refused(cp.Problem(cp.Minimize(objective), rows), words)
