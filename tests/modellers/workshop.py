"""One small model, built and solved in each tool.

It has a row of each sense, a constant and a bound. As an LP all three rows have a price.
`sign=-1` minimises the negated objective. With `wood=-1` it is infeasible.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import pytest

import referee
from tests.support import require_tool

NAMES = ("chairs", "tables", "stools", "spare")
BEST = {"chairs": 24, "tables": 13, "stools": 4, "spare": 11}
WORSE = BEST | {"chairs": 23, "spare": 10}
BROKEN = BEST | {"tables": 14, "spare": 10}


class Solved(NamedTuple):
    model: Any
    result: Any = None
    write: Any = None
    """Writes the model to a path with `suffix`."""
    suffix: str = ".lp"


def tool(name):
    package = name.partition(".")[0]
    require_tool(package, find_spec(package))
    return import_module(name)


def profit(c, t, s, spare, sign, constant=7):
    return sign * (45 * c + 80 * t + 3 * s - spare) + sign * constant


def rows(c, t, s, spare, wood):
    return {
        "wood": 5 * c + 20 * t + 5 * s <= wood,
        "labour": 10 * c + 15 * t + s <= 442,
        "promise": s + 0 * c + 1 >= 5,
        "balance": c - t - spare == 0,
    }


def pulp(integer, sign, wood):
    pulp = tool("pulp")
    model = pulp.LpProblem("plan", -sign)
    kind = "Integer" if integer else "Continuous"
    x = [model.add_variable(name, 0, 99, kind) for name in NAMES]
    model += profit(*x, sign)
    for name, row in rows(*x, wood).items():
        model += row, name
    model.solve(pulp.HiGHS(msg=False))
    return Solved(model, None, model.writeLP)


def highspy(integer, sign, wood):
    model = tool("highspy").Highs()
    model.silent()
    add = model.addIntegral if integer else model.addVariable
    x = [add(0, 99, name=name) for name in NAMES]
    for name, row in rows(*x, wood).items():
        model.addConstr(row, name)
    (model.maximize if sign > 0 else model.minimize)(profit(*x, sign))
    return Solved(model, None, model.writeModel)


def pyomo(integer, sign, wood, solver="highs"):
    pyo = tool("pyomo.environ")
    model = pyo.ConcreteModel()
    for name in NAMES:
        model.add_component(name, pyo.Var(domain=pyo.Integers if integer else pyo.Reals))
        model.component(name).bounds = 0, 99
    x = [model.component(name) for name in NAMES]
    model.profit = pyo.Objective(expr=profit(*x, sign), sense=-sign)
    for name, row in rows(*x, wood).items():
        model.add_component(name, pyo.Constraint(expr=row))
    if not integer:
        model.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    result = pyo.SolverFactory(solver).solve(model, load_solutions=wood > 0)
    options = {"symbolic_solver_labels": True}
    return Solved(model, result, lambda path: model.write(path, io_options=options))


def gurobi_model():
    gurobipy = tool("gurobipy")
    return gurobipy.Model(env=gurobipy.Env(params={"OutputFlag": 0}))


def gurobipy(integer, sign, wood):
    model = gurobi_model()
    x = [model.addVar(0, 99, 0, "I" if integer else "C", name) for name in NAMES]
    model.setObjective(profit(*x, sign), -sign)
    for name, row in rows(*x, wood).items():
        model.addConstr(row, name)
    model.optimize()
    return Solved(model, None, model.write, ".mps")


def docplex(integer, sign, wood):
    model = tool("docplex.mp.model").Model()
    x = [(model.integer_var if integer else model.continuous_var)(0, 99, name) for name in NAMES]
    model.set_objective("max" if sign > 0 else "min", profit(*x, sign))
    for name, row in rows(*x, wood).items():
        model.add_constraint(row, name)
    model.solve()
    return Solved(model, None, model.export_as_lp)


def scip_model():
    model = tool("pyscipopt").Model()
    model.hideOutput()
    return model


def pyscipopt(integer, sign, wood):
    model = scip_model()
    x = [model.addVar(name, "I" if integer else "C", 0, 99) for name in NAMES]
    model.setObjective(profit(*x, sign), "maximize" if sign > 0 else "minimize")
    for name, row in rows(*x, wood).items():
        model.addCons(row, name)
    model.optimize()
    return Solved(model, None, lambda path: model.writeProblem(path, verbose=False))


def linopy(integer, sign, wood):
    model = tool("linopy").Model()
    x = [model.add_variables(0, 99, name=name, integer=integer) for name in NAMES]
    model.add_objective(profit(*x, sign, constant=0), sense="max" if sign > 0 else "min")
    for name, row in rows(*x, wood).items():
        model.add_constraints(row, name=name)
    model.solve("highs", io_api="direct", output_flag=False)
    return Solved(model, None, lambda path: model.to_file(path, progress=False))


def pywraplp(integer, sign, wood):
    solvers = tool("ortools.linear_solver.pywraplp").Solver
    model = solvers.CreateSolver("SCIP" if integer else "GLOP")
    x = [model.Var(0, 99, integer, name) for name in NAMES]
    (model.Maximize if sign > 0 else model.Minimize)(profit(*x, sign))
    for name, row in rows(*x, wood).items():
        model.Add(row, name)
    model.Solve()
    return Solved(model, None, lambda path: model.WriteModelToMpsFile(path, False, False), ".mps")


def mathopt(integer, sign, wood):
    mathopt = tool("ortools.math_opt.python.mathopt")
    model = mathopt.Model()
    x = [model.add_variable(lb=0, ub=99, is_integer=integer, name=name) for name in NAMES]
    model.set_objective(profit(*x, sign), is_maximize=sign > 0)
    for name, row in rows(*x, wood).items():
        model.add_linear_constraint(row, name=name)
    result = mathopt.solve(model, mathopt.SolverType.GSCIP if integer else mathopt.SolverType.GLOP)

    def write(path):
        converter = tool("ortools.math_opt.io.python.mps_converter")
        with open(path, "w") as file:
            file.write(converter.model_proto_to_mps(model.export_model()))

    return Solved(model, result, write, ".mps")


def cvxpy(integer, sign, wood):
    cp = tool("cvxpy")
    x = [cp.Variable(name=name, integer=integer, bounds=[0, 99]) for name in NAMES]
    goal = (cp.Maximize if sign > 0 else cp.Minimize)(profit(*x, sign))
    model = cp.Problem(goal, [row.set_label(name) for name, row in rows(*x, wood).items()])
    model.solve("HIGHS" if integer else "CLARABEL")
    return Solved(model)


def mip(integer, sign, wood):
    model = tool("mip").Model(sense="MAX" if sign > 0 else "MIN", solver_name="CBC")
    model.verbose = 0
    x = [model.add_var(name, 0, 99, var_type="I" if integer else "C") for name in NAMES]
    model.objective = profit(*x, sign)
    for name, row in rows(*x, wood).items():
        model.add_constr(row, name)
    model.optimize()
    return Solved(model, None, model.write)


# python-mip is tested in a process of its own: see mip_alone.py.
TOOLS = [pulp, highspy, pyomo, gurobipy, docplex, pyscipopt, linopy, pywraplp, mathopt, cvxpy]


def reason(model, answer=None, **options):
    """Why the answer is not verified, or None."""
    return referee.check(model, answer, **options).reason


def point_reason(model, values):
    return reason(model, values, prove=False)


def assert_refused(model, words, answer=None):
    with pytest.raises(referee.RefereeError, match=words):
        referee.check(model, answer)
