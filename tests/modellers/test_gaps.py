"""A solver that was allowed a gap claims only that gap, wherever the tool keeps it."""

import numpy as np
import pytest

import referee
from tests.modellers.workshop import gurobi_model, scip_model, tool

_RANDOM = np.random.default_rng(3)
WEIGHTS = _RANDOM.integers(20, 90, (3, 16)).tolist()
VALUES = _RANDOM.integers(20, 90, 16).tolist()
GAP = 0.5


def dot(numbers, x):
    return sum(a * b for a, b in zip(numbers, x, strict=True))


def pulp():
    pulp = tool("pulp")
    model = pulp.LpProblem("sack", pulp.LpMaximize)
    x = [model.add_variable(f"x{j}", cat="Binary") for j in range(16)]
    model += dot(VALUES, x) - 300
    for row in WEIGHTS:
        model += dot(row, x) <= 350
    model.solve(pulp.HiGHS(msg=False, gapRel=GAP))
    return model


def gurobipy():
    model = gurobi_model()
    x = model.addMVar(16, vtype="B")
    model.addConstr(np.array(WEIGHTS) @ x <= 350)
    model.setObjective(np.array(VALUES) @ x, -1)
    model.Params.MIPGap = GAP
    model.optimize()
    return model


def pyscipopt():
    model = scip_model()
    x = [model.addVar(vtype="B") for _ in VALUES]
    model.addConss([dot(row, x) <= 350 for row in WEIGHTS])
    model.setObjective(dot(VALUES, x), "maximize")
    model.setParam("limits/gap", GAP)
    model.optimize()
    return model


def cvxpy():
    cp, _ = tool("cvxpy"), tool("gurobipy")
    x = cp.Variable(16, boolean=True)
    model = cp.Problem(cp.Maximize(np.array(VALUES) @ x - 300), [np.array(WEIGHTS) @ x <= 350])
    model.solve("GUROBI", MIPGap=GAP)
    return model


@pytest.mark.parametrize("build", [pulp, gurobipy, pyscipopt, cvxpy])
def test_a_stated_gap(build):
    model = build()
    assert "states a gap" in referee.check(model).require().headline
