"""Names, fixed variables and logic survive the way from a tool, in memory and by file."""

import pytest

import referee
from tests.modellers.workshop import gurobi_model, point_reason, tool


def test_a_conflict_names_a_fixed_pyomo_variable():
    pyo = tool("pyomo.environ")
    m = pyo.ConcreteModel()
    m.ship, m.open = pyo.Var(bounds=(0, 9)), pyo.Var(domain=pyo.Binary)
    m.link = pyo.Constraint(expr=m.ship <= 8 * m.open)
    m.need = pyo.Constraint(expr=m.ship >= 8)
    m.open.fix(0)
    explanation = referee.explain(m)
    assert [row["name"] for row in explanation.records("conflict")] == ["link", "need", "open"]
    assert [(row["name"], row["to"]) for row in explanation.records("mend")] == [("open", 1)]
    assert m.open.fixed
    m.open.fix(2, skip_validation=True)
    assert "outside its bounds" in referee.explain(m).warnings[0]


def test_gurobi_accents_and_repeated_row_names(tmp_path):
    model = gurobi_model()
    x = model.addVars(["Köln"], name="x")["Köln"]
    model.addConstr(x <= 5, "cap")
    model.addConstr(x <= 4, "cap")
    model.setObjective(x, -1)
    model.optimize()
    assert referee.check(model).require().columns[0]["name"] == "x[Köln]"
    x.VarName = "x"
    model.write(str(tmp_path / "m.lp"))
    verdict = referee.check(tmp_path / "m.lp", {"x": 4}, claim="optimal").require()
    assert [row["name"] for row in verdict.rows] == ["cap", "cap#2"]
    assert point_reason(tmp_path / "m.lp", {"x": 5}) == "violated-constraint"


@pytest.mark.parametrize("form", ["memory", "lp", "mps"])
def test_docplex_equivalences(form, tmp_path):
    model = tool("docplex.mp.model").Model()
    x, a, b = model.integer_var(0, 5, "x"), model.binary_var("a"), model.binary_var("b")
    model.add_equivalence(a, x >= 4)
    model.add_equivalence(b, x == 2)
    model.minimize(x)
    problem = model if form == "memory" else getattr(model, f"export_as_{form}")(str(tmp_path))
    for value in range(6):
        for on, two in ((0, 0), (0, 1), (1, 0)):
            holds = (on, two) == (value >= 4, value == 2)
            assert (point_reason(problem, {"x": value, "a": on, "b": two}) is None) is holds


def test_a_docplex_row_after_a_curve_may_move():
    model = tool("docplex.mp.model").Model()
    x = model.continuous_var(0, 4, "x")
    y = model.piecewise(0, [(0, 0), (4, 8)], 0)(x)
    model.add(y >= 10, "need")
    assert referee.explain(model, move="need").records("mend")[0]["to"] == 8


def test_values_for_a_maximum_that_pulp_wrote_are_not_refuted(tmp_path):
    pulp = tool("pulp")
    problem = pulp.LpProblem("p", pulp.LpMaximize)
    x = problem.add_variable("x", 0, 8)
    problem += x
    problem += x <= 5
    problem.writeMPS(tmp_path / "p.mps")
    verdict = referee.check(tmp_path / "p.mps", {"x": 5}, claim="optimal")
    assert verdict.reason == "ambiguous-convention"
