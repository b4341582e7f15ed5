"""Real problems and real solvers' answers, with their known truth."""

import pytest

import referee
from referee.linear.read import read_problem
from referee.source import Source
from tests.support import CORPUS, corpus_rows, needs_corpus

pytestmark = needs_corpus

FOLDER = CORPUS / "lp"
REASONS = {
    "feasible": None,
    "suboptimal": None,
    "infeasible": "violated-constraint",
    "wrong-objective": "wrong-objective",
}
# Where the established readers give several optima, the one of our documented reading.
DISPUTED = {
    "d-exponent.mps": -15,
    "lp-binary-with-bounds.lp": -1,
    "lp-constant-on-left.lp": -7,
    "lp-objective-constant.lp": 8,
    "lp-two-sided-row.lp": 1,
    "marker-lo-only.mps": -10,
    "marker-mi-only.mps": -10,
    "negative-up.mps": "infeasible",
    "objective-rhs.mps": -7,
    "objname.mps": -20,
    "objsense-section.mps": 10,
    "repeated-bound.mps": -5,
    "repeated-coefficient.mps": -2,
    "repeated-rhs.mps": -4,
    "rhs-1e20.mps": "unbounded",
    "rhs-1e30.mps": "unbounded",
    "split-column.mps": -4,
    "tiny-coefficient.mps": -(10**10),
    "two-bound-sets.mps": 0,
    "two-rhs-sets.mps": 0,
}
REFUSED = {"unknown-row.mps": "there is no row"}


def rows_of(table, key):
    return pytest.mark.parametrize("row", corpus_rows(f"lp/{table}"), ids=lambda row: row[key])


@rows_of("solutions.csv", "solution")
def test_solutions(row):
    verdict = referee.check(FOLDER / row["instance"], FOLDER / row["solution"], prove=False)
    assert verdict.reason == REASONS[row["expected"]]


@rows_of("claims.csv", "solution")
def test_answers_without_a_plain_point_raise_no_false_alarm(row):
    verdict = referee.check(FOLDER / row["instance"], FOLDER / row["solution"], prove=False)
    assert verdict.reason in (None, "no-claim", "ambiguous-convention")
    assert bool(verdict.claims) == (row["true_status"] == "optimal")


@rows_of("readers.csv", "file")
def test_readers(row):
    path = FOLDER / row["file"]
    if path.name in REFUSED:
        with pytest.raises(referee.InputError, match=REFUSED[path.name]):
            read_problem(Source.of(path))
        return
    problem = read_problem(Source.of(path))
    assert problem.columns
    if path.parent.name != "corners" or problem.extensions():
        return
    solution = referee.solve(path, time_limit=60)
    found = solution.objective if solution.status == "optimal" else solution.status
    if path.name in DISPUTED:
        assert found == DISPUTED[path.name]
        assert "readers disagree" in problem.warnings[0]
    else:
        others = {row[solver] for solver in ("highs", "scip", "cbc", "glpk")}
        assert others - {"error", "refuses bounds"} == {str(found)}
