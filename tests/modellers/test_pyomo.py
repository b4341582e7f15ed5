"""What a Pyomo model can mean."""

import shutil

import pytest

import referee
from tests.modellers import workshop
from tests.modellers.workshop import assert_refused, point_reason, reason, tool
from tests.support import require_tool


@pytest.fixture
def pyo():
    return tool("pyomo.environ")


@pytest.fixture
def model(pyo):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(["New York", "Oslo"], bounds=(0, 10))
    m.rate = pyo.Var(initialize=2, bounds=(0, 5))
    m.rate.fix()
    m.unused = pyo.Var(initialize=0, bounds=(1, 2))
    m.cap = pyo.Param(initialize=12, mutable=True)
    m.site = pyo.Block()
    m.site.inner = pyo.Block()
    m.site.inner.range = pyo.Constraint(expr=(3, m.rate * m.x["Oslo"] + m.x["New York"] + 1, m.cap))
    m.off = pyo.Block()
    m.off.row = pyo.Constraint(expr=m.x["Oslo"] >= 99)
    m.off.deactivate()
    m.old = pyo.Objective(expr=m.x["Oslo"])
    m.old.deactivate()
    m.gain = pyo.Objective(expr=m.x["New York"] + m.x["Oslo"] + m.rate, sense=pyo.maximize)
    return m


def test_fixed_deactivated_and_nested_parts(pyo, model):
    assert_refused(model, "has not been run")
    result = pyo.SolverFactory("highs").solve(model)
    verdict = referee.check(model, result).require()
    assert [c["name"] for c in verdict.columns] == ["x[New York]", "x[Oslo]", "rate"]
    assert [(r["name"], r["lower"], r["upper"]) for r in verdict.rows] == [
        ("site.inner.range", 2, 11)
    ]
    assert referee.solve(model).objective == 12.5
    workshop.pyomo(True, 1, 400)  # Pyomo marks the values of every other model as stale.
    assert referee.check(model).require().answer == ""
    assert reason(model, claim="optimal") is None
    assert point_reason(model, {"x": {"Oslo": 1}, "unused": 7}) is None
    assert point_reason(model, {"x[Oslo]": 1, "rate": 3}) == "violated-constraint"
    model.cap = 13
    assert reason(model, result) == "better-point"
    model.off.activate()
    assert reason(model, result) == "violated-constraint"


def test_the_other_interfaces(model):
    for solver in (
        tool("pyomo.contrib.appsi.solvers").Highs(),
        tool("pyomo.contrib.solver.solvers.highs").Highs(),
    ):
        assert referee.check(model, solver.solve(model)).require().answer == "optimal"


def test_results_that_were_not_loaded(pyo, model):
    result = pyo.SolverFactory("highs").solve(model, load_solutions=False)
    assert_refused(model, "not been loaded", result)


@pytest.mark.parametrize("solver", ["cbc", "glpk"])
@pytest.mark.parametrize("integer", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_solvers_that_answer_in_files(solver, integer, sign):
    require_tool(solver, shutil.which({"glpk": "glpsol"}.get(solver, solver)))
    model, result, *_ = workshop.pyomo(integer, sign, 400, solver)
    assert referee.check(model, result).require().answer == "optimal"


def test_sets_and_products(pyo, model):
    model.one = pyo.SOSConstraint(var=model.x, sos=1)
    model.disc = pyo.Constraint(expr=(model.x["Oslo"] - 1) ** 2 <= 4)
    assert point_reason(model, {"x[Oslo]": 3}) is None
    assert point_reason(model, {"x[Oslo]": 3.1}) == "violated-constraint"
    assert point_reason(model, {"x[Oslo]": 3, "x[New York]": 1}) == "violated-constraint"


def test_refusals(pyo, model):
    model.old.activate()
    assert_refused(model, "several active objectives")
    model.old.deactivate()
    model.curve = pyo.Constraint(expr=pyo.exp(model.x["Oslo"]) <= 3)
    assert_refused(model, "nonlinear expression in curve")
    model.curve.deactivate()
    model.either = tool("pyomo.gdp").Disjunction(
        expr=[[model.x["Oslo"] <= 0], [model.x["New York"] <= 0]]
    )
    assert_refused(model, "Disjunct")
    pyo.TransformationFactory("gdp.bigm").apply_to(model)
    assert referee.solve(model).objective == 12
    assert_refused(pyo.AbstractModel(), "abstract")
