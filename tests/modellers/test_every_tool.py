"""The same real solve in each modelling tool."""

import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from math import isnan

import pytest

import referee
from tests.modellers import workshop
from tests.modellers.workshop import BEST, BROKEN, TOOLS, WORSE
from tests.support import ROOT, require_tool

every_tool = pytest.mark.parametrize("build", TOOLS, ids=lambda build: build.__name__)


@cache
def solved(build, integer=True, sign=1, wood=400):
    return build(integer, sign, wood)


def outcomes(verdict):
    return {claim.claim: claim.reason or claim.outcome for claim in verdict.claims}


@every_tool
def test_the_solved_model_and_wrong_plans(build):
    model, result, *_ = solved(build)
    verdict = referee.check(model, result).require()
    assert outcomes(verdict)["optimal"] == "verified"
    assert {column["name"]: column["value"] for column in verdict.columns} == pytest.approx(BEST)
    assert referee.check(model, WORSE, claim="optimal").reason == "better-point"
    with pytest.raises(referee.Refuted, match="row wood"):
        referee.check(model, BROKEN, claim="optimal").require()
    assert referee.solve(model).objective == (2121 if build is workshop.linopy else 2128)


@every_tool
@pytest.mark.parametrize("sign", [1, -1])
def test_prices_keep_their_signs(build, sign):
    model, result, *_ = solved(build, False, sign)
    verdict = referee.check(model, result).require()
    prices = {row["name"]: row["price"] for row in verdict.rows}
    if build is workshop.pyscipopt or (build is workshop.pulp and sign > 0):
        assert all(map(isnan, prices.values()))
    else:
        assert outcomes(verdict)["prices"] == "verified"
        assert prices == pytest.approx(referee.solve(model).prices, abs=1e-5)
        assert all(prices.values())


@every_tool
def test_an_infeasible_model(build):
    model, result, *_ = solved(build, wood=-1)
    assert referee.check(model, result).require().answer.startswith("infeasible")


@every_tool
def test_the_file_gives_the_same_verdicts(build, tmp_path):
    model, _, write, suffix = solved(build)
    if write is None:
        assert build is workshop.cvxpy, "only CVXPY writes no file"
        return
    path = tmp_path / f"plan{suffix}"
    write(str(path))
    for plan in (BEST, WORSE, BROKEN):
        # linopy's files number the columns.
        numbered = {f"x{j}": value for j, value in enumerate(plan.values())}
        from_file = referee.check(
            path, numbered if build is workshop.linopy else plan, claim="optimal"
        )
        assert outcomes(from_file) == outcomes(referee.check(model, plan, claim="optimal"))


def test_python_mip_in_a_process_of_its_own():
    require_tool("mip", find_spec("mip"))
    command = [sys.executable, "-m", "pytest", "-q", "tests/modellers/mip_alone.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("order", ["highspy, ortools", "ortools, highspy"])
def test_or_tools_beside_highspy(order):
    """Each ships HiGHS, and the two libraries must not be mistaken for each other."""
    require_tool("ortools", find_spec("ortools"))
    program = (
        f"import {order.replace('ortools', 'ortools.linear_solver.pywraplp')}, referee\n"
        "from tests.modellers.workshop import pywraplp\n"
        "referee.check(pywraplp(True, 1, 400).model).require()"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0
