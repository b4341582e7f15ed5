import pytest

from tests.runs.support import (
    SAT,
    UNSAT,
    is_gone,
    metadata_of,
    obedient,
    outcomes,
    problems,
    program,
    rows_of,
    run,
)

MISBEHAVIOUR = {
    "right": ("pass", "verified"),
    "segfault": ("os.kill(os.getpid(), signal.SIGSEGV)", "solver-crash"),
    "exit-status": ("print('sat ((define-fun p () Bool true))'); sys.exit(7)", "solver-crash"),
    "flood": ("while True: print('x' * 9999)", "protocol-error"),
    "stderr-flood": ("while True: print('x' * 9999, file=sys.stderr)", "protocol-error"),
    "memory": ("hoard = b'x' * (150 << 20); time.sleep(600)", "solver-memory"),
    "memory-of-a-child": (
        "os.fork() or (b'x' * (150 << 20), time.sleep(600)); time.sleep(600)",
        "solver-memory",
    ),
    "says-out-of-memory": ("sys.exit('std::bad_alloc')", "solver-memory"),
    "unknown": ("answer = 'unknown'", "solver-unknown"),
    "garbage": ("answer = 'perhaps'", "protocol-error"),
    "silent": ("sys.exit(0)", "protocol-error"),
    "error-then-sat": ("print('(error \"no\")')", "protocol-error"),
    "two-answers": ("print('unsat')", "protocol-error"),
    "no-model": ("model = ''", "protocol-error"),
    "cut-model": ("model = '((define-fun p () Bool'", "protocol-error"),
    "partial-model": ("model = '()'", "partial-model"),
    "wrong-model": ("model = '((define-fun p () Bool false))'", "invalid-model"),
    "ill-formed-model": ("model = '((define-fun p () Int 1))'", "ill-formed-model"),
    "false-unsat": ("answer = 'unsat'", "model-exists"),
}


@pytest.fixture(scope="module")
def misbehaved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misbehaved")
    corpus = problems(folder / "corpus", {name: it[0] for name, it in MISBEHAVIOUR.items()})
    assert run(obedient(folder), folder / "out", corpus, "--memory=100", "--max-output=1") == 1
    return folder / "out"


def test_each_misbehaviour_has_its_own_outcome(misbehaved):
    assert outcomes(misbehaved) == {name: it[1] for name, it in MISBEHAVIOUR.items()}
    assert metadata_of(misbehaved)["status"] == "complete"
    assert max(path.stat().st_size for path in misbehaved.rglob("*")) <= 2 << 20


def test_no_process_is_left_behind(tmp_path):
    def spawn(name):
        child = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
        return f"open({str(tmp_path / name)!r}, 'w').write(str({child}.pid))"

    solver = obedient(tmp_path)
    leaves = problems(tmp_path / "leaves", {"leaves": spawn("first")})
    assert run(solver, tmp_path / "a", leaves) == 0
    assert is_gone((tmp_path / "first").read_text())
    deaf = "signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)"
    hangs = problems(tmp_path / "hangs", {"hangs": f"{spawn('second')}; {deaf}"})
    assert run(solver, tmp_path / "b", hangs, "--timeout=3") == 3
    assert outcomes(tmp_path / "b") == {"hangs": "solver-timeout"}
    assert is_gone((tmp_path / "second").read_text())


def test_an_allowed_reason_passes_and_stays_undecided(tmp_path):
    corpus = problems(tmp_path / "corpus", {"a": "answer = 'unknown'"})
    out = tmp_path / "out"
    assert run(obedient(tmp_path), out, corpus, "--allow", "solver-unknown") == 0
    assert rows_of(out)[0]["verdict"] == "undecided"
    assert metadata_of(out)["allow"] == ["solver-unknown"]


@pytest.mark.parametrize("reason", ["solver-crash", "invalid-model", "nonsense"])
def test_a_defect_cannot_be_allowed(reason, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        run("builtin", tmp_path / "out", tmp_path, "--allow", reason)


def test_a_model_is_asked_for_only_after_sat(tmp_path):
    log = tmp_path / "log"
    source = f"""import sys
for line in sys.stdin:
    open({str(log)!r}, "a").write(line)
    if "check-sat" in line: print("unsat", flush=True)
"""
    (tmp_path / "a.smt2").write_text("(set-info :status unsat)\n" + UNSAT + "(get-model)\n")
    run(program(tmp_path / "solver", source), tmp_path / "out", tmp_path / "a.smt2", "--no-prove")
    assert "(check-sat)" in log.read_text()
    assert "get-model" not in log.read_text() and ":status" not in log.read_text()
    assert rows_of(tmp_path / "out")[0]["not_checked"] == "unsat"


@pytest.mark.parametrize(
    ("reads", "arguments"),
    [("sys.stdin.read()", []), ("open(sys.argv[-1]).read()", ["--solver-arg={problem}"])],
)
def test_a_solver_that_takes_its_script_whole(reads, arguments, tmp_path):
    source = f"""import sys
text = {reads}
print("sat")
if "(get-model)" in text: print("((define-fun p () Bool true))")
"""
    (tmp_path / "a.smt2").write_text(SAT)
    solver = program(tmp_path / "solver", source)
    assert run(solver, tmp_path / "out", tmp_path / "a.smt2", *arguments) == 0


def test_a_linear_solver_that_writes_a_file_and_lies(tmp_path):
    source = "import sys\nopen(sys.argv[2], 'w').write('x 2\\n')"
    problem = tmp_path / "a; touch b.lp"
    problem.write_text("Minimize\n obj: x\nSubject To\n r: x >= 1\nEnd\n")
    files = ["--solver-arg={problem}", "--solver-arg={answer}", "--claim", "optimal"]
    assert run(program(tmp_path / "solver", source), tmp_path / "out", problem, *files) == 1
    (row,) = rows_of(tmp_path / "out")
    assert row["reason"] == "better-point"
    assert (tmp_path / "out" / row["folder"] / "response.sol").read_text() == "x 2\n"


def test_a_file_that_we_cannot_read_is_not_held_against_the_solver(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "typo.smt2").write_text("; do: sys.exit(1)\n(assert (nope))\n(check-sat)\n")
    (corpus / "empty.smt2").write_text("")
    (corpus / "packed.smt2.gz").write_text("not gzip")
    assert run(obedient(tmp_path), tmp_path / "out", corpus) == 3
    assert list(outcomes(tmp_path / "out").values()) == ["unreadable-input"] * 3


def test_a_status_that_disagrees_is_reported_and_evidence_decides(tmp_path, capsys):
    (tmp_path / "a.smt2").write_text("(set-info :status unsat)\n" + SAT)
    assert run(obedient(tmp_path), tmp_path / "out", tmp_path / "a.smt2") == 0
    assert ":status disagrees with the solver on 1 input" in capsys.readouterr().out
    assert rows_of(tmp_path / "out")[0]["declared_status"] == "unsat"
