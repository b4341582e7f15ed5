"""What the models of Gurobi, CPLEX, SCIP, HiGHS and OR-Tools can mean."""

import pytest

import referee
from tests.modellers.workshop import (
    assert_refused,
    gurobi_model,
    point_reason,
    reason,
    scip_model,
    tool,
)

BROKEN = "violated-constraint"


def test_gurobi_ranges_sets_indicators_and_products():
    model = gurobi_model()
    x, y = model.addVars(["New York", "Oslo"], ub=10, name="x").values()
    on, lot = model.addVar(vtype="B", name="on"), model.addVar(2, 4, vtype="S", name="lot")
    model.addRange(x + y + 1, 2, 9, "both")
    model.addConstr((on == 0) >> (x <= 1), "shut")
    model.addConstr(y * y + x * y <= 25, "disc")
    model.addSOS(1, [y, lot])
    model.setObjective(x * x + 3 * x * y - 2 * on + lot + 1, -1)
    model.optimize()
    verdict = referee.check(model, prove=False).require()
    assert (verdict.rows[0]["lower"], verdict.rows[0]["upper"]) == (1, 8)
    assert point_reason(model, {v: v.X for v in model.getVars()}) is None
    assert point_reason(model, {y: 5}) is None
    for plan in ({}, {y: 5.1}, {x: 2}, {x: 1, lot: 1}, {y: 1, lot: 2}, {x: 2, on: 2}):
        assert point_reason(model, plan) == BROKEN


def test_gurobi_general_constraints():
    gp, model = tool("gurobipy"), gurobi_model()
    x, top, size, y = (model.addVar(-5, 5, name=name) for name in ("x", "top", "size", "y"))
    model.addConstr(top == gp.max_(x, constant=1))
    model.addConstr(size == gp.abs_(x))
    model.addGenConstrPWL(x, y, [-5, 0, 5], [0, 5, 0])
    model.setObjective(top + size + 2 * y)
    model.setPWLObj(x, [-5, 0, 5], [1, 0, 3])
    model.optimize()
    referee.check(model, prove=False).require()
    plan = {x: -2, top: 1, size: 2, y: 3}
    assert point_reason(model, plan) is None
    assert [point_reason(model, plan | {v: 4}) for v in (top, size, y)] == [BROKEN] * 3
    model.addGenConstrNorm(y, [x, top], 0, "count")
    model.update()
    assert_refused(model, "general constraint count")


def test_gurobi_is_left_as_it_was():
    model = gurobi_model()
    x, y = model.addVar(ub=3), model.addVar(ub=2)
    assert_refused(model, "pending changes")
    model.setObjectiveN(-x, 0, priority=1, weight=2)
    model.setObjectiveN(x + y, 1, priority=1)
    model.optimize()
    assert reason(model) is None
    assert reason(model, {x: 2}, claim="optimal") == "better-point"
    assert (model.Params.ObjNumber, x.X) == (0, 3)
    row = model.addConstr(x <= 1)
    assert_refused(model, "pending changes")
    assert x.X == 3
    model.optimize()
    model.remove(row)
    assert_refused(model, "pending changes")
    model.setObjectiveN(-y, 2, priority=2)
    model.optimize()
    assert reason(model, prove=False) is None
    assert referee.check(model, {x: 0, y: 2}, claim="optimal").outcome == "undecided"
    model.Params.LazyConstraints = 1
    assert_refused(model, "callback")


def test_gurobi_nonlinear_objective():
    model = gurobi_model()
    if not hasattr(model, "setNLObj"):
        pytest.skip("this Gurobi has no nonlinear objective")
    model.setNLObj(tool("gurobipy").nlfunc.exp(model.addVar(ub=1)))
    model.update()
    assert_refused(model, "nonlinear")


def test_docplex_logic():
    model = tool("docplex.mp.model").Model()
    x, y = model.integer_var(0, 5, "x"), model.continuous_var(0, 4, "y")
    model.add(x != 4)
    model.add_lazy_constraint(x <= 4)
    model.add_range(1, x + y + 1, 9)
    model.add_if_then(x >= 3, y <= 1)
    curve = model.piecewise(0, [(0, 0), (2, 3)], -1)
    model.maximize(curve(y) + 2 * x + (x <= 2) - model.abs(x - 3))
    solution = model.solve()
    assert referee.check(model, solution, prove=False).require().answer == "optimal"
    plan = {variable: solution[variable] for variable in model.iter_variables()}
    assert point_reason(model, plan) is None
    for variable in model.iter_binary_vars():
        assert point_reason(model, plan | {variable: 1 - plan[variable]}) == BROKEN
    assert_refused(model, "which the tool added", {"x": 3, "y": 1})


def test_docplex_products_lazy_rows_and_changes():
    model = tool("docplex.mp.model").Model()
    x, y = model.integer_var(0, 5, "x"), model.semicontinuous_var(2, 4, "y")
    model.add_lazy_constraint(x >= 1)
    model.add(x * x <= 10 - y)
    model.minimize((x - y) ** 2 + x * y - 5 * y + 1)
    assert_refused(model, "has not been run")
    model.solve()
    referee.check(model, prove=False).require()
    assert [point_reason(model, p) for p in ([0, 2], [3, 2], [1, 1])] == [BROKEN] * 3
    model = tool("docplex.mp.model").Model()
    x = model.continuous_var(0, 5, "x")
    model.add(x <= 4)
    model.maximize(x)
    model.solve()
    model.add(x <= 3)
    assert reason(model) == BROKEN
    model.set_multi_objective("max", [x, 2 * x], priorities=[1, 1], weights=[1, -2])
    model.solve()
    assert (reason(model), x.solution_value) == (None, 0)


def test_scip_constraint_kinds():
    scip, model = tool("pyscipopt"), scip_model()
    x, y, z = (model.addVar(name, ub=5) for name in "xyz")
    a, b, both, any_ = (model.addVar(name, "B") for name in ("a", "b", "both", "any"))
    model.addConsSOS2([x, y, z], [3, 1, 2])
    model.addConsIndicator(x + z <= 3, a, activeone=False)
    model.addConsIndicator(y >= 1, b)
    model.addCons(x * x + 2 * x * z + x + 3 <= 23)
    model.addConsAnd([a, b], both)
    model.addConsOr([a, b], any_)
    model.setObjective(x + z + 1, "maximize")
    model.optimize()
    referee.check(model, prove=False).require()
    assert reason(model, model.getBestSol()) is None
    on = {"a": 1, "any": 1}
    assert point_reason(model, on | {"x": 4}) is None
    for plan in ({"x": 1, "y": 1}, {"z": 4}, {"b": 1, "any": 1}, on | {"x": 4.1}, {"both": 1}):
        assert point_reason(model, plan) == BROKEN
    assert point_reason(model, {"any": 1}) == BROKEN
    model.freeTransform()
    model.addCons(scip.exp(x) + y <= 9, "growth")
    assert_refused(model, "nonlinear constraint growth")


def test_scip_refusals():
    model = scip_model()
    x, y = (model.addVar(name, ub=5) for name in "xy")
    model.addConsCardinality([x, y], 1, name="few")
    assert_refused(model, "cardinality constraint few")
    model.includeConshdlr(tool("pyscipopt").Conshdlr(), "tours", "", needscons=False)
    assert_refused(model, "constraints/tours")


@pytest.mark.parametrize("blend", [True, False])
def test_highs_with_several_objectives(blend):
    highspy = tool("highspy")
    model = highspy.Highs()
    model.silent()
    x, y = model.addVariable(0, 3, name="x"), model.addVariable(0, 3, name="y")
    model.addConstr(x + y <= 4)
    model.setOptionValue("blend_multi_objectives", blend)
    for priority, (weight, costs) in enumerate([(-1, [0, 1]), (-2, [1, 0])]):
        goal = highspy.HighsLinearObjective()
        goal.weight, goal.coefficients, goal.priority, goal.offset = weight, costs, priority, 1
        goal.abs_tolerance = goal.rel_tolerance = 0
        model.addLinearObjective(goal)
    model.run()
    assert referee.check(model).outcome == ("verified" if blend else "undecided")
    worse = referee.check(model, {"x": 3}, claim="optimal")
    assert worse.outcome == ("refuted" if blend else "undecided")


def test_pywraplp_after_a_change():
    model = tool("ortools.linear_solver.pywraplp").Solver.CreateSolver("GLOP")
    x = model.NumVar(0, 3, "x")
    model.Maximize(x)
    assert_refused(model, "has not been run")
    model.Solve()
    assert reason(model) is None
    assert reason(model, {x: 2}, claim="optimal") == "better-point"
    model.Add(x <= 2)
    assert_refused(model, "has not been run")


def test_mathopt_products_indicators_and_deletions():
    mathopt = tool("ortools.math_opt.python.mathopt")
    model = mathopt.Model()
    gone, x, y = (model.add_variable(lb=0, ub=5, name=name) for name in ("gone", "x", "y"))
    on = model.add_binary_variable(name="on")
    model.delete_variable(gone)
    model.add_indicator_constraint(indicator=on, activate_on_zero=True, implied_constraint=x <= 1)
    model.add_quadratic_constraint(x * x + y * y <= 16)
    model.minimize(x * x + x * y + y * y - 6 * x + on + 1)
    assert_refused(model, "give the result")
    result = mathopt.solve(model, mathopt.SolverType.GSCIP)
    assert reason(model, result, prove=False) is None
    assert point_reason(model, result.variable_values()) is None
    assert [point_reason(model, plan) for plan in ({x: 2}, {y: 4.1})] == [BROKEN] * 2
