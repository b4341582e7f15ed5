"""A gate over a solver's own regression suite: its options, its requests and its refusals."""

import pytest

from referee.runs.corpus import CorpusJob
from referee.runs.folder import RunFolder
from referee.runs.work import Unit
from referee.sessions.plan import SessionJob
from referee.solvers.output import lacks_a_feature
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.queries import against_allowances
from referee.trials.record import Record
from referee.trials.trial import Trial
from referee.verdict import Claim, Reason, Verdict
from tests.runs.support import (
    SAT,
    obedient,
    outcomes,
    program,
    referee,
    require_solver,
    rows_of,
    run,
)

NEEDS_A_FLAG = """; COMMAND-LINE: --fp-exp
; COMMAND-LINE: --fp-exp -q
(set-logic QF_FP)
(declare-const tiny (_ FloatingPoint 3 4))
(assert (fp.isNormal (fp.abs tiny)))
(check-sat)
"""
BLANK_SET_NAME = """NAME          T
ROWS
 N  obj
 G  r
COLUMNS
    x         obj                  1   r                    1
    y         obj                  2   r                    1
RHS
              r                    5
BOUNDS
 UP           x                    3
ENDATA
"""
CORE = """(set-logic QF_LIA)
(declare-const x Int)
(assert (! (> x 0) :named error))
(check-sat)
(get-value (x (+ x 1)))
(assert (! (< x 0) :named sat))
(assert (! (< x 9) :named spare))
(check-sat)
(get-unsat-core)
"""
LIAR = """import sys
replies = {replies!r}
for line in sys.stdin:
    for command, queue in replies.items():
        if command in line: print(queue.pop(0), flush=True)
"""


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def reasons(out):
    return [row["reason"] or row["verdict"] for row in rows_of(out)]


def test_options_from_headers_and_from_a_manifest(tmp_path):
    require_solver("cvc5")
    problem = write(tmp_path, "a.smt2", NEEDS_A_FLAG)
    assert run("cvc5", tmp_path / "plain", problem, "--allow=solver-unsupported") == 0
    assert reasons(tmp_path / "plain") == ["solver-unsupported"]
    timed = tmp_path / "timed"
    assert run("cvc5", timed, problem, "--options-header=COMMAND-LINE", "--timing") == 3
    assert referee("run", "--from", timed, "--out", tmp_path / "headers", "--jobs=1") == 0
    assert [row.options for row in RunFolder(tmp_path / "headers").rows()] == [
        "--fp-exp",
        "--fp-exp -q",
    ]
    manifest = write(tmp_path, "suite.csv", "path,Options\na.smt2,--fp-exp\na.smt2,\n")
    assert run("cvc5", tmp_path / "listed", "--manifest", manifest) == 3
    assert reasons(tmp_path / "listed") == ["verified", "solver-unsupported"]


@pytest.mark.parametrize(
    ("message", "is_clean"),
    [
        ("unknown logic: QF_SLIA", True),
        ("at line 1, column 33: undefined sort: String", True),
        ("quantifiers are not allowed in logic ALL", True),
        ("logic does not support nonlinear arithmetic", True),
        ("<string>:1:18: invalid sort 'Int'", True),
        ("line 1 column 63: unknown constant coins", False),
        ("Symbol 'coins' not declared as a variable", False),
        ("internal error: unsupported kind", False),
        ("model is not available", False),
        ("thread 'main' panicked at src/lia.rs:7: not implemented", False),
        ("Exception in thread main java.lang.UnsupportedOperationException", False),
        ("lia.c:7: Assertion `!unsupported' failed.", False),
        ("unrecognized option --fats. Try --help", False),
        ("invalid quantifier nesting (not an exists/forall problem)", True),
    ],
)
def test_which_errors_are_clean_refusals(message, is_clean):
    assert lacks_a_feature(f'(error "{message}")', {"coins"}) is is_clean


def test_a_crash_behind_a_wrapper_script_is_no_refusal(tmp_path):
    order = "; do: print('AVX is not supported', file=sys.stderr); sys.exit(128 + signal.SIGSEGV)\n"
    problem = write(tmp_path, "a.smt2", order + SAT)
    assert run(obedient(tmp_path), tmp_path / "out", problem, "--allow=solver-unsupported") == 1
    assert reasons(tmp_path / "out") == ["solver-crash"]


@pytest.mark.parametrize(
    ("allowed", "barred", "query"),
    [("solver-unknown", "solver-unsupported", 2), ("solver-unsupported", "solver-unknown", 1)],
)
def test_one_allowed_reason_does_not_pass_another_query(allowed, barred, query, tmp_path, capsys):
    refusal = "; do: answer = '(error \"not supported\")'\n(check-sat)\n"
    problem = write(tmp_path, "a.smt2", "; do: answer = 'unknown'\n" + SAT + refusal)
    assert run(obedient(tmp_path), tmp_path / "out", problem, f"--allow={allowed}") == 3
    assert f"a.smt2: {barred}\n  query {query}: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("allowed", "expected"),
    [
        ([], Reason.NO_EVIDENCE),
        ([Reason.NO_EVIDENCE], Reason.PRINTED_PRECISION),
        ([Reason.PRINTED_PRECISION], Reason.NO_EVIDENCE),
        ([Reason.NO_EVIDENCE, Reason.PRINTED_PRECISION], Reason.NO_EVIDENCE),
    ],
)
def test_one_allowed_reason_does_not_pass_another_claim(allowed, expected):
    claims = [
        Claim("optimal", Reason.NO_EVIDENCE, "no bound"),
        Claim("prices", Reason.PRINTED_PRECISION, "too few digits"),
    ]
    record = Record(Reason.NO_CLAIM, "").judged(Verdict(claims), "referee")
    assert against_allowances(record, allowed).reason is expected
    corpus = CorpusJob(Trial(Solver.locate("builtin"), allowed=tuple(allowed)))
    for job in (corpus, SessionJob(corpus, None)):
        [row] = job.result(Unit(0, "a.smt2", b""), record).rows
        assert row.reason is expected


def test_a_refusal_does_not_hide_a_wrong_answer_before_it(tmp_path):
    wrong = "; do: model = '((define-fun p () Bool false))'\n"
    refusal = "; do: answer = '(error \"not supported\")'\n(check-sat)\n"
    problem = write(tmp_path, "a.smt2", wrong + SAT + refusal)
    assert run(obedient(tmp_path), tmp_path / "out", problem, "--allow=solver-unsupported") == 1
    assert reasons(tmp_path / "out") == ["invalid-model"]


@pytest.mark.parametrize("command", ["run", "session"])
def test_real_cores_and_values_are_judged(command, tmp_path):
    require_solver("z3")
    problem = write(tmp_path, "a.smt2", '(simplify (+ 1 0))\n(echo "unsat")\n' + CORE)
    assert run("z3", tmp_path / "out", problem, command=command) == 0
    last = rows_of(tmp_path / "out")[-1]
    assert "core" in last["detail"] and not last["not_checked"]
    assert "(+ x 1)" in (tmp_path / "out" / last["folder"] / "response.rsmt2").read_text()


@pytest.mark.parametrize(
    ("values", "core", "reason"),
    [
        ("((x 1) ((+ x 1) 2))", "(error sat)", "verified"),
        ("((x 1) ((+ x 1) 3))", "(error sat)", "wrong-value"),
        ("((x 1))", "(error sat)", "protocol-error"),
        ("((x 1) ((+ x 1) 2))", "(error spare)", "wrong-core"),
        ("((x 1) ((+ x 1) 2))", '(error "no cores here")', "solver-unsupported"),
    ],
)
def test_wrong_cores_and_values(values, core, reason, tmp_path):
    replies = {
        "check-sat": ["sat", "unsat"],
        "get-model": ["((define-fun x () Int 1))"],
        "get-value": [values],
        "get-unsat-core": [core],
    }
    solver = program(tmp_path / "solver", LIAR.format(replies=replies))
    run(solver, tmp_path / "out", write(tmp_path, "a.smt2", CORE))
    assert reasons(tmp_path / "out") == [reason]


@pytest.mark.parametrize("solver", ["cbc", "glpk"])
def test_a_blank_set_name_in_fixed_format(solver, tmp_path):
    require_solver(solver)
    assert run(solver, tmp_path / "out", write(tmp_path, "a.mps", BLANK_SET_NAME)) == 0
    (row,) = rows_of(tmp_path / "out")
    assert (row["objective"], row["bound"]) == ("7", "7")


def test_a_solver_at_a_limit_of_its_own_gave_no_decision(tmp_path):
    require_solver("scip")
    problem = write(tmp_path, "time.mps", BLANK_SET_NAME.replace(" x   ", " time"))
    options = ["--solver-arg=limits/totalnodes=0", "--solver-arg=presolving/maxrounds=0"]
    run("scip", tmp_path / "out", problem, *options)
    assert outcomes(tmp_path / "out") == {"time": "solver-unknown"}


@pytest.mark.parametrize(
    ("agreeing", "reason"),
    [(["z3"], Reason.NO_EVIDENCE), (["z3", "cvc5"], Reason.REFERENCE_AGREES)],
)
def test_our_search_does_not_make_a_solver_its_own_reference(agreeing, reason, monkeypatch):
    require_solver("z3")
    claim = Claim("unsat", Reason.REFERENCE_AGREES, "no proof", facts={"agreeing": agreeing})
    monkeypatch.setattr("referee.trials.validators.judge_printed", lambda *_: Verdict([claim]))
    problem = Source("a.smt2", "(assert false)(check-sat)")
    assert Trial(Solver.locate("z3")).run(problem).reason is reason


def test_a_solver_is_not_its_own_reference(tmp_path, capsys):
    require_solver("yices")
    problem = write(tmp_path, "a.smt2", "(set-logic QF_UF)(assert false)(check-sat)")
    flags = [problem, "--no-prove", "--ref=yices", "--gap=0.1"]
    assert run("yices", tmp_path / "out", *flags, command="session") == 3
    warnings = capsys.readouterr().err
    assert "the solver itself" in warnings and "--tolerance and --gap do nothing" in warnings
