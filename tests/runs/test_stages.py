import json

import pytest

from tests.runs.support import (
    metadata_of,
    obedient,
    outcomes,
    problems,
    referee,
    rows_of,
    run,
    snapshot,
)


@pytest.fixture
def timed(tmp_path):
    """A timing run. The answer to `fickle` changes once there is a file named later."""
    orders = {
        "fickle": f"answer = 'unsat' if os.path.exists({str(tmp_path / 'later')!r}) else 'sat'",
        "liar": "model = '((define-fun p () Bool false))'",
        "right": "pass",
        "unknown": "answer = 'unknown'",
        "unsat": "answer = 'unsat'",
    }
    corpus, out = problems(tmp_path / "corpus", orders), tmp_path / "runs" / "timed"
    assert run(obedient(tmp_path), out, corpus, "--timing", "--expected-revision=abc123") == 3
    return out


def test_timing_validates_nothing_and_from_validates_its_sat_rows(timed, tmp_path, capsys):
    assert {row["verdict"] for row in rows_of(timed)} == {"undecided"}
    assert all(float(row["cpu_s"]) > 0 and float(row["peak_mb"]) > 1 for row in rows_of(timed))
    before, out = snapshot(timed), timed.with_name("checked")
    (tmp_path / "later").touch()
    for problem in (tmp_path / "corpus").iterdir():
        problem.unlink()
    assert referee("run", "--from", timed, "--expect-sat", "--out", out) == 1
    assert outcomes(out) == {
        "fickle": "answer-changed",
        "liar": "invalid-model",
        "right": "verified",
    }
    assert snapshot(timed) == before
    capsys.readouterr()
    assert referee("ledger", timed.parent, "--json") == 0
    first, second = json.loads(capsys.readouterr().out)["runs"]
    assert second["from"]["id"] == first["id"] == metadata_of(timed)["id"]
    assert referee("ledger", timed.parent) == 0
    assert "validates timed" in capsys.readouterr().out


def test_from_refuses_other_options_a_changed_problem_and_another_build(timed, tmp_path, capsys):
    def refusal(*arguments):
        assert referee("run", "--from", timed, "--out", tmp_path / "out", *arguments) == 2
        return capsys.readouterr().err

    assert "arguments was []" in refusal("--solver-arg=-x")
    (timed / rows_of(timed)[0]["folder"] / "problem.smt2").write_text("(check-sat)")
    assert "has changed" in refusal()
    with open(tmp_path / "obedient", "a") as solver:
        solver.write("# rebuilt\n")
    assert "sha256 was" in refusal()
    assert not (tmp_path / "out").exists()
