"""The files that modelling tools and commercial solvers write, for models of our own."""

import random
import shutil
from importlib import import_module
from importlib.util import find_spec

import pytest

import referee
from tests.linear.support import refusal
from tests.support import CORPUS, corpus_rows, require_tool


def tool(name):
    require_tool(name, find_spec(name.partition(".")[0]))
    return import_module(name)


def outcomes(verdict):
    return {claim.claim: claim.outcome for claim in verdict.claims}


def gurobi_model():
    gp = tool("gurobipy")
    return gp.Model(env=gp.Env(params={"OutputFlag": 0, "MIPGap": 0, "Threads": 1}))


def written(model, folder, *suffixes):
    paths = [folder / f"model.{suffix}" for suffix in suffixes]
    for path in paths:
        model.write(str(path))
    return paths


@pytest.mark.parametrize("kind", ["max", "min", "abs", "and", "or", "norm", "pwl", "pwlobj"])
@pytest.mark.parametrize("seed", range(2))
def test_general_constraints_mean_what_gurobi_means(tmp_path, kind, seed):
    rng, model = random.Random(f"{kind}{seed}"), gurobi_model()
    is_logical = kind in ("and", "or")
    x = [model.addVar(-6, 6, rng.randint(-4, 4), "B" if is_logical else "C") for _ in range(2)]
    y = model.addVar(-99, 99, 3, "B" if is_logical else "C", "y[New-York,1]")
    model.addRange(x[0] - 2 * x[1], -4, rng.randint(1, 7), "range")
    model.ObjCon, model.ModelSense = 2.5, (-1) ** seed
    points = [-2, 0.5, 0.5, 3], [rng.randint(-9, 9) for _ in range(4)]
    {
        "max": lambda: model.addGenConstrMax(y, x, -1.5),
        "min": lambda: model.addGenConstrMin(y, x, 2),
        "abs": lambda: model.addGenConstrAbs(y, x[0]),
        "and": lambda: model.addGenConstrAnd(y, x),
        "or": lambda: model.addGenConstrOr(y, x),
        "norm": lambda: model.addGenConstrNorm(y, x, (float("inf"), 1)[seed]),
        "pwl": lambda: model.addGenConstrPWL(x[0], y, *points),
        "pwlobj": lambda: model.setPWLObj(x[0], *points),
    }[kind]()
    model.optimize()
    lp, mps, sol, json = written(model, tmp_path, "lp", "mps", "sol", "json")
    for problem, answer in ((lp, sol), (mps, json)):
        verdict = referee.check(problem, answer, claim="optimal", time_limit=100)
        assert outcomes(verdict) == dict.fromkeys(("feasible", "objective", "optimal"), "verified")
    wrong = {variable.VarName: variable.X for variable in model.getVars()}
    wrong[y.VarName] = 1 - y.X if is_logical else y.X + 200 * (kind == "pwlobj") + 0.5
    sol.write_text("".join(f"{name} {value}\n" for name, value in wrong.items()))
    assert outcomes(referee.check(mps, sol)) == {"feasible": "refuted"}


@pytest.mark.parametrize(("priority", "optimal"), [(0, "verified"), (1, "undecided")])
def test_several_objectives(tmp_path, priority, optimal):
    model = gurobi_model()
    x = model.addVars(2, ub=5, name="x")
    model.addConstr(x.sum() >= 3)
    model.setObjectiveN(x[0] + 2 * x[1] + 100, 0, 0, 2, name="cost")
    model.setObjectiveN(x[0] + 7, 1, priority, 3, abstol=1, name="risk")
    model.optimize()
    *problems, answer = written(model, tmp_path, "lp", "mps", "sol")
    for problem in problems:
        verdict = referee.check(problem, answer, claim="optimal")
        assert outcomes(verdict) == {"feasible": "verified", "optimal": optimal}


def test_gurobi_prices_statuses_and_replaced_names(tmp_path):
    model = gurobi_model()
    x, y = model.addVar(ub=2, obj=3, name="New York"), model.addVar(obj=2, name="Leeds")
    model.addConstr(x + y <= 5, "cap")
    model.ModelSense, model.Params.JSONSolDetail = -1, 1
    model.optimize()
    lp, mps, sol, json = written(model, tmp_path, "lp", "mps", "sol", "json")
    assert outcomes(referee.check(lp, json))["prices"] == "verified"
    assert "export the problem as .mps" in refusal(referee.check, lp, sol)
    assert "export the answer as .sol" in refusal(referee.check, mps, json)
    model.addConstr(y >= 9)
    model.optimize()
    assert outcomes(referee.check(*written(model, tmp_path, "lp", "json"))) == {
        "infeasible": "verified"
    }


def docplex_model(is_piecewise):
    model = tool("docplex.mp.model").Model("plan")
    x, y = model.continuous_var(-5, 5, "to Köln"), model.continuous_var(0, 9, "y[1]")
    z, spare = model.integer_var(0, 9, "e-1"), model.continuous_var(0, 4)
    model.add_range(1, y + 3 * z + spare, 7.5, "range")
    model.add(3 * x <= y + 1)
    if is_piecewise:
        model.add(model.piecewise(1, [(0, 0), (1, 3), (2, 4)], 0.5)(x) <= y)
    model.maximize(2 * x + z + spare / 10 + 4)
    return model, model.solve()


@pytest.mark.parametrize("is_piecewise", [False, True])
@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_cplex_files(tmp_path, is_piecewise, suffix):
    engine = docplex_model(is_piecewise)[0].get_cplex()
    (problem,), (answer,) = (
        written(engine, tmp_path, suffix),
        written(engine.solution, tmp_path, "sol"),
    )
    verdict = referee.check(problem, answer, time_limit=100)
    assert outcomes(verdict) == dict.fromkeys(("feasible", "objective", "optimal"), "verified")


@pytest.mark.parametrize("form", ["json", "sol"])
def test_docplex_files(tmp_path, form):
    problem, answer = tmp_path / "model.lp", tmp_path / f"model.{form}"
    for is_piecewise, outcome in ((False, "verified"), (True, "undecided")):
        model, solution = docplex_model(is_piecewise)
        model.export_as_lp(str(problem))
        answer.write_text(getattr(solution, f"export_as_{form}_string")())
        assert referee.check(problem, answer, claim="optimal").outcome == outcome
    answer.write_text(solution.export_as_mst_string())
    assert "only the discrete columns" in refusal(referee.check, problem, answer)


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_pyomo_results(tmp_path, suffix):
    pyo = tool("pyomo.environ")
    require_tool("glpsol", shutil.which("glpsol"))
    model = pyo.ConcreteModel()
    model.x = pyo.Var(["New York", "Leeds-2"], [1, 2], bounds=(0, 4))
    model.n = pyo.Var(within=pyo.NonNegativeIntegers)
    model.x["Leeds-2", 1].fix(1)
    model.cap = pyo.Constraint(expr=(1, sum(model.x.values()) + 2 * model.n, 9.5))
    model.gain = pyo.Objective(expr=sum(model.x.values()) + 3 * model.n + 7, sense=pyo.maximize)
    results = pyo.SolverFactory("glpk").solve(model)
    problem, answer = tmp_path / f"model.{suffix}", tmp_path / "results.json"
    model.write(str(problem), io_options={"symbolic_solver_labels": True})
    results.write(filename=str(answer), format="json")
    assert "store_to" in refusal(referee.check, problem, answer)
    model.solutions.store_to(results)
    results.write(filename=str(answer), format="json")
    verdict = referee.check(problem, answer)
    assert outcomes(verdict) == dict.fromkeys(("feasible", "objective", "optimal"), "verified")
    model.write(str(problem))
    assert "symbolic_solver_labels" in refusal(referee.check, problem, answer)


def test_pulp_leaves_the_constant_out_of_its_files(tmp_path):
    pulp = tool("pulp")
    model, x = pulp.LpProblem("plan", pulp.LpMaximize), pulp.LpVariable("x", 0, 4)
    model += 2 * x + 3
    model += x <= 5
    model.writeLP(tmp_path / "model.lp")
    model.writeMPS(tmp_path / "model.mps", with_objsense=True)
    answer = tmp_path / "answer.txt"
    for problem in (tmp_path / "model.lp", tmp_path / "model.mps"):
        answer.write_text("Status: Optimal\nx = 4.0\nTotal profit = 11.0\n")
        assert referee.check(problem, answer).reason == "ambiguous-convention"
        answer.write_text("Status: Optimal\nx = 3.0\nTotal profit = 9.0\n")
        assert referee.check(problem, answer).reason == "better-point"


def test_names_that_or_tools_changes(tmp_path):
    solver = tool("ortools.linear_solver.pywraplp").Solver.CreateSolver("GLOP")
    x = [solver.NumVar(0, 5, name) for name in ("x[New York]", "2nd", "a+b", "z:1")]
    solver.Add(sum(x) <= 12)
    solver.Maximize(x[0] + 2 * x[1] + 3 * x[2] + 4 * x[3] + 7)
    solver.Solve()
    problem, answer = tmp_path / "model.lp", tmp_path / "answer.csv"
    problem.write_text(solver.ExportModelAsLpFormat(False))
    answer.write_text("".join(f"{each.name()},{each.solution_value()}\n" for each in x))
    assert referee.check(problem, answer, claim="optimal").outcome == "verified"


CASES = [("tools", row) for row in corpus_rows("tools/cases.csv") if row["group"] == "files"] + [
    ("faults", row)
    for row in corpus_rows("faults/cases.csv")
    if row["group"] == "linear" and row["kind"] in ("tables", "conventions")
]


@pytest.mark.parametrize(("folder", "row"), CASES, ids=[row["answer"] for _, row in CASES])
def test_corpus(folder, row):
    paths = CORPUS / folder / row["problem"], CORPUS / folder / row["answer"]
    try:
        outcome = referee.check(*paths, prove="--no-prove" not in row["flags"]).outcome
    except referee.InputError:
        outcome = "error"
    assert outcome in row["expected"].split("|")
