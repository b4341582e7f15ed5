"""A right answer to the solver's own reading of a file, or of a status, is never refuted."""

import pytest

import referee
from tests.linear.support import check, lp, mps, reasons, solved

CPLEX = """<?xml version="1.0"?><CPLEXSolution><header objectiveValue="{}" {}/>
<variables><variable name="x" index="0" value="{}"/></variables></CPLEXSolution>"""
WHOLE = lp("r: 2 x >= 3", "General\n x", "x")


def one_column(bounds, cost="x obj -1", side=7.5):
    matrix = f"NAME | ROWS | N obj | L r | COLUMNS | {cost} | x r 1"
    return mps(f"{matrix} | RHS | b r {side} | BOUNDS | {bounds}")


@pytest.mark.parametrize(
    ("style", "name", "text"),
    [
        ("highs-raw", "p.mps", one_column("SC b x 0")),
        ("scip", "p.mps", one_column("SC b x 0")),
        ("scip", "p.mps", one_column("LO b x 1 | BV b x", "x obj 1")),
        ("scip", "p.mps", one_column("BV b x | LO b x 1")),
        ("highs-raw", "p.mps", one_column("LO b x 1 | BV b x")),
        ("scip", "p.mps", one_column("", "x obj -2 | x obj -1")),
        ("highs-raw", "p.mps", one_column("", "x obj -2 | x obj -1")),
        ("scip", "p.lp", lp("r: x <= 9", "Bounds\n x <= 3\n x free", "- x")),
        ("cbc", "p.lp", lp("r: x <= 9", "Bounds\n x <= 3\n x free", "- x")),
    ],
)
def test_a_solver_that_reads_otherwise(tmp_path, style, name, text):
    verdict = referee.check(*solved(style, tmp_path, name, text), claim="optimal")
    assert (verdict.outcome, verdict.reason) == ("undecided", "ambiguous-convention")


@pytest.mark.parametrize(
    "text", [one_column("", side="1e30"), one_column("", "y obj -1 | x obj 1")]
)
def test_lp_solve_takes_1e30_for_infinity(tmp_path, text):
    verdict = referee.check(*solved("lp_solve", tmp_path, "p.mps", text))
    assert reasons(verdict) == {"unbounded": None}


@pytest.mark.parametrize(
    ("answer", "gap", "outcome"),
    [
        ("Optimal (within gap tolerance) - objective value 3\n 0 x 3 1\n", None, "verified"),
        ("Optimal (within gap tolerance) - objective value 3\n 0 x 3 1\n", "0.1", "refuted"),
        ("Optimal - objective value 3\n 0 x 3 1\n", None, "refuted"),
        ("Stopped on iterations - objective value 1.5\n 0 x 1.5 1\n", None, "undecided"),
        ("Stopped on iterations - objective value 3\n 0 x 3 1\n", None, "verified"),
        ("Stopped on time - objective value 1.5\n 0 x 1.5 1\n", None, "refuted"),
        (CPLEX.format(3, 'solutionStatusValue="101"', 3), None, "refuted"),
        (CPLEX.format(3, 'solutionStatusValue="102"', 3), None, "undecided"),
        (CPLEX.format(3, 'solutionStatusValue="102"', 3), "0.1", "refuted"),
        (CPLEX.format(2, 'solutionStatusValue="102"', 2), None, "verified"),
        (CPLEX.format(1, 'solutionStatusValue="121"', 1), None, "undecided"),
        (CPLEX.format(-2, 'solutionStatusValue="101"', 2), None, "refuted"),
    ],
)
def test_what_a_status_claims(answer, gap, outcome):
    assert check(WHOLE, answer, gap=gap).outcome == outcome


def test_the_column_that_a_writer_adds_for_a_constant():
    problem = lp("r: x >= 1", "Bounds\n Constant = 1", "x - 50 Constant")
    assert check(problem, "status: optimal\n=obj= -49\nx 1").outcome == "verified"
    assert check(problem, "x 1\nConstant 0").outcome == "refuted"
    assert check(problem.replace("Constant", "fixed"), "x 1").outcome == "refuted"


def test_cplex_minimises_what_gurobi_writes_as_a_maximum():
    problem = one_column("", "x obj 1").replace("ROWS", "OBJSENSE MAX\nROWS")
    answer = CPLEX.format(0, 'solutionStatusValue="1" solutionStatusString="optimal"', 0)
    assert check(problem, answer).reason == "ambiguous-convention"
