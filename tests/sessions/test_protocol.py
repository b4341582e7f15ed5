import pytest

from tests.runs.support import program, rows_of
from tests.sessions.support import SESSION, proxy, script_in, session

OK, PROTOCOL, CRASH = "verified", "protocol-error", "solver-crash"
MISBEHAVIOUR = {
    "sound": ({}, [OK, OK, OK]),
    "unflushed": ({"after": "flush = False"}, [PROTOCOL] * 3),
    "missing response": ({"after": "if 'push' in line: continue"}, [OK, PROTOCOL, PROTOCOL]),
    "extra response": ({"after": "response *= 1 + ('pop' in line)"}, [OK, OK, PROTOCOL]),
    "error": ({"after": "if 'pop' in line: response = '(error \"no\")'"}, [OK, OK, PROTOCOL]),
    "trailing output": ({"finally_": "print('sat')"}, [OK, OK, PROTOCOL]),
    "unclean exit": ({"finally_": "sys.exit(1)"}, [OK, OK, CRASH]),
    "early exit": ({"before": "if queries == 2: sys.exit(0)"}, [OK, PROTOCOL, PROTOCOL]),
    "crash": ({"before": "if queries == 2: os.abort()"}, [OK, CRASH, CRASH]),
    "unknown": (
        {"after": "response = response.replace('unsat', 'unknown')"},
        [OK, "solver-unknown", OK],
    ),
    "forgotten pop": (
        {"before": "line = line.replace('(pop 1)', '(push 1)')"},
        [OK, OK, "model-exists"],
    ),
    "lost assertion": (
        {"before": "line = line.replace('(> x 7)', 'true')"},
        [OK, OK, "invalid-model"],
    ),
    "wrong value": (
        {"before": "line = line.replace('(+ x 1)', '(+ x 2)')"},
        ["wrong-value", OK, OK],
    ),
    "missing value": ({"before": "line = line.replace(' (+ x 1)', '')"}, [PROTOCOL] * 3),
}


def reasons(out):
    return [row["reason"] or row["verdict"] for row in rows_of(out)]


@pytest.mark.parametrize("name", MISBEHAVIOUR)
def test_misbehaviour(name, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    changes, expected = MISBEHAVIOUR[name]
    out = tmp_path / "out"
    status = session(proxy(tmp_path, **changes), out, script_in(tmp_path))
    assert reasons(out) == expected
    assert [row["query"] for row in rows_of(out)] == ["1", "2", "3"]
    standing = {"sound": (0, "passed"), "unknown": (3, "undecided")}.get(name, (1, "failed"))
    assert (status, *{row["session"] for row in rows_of(out)}) == standing


def test_a_hang_in_a_query_is_a_timeout_and_one_at_exit_a_defect(tmp_path):
    script = script_in(tmp_path)
    solver = proxy(tmp_path, before="if queries == 2: time.sleep(600)")
    assert session(solver, tmp_path / "a", script, "--timeout=4") == 3
    assert reasons(tmp_path / "a") == [OK, "solver-timeout", "solver-timeout"]
    solver = proxy(tmp_path, finally_="time.sleep(600)")
    assert session(solver, tmp_path / "b", script, "--timeout=8") == 1
    assert reasons(tmp_path / "b") == [OK, OK, PROTOCOL]


def test_a_solver_that_answers_only_at_the_end_of_its_input(tmp_path):
    source = (
        "import select, sys\nwhile select.select([0], [], []) and sys.stdin.buffer.read1(): pass\n"
    )
    solver = program(tmp_path / "solver", source + "print('success')")
    assert session(solver, tmp_path / "out", script_in(tmp_path), "--timeout=2") == 1
    assert "only once its input was closed" in rows_of(tmp_path / "out")[0]["detail"]


@pytest.mark.parametrize("refusal", ["unsupported", '(error "only QF_UF")'])
def test_a_rejected_logic_makes_the_gate_invalid(refusal, tmp_path, capsys):
    solver = proxy(tmp_path, after=f"if 'QF_LRA' in line: response = {refusal!r} + chr(10)")
    flags = ["--count=2", "--logic=QF_LRA,qf_uf", "--allow=unsupported"]
    assert session(solver, tmp_path / "out", *flags) == 1
    assert capsys.readouterr().out.startswith("GATE INVALID")
    assert {row["session"] for row in rows_of(tmp_path / "out")} == {"logic-rejected", "passed"}


def test_reset_may_go_unanswered_and_an_option_unknown(tmp_path):
    solver = proxy(tmp_path, after="if line == '(reset)' + chr(10): continue")
    script = script_in(tmp_path, f"(set-option :nonsense 1)\n{SESSION}(reset)\n{SESSION}")
    assert session(solver, tmp_path / "out", script) == 0


def test_an_ill_formed_command_spoils_only_what_follows_it(tmp_path):
    script = script_in(tmp_path, SESSION.replace("(> x 7)", "(> y 7)"))
    assert session(proxy(tmp_path), tmp_path / "out", script) == 3
    assert reasons(tmp_path / "out") == [OK, OK, "unreadable-input"]
    assert "a.smt2:11" in rows_of(tmp_path / "out")[2]["detail"]
