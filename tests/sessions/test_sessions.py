import pytest

from referee.sessions.probes import observe
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.judging import Judging
from referee.trials.trial import Trial
from tests.runs.support import (
    metadata_of,
    program,
    referee,
    require_solver,
    rows_of,
    unmeasured,
)
from tests.sessions.support import SESSION, proxy, script_in, session
from tests.support import CORPUS, corpus_rows, needs_corpus


@pytest.mark.parametrize(
    ("solver", "logics"),
    [("z3", []), ("cvc5", []), ("yices", []), ("bitwuzla", ["--logic=QF_BV"])],
)
def test_real_solvers_raise_no_alarm(solver, logics, tmp_path, capsys):
    require_solver(solver)
    assert session(solver, tmp_path / "out", "--count=11", "--seed=4101", *logics) == 0
    printed = capsys.readouterr().out
    assert "passed 11 of 11 sessions" in printed and "popped-name: refuses the name" in printed


@needs_corpus
def test_corpus_sessions_give_their_recorded_answers():
    require_solver("z3")
    trial = Trial(Solver.locate("z3"), Judging(prove=False), live=True)
    for case in corpus_rows("smt/incremental.csv")[::3]:
        record = trial.run(Source(str(CORPUS / "smt" / case["problem"])))
        assert (record.answer, record.failure) == (case["answers"], None)


def test_a_prefix_is_reported_as_a_prefix(tmp_path, capsys):
    out, script = tmp_path / "out", script_in(tmp_path, SESSION + "(unfinished")
    assert session(proxy(tmp_path), out, script, "--prefix=1") == 0
    (row,) = rows_of(out)
    assert (row["session"], row["queries"], row["checked"]) == ("prefix", "3", "model values")
    assert "push" not in (out / row["folder"] / "transcript.smt2").read_text()
    printed = capsys.readouterr().out
    assert "prefix" in printed.partition("\n")[0] and "passed 0 of 1 session" in printed


def test_timing_then_validation_and_shards_then_merge(tmp_path):
    require_solver("yices")
    flags = [script_in(tmp_path), "--mutate=1", "--count=2", "--timing"]
    assert session("yices", tmp_path / "whole", *flags) == 3
    for number in "01":
        session("yices", tmp_path / number, *flags, f"--shard={number}/2")
    assert referee("merge", tmp_path / "0", tmp_path / "1", "--out", tmp_path / "timed") == 3
    assert unmeasured(tmp_path / "timed") == unmeasured(tmp_path / "whole")
    out = tmp_path / "checked"
    assert referee("session", "--from", tmp_path / "timed", "--expect-sat", "--out", out) == 0
    assert len({row["input"] for row in rows_of(out)}) == 4
    assert all(row["answer"] == row["earlier_answer"] for row in rows_of(out))


def test_an_outside_validator_gets_each_query_flattened(tmp_path):
    require_solver("z3")
    solver = proxy(tmp_path, before="line = line.replace('(> x 7)', 'true')")
    assert session(solver, tmp_path / "out", script_in(tmp_path), "--validator=z3") == 1
    assert [(row["verdict"], row["validator"]) for row in rows_of(tmp_path / "out")] == [
        ("verified", "z3-only"),
        ("verified", "referee"),
        ("refuted", "z3-only"),
    ]


FORGETS_A_POP = "line = line.replace('(pop 1)', '(push 1)')"
REFERENCE = """import sys
for line in sys.stdin:
    if "check-sat" in line: print({answer!r}, flush=True)
    if "get-model" in line: print("((define-fun x () Int 8))", flush=True)
"""


@pytest.mark.parametrize(
    ("fault", "answer", "flags", "expected", "status"),
    [
        ("pass", "unsat", ["--no-prove"], ["", "reference-agrees", ""], 0),
        ("pass", "unknown", ["--no-prove"], ["", "no-claim", ""], 3),
        ("pass", "sat", [], ["", "", ""], 0),
        (FORGETS_A_POP, "sat", ["--no-prove"], ["", "reference-disagrees", "model-exists"], 1),
        (FORGETS_A_POP, "unsat", [], ["", "", "model-exists"], 1),
    ],
)
def test_evidence_outranks_the_reference(fault, answer, flags, expected, status, tmp_path):
    reference = program(tmp_path / "reference", REFERENCE.format(answer=answer))
    out, solver = tmp_path / "out", proxy(tmp_path, before=fault)
    assert session(solver, out, script_in(tmp_path), "--ref", reference, *flags) == status
    assert [row["reason"] for row in rows_of(out)] == expected
    assert metadata_of(out)["allow"] == ["reference-agrees"]


MODEL = "'((define-fun p () Bool true))' + chr(10)"


@pytest.mark.parametrize(
    ("changes", "defects"),
    [
        ({"after": f"if 'get-model' in line: response = {MODEL}"}, {"model-after-unsat"}),
        ({"before": FORGETS_A_POP}, {"popped-name"}),
        ({"after": "response = response.replace('unsat', 'sat')"}, {"model-after-unsat"}),
    ],
)
def test_probes_tell_defects_from_behaviour(changes, defects, tmp_path):
    trial = Trial(Solver.locate(str(proxy(tmp_path, **changes))), live=True)
    assert {seen.probe for seen in observe(trial, "QF_UF") if seen.is_defect} == defects


@pytest.mark.parametrize(
    ("answer", "model", "behaviour"),
    [("sat", "false", "stale answer"), ("unknown", "true", "stale model")],
)
def test_nothing_stale_may_follow_a_cancelled_query(answer, model, behaviour, tmp_path):
    source = f"""import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
hard = cancelled = False
for line in sys.stdin:
    hard = hard or "s0_0" in line
    if "check-sat" in line and hard and not cancelled:
        cancelled = signal.sigwait([signal.SIGINT])
        print({answer!r}, flush=True)
    elif "get-model" in line:
        print("((define-fun p () Bool %s))" % ({model!r} if cancelled else "true"), flush=True)
    else:
        print("sat" if "check-sat" in line else "success", flush=True)
"""
    out = tmp_path / "out"
    assert session(program(tmp_path / "solver", source), out, "--count=1", "--no-prove") == 1
    assert (
        f"interrupt: gives {'the' if answer == 'sat' else 'a'} {behaviour}"
        in rows_of(out)[-1]["probes"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing is selected"),
        (["--logic=QF_NOPE"], "not generated in QF_NOPE"),
        (["--count=1", "--solver=highs"], "does not solve smt"),
        (["--count=1", "--mutate=1"], "needs files"),
        (["--count=1", "--expected-revision=fff999"], "not revision"),
    ],
)
def test_an_error_before_anything_runs(arguments, message, tmp_path, capsys):
    assert session("builtin", tmp_path / "out", *arguments) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
