"""The profiles with squares, sets, indicators and gaps, on solvers that take them."""

import pytest

from tests.runs.support import require_solver, rows_of, run

PROFILES = ["convex-qp", "sos1", "sos2", "indicators", "semi-continuous"]


@pytest.mark.parametrize(("solver", "refused"), [("scip", []), ("highs", PROFILES[1:4])])
def test_each_answer_is_decided_or_cleanly_refused(solver, refused, tmp_path):
    require_solver(solver)
    flags = ["milp", "--count=10", "--seed=3", "--shrink-time=0"]
    flags += [f"--profile={name}" for name in PROFILES]
    run(solver, tmp_path / "out", *flags, command="fuzz")
    rows = rows_of(tmp_path / "out")
    undecided = {(row["profile"], row["reason"]) for row in rows if row["verdict"] == "undecided"}
    assert undecided == {(name, "solver-unsupported") for name in refused}
    verified = {row["profile"] for row in rows if row["verdict"] == "verified"}
    assert verified == set(PROFILES) - set(refused)
