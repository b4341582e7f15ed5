"""The command of a finding reproduces it when it is pasted into a shell in another folder."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from referee.runs.folder import RunFolder
from tests.runs.support import SAT, obedient, problems, program, require_solver, rows_of, run
from tests.sessions.support import script_in


@pytest.fixture
def paste(tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    program(
        elsewhere / "referee",
        f"import os, sys\nos.execv({sys.executable!r}, "
        f"[{sys.executable!r}, '-m', 'referee', *sys.argv[1:]])",
    )
    path = f"{elsewhere}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "TMPDIR": str(elsewhere)}

    def pasted(command, reason):
        done = subprocess.run(
            ["sh", "-c", command], cwd=elsewhere, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 1 and reason in done.stdout, done.stdout + done.stderr
        return done.stdout

    return pasted


def test_run_with_its_options_limits_and_files(paste, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    order = "sys.argv[1:] == ['a b.cfg', '-x'] and open(sys.argv[1]) and print('x' * (2 << 20))"
    problems(tmp_path / "it's here", {"a": order})
    (tmp_path / "a b.cfg").touch()
    (tmp_path / "list.csv").write_text("path,args\nit's here/a.smt2,-x\n")
    flags = [
        "--manifest=list.csv",
        "--solver-arg=a b.cfg",
        "--max-output=1",
        "--timeout=123.456789",
    ]
    assert run(f"./{obedient(tmp_path).name}", tmp_path / "my run", *flags) == 1
    paste(rows_of(tmp_path / "my run")[0]["command"], "more than 1 MB")
    shutil.rmtree(tmp_path / "it's here")
    (finding,) = RunFolder(shutil.move("my run", "moved")).findings()
    assert "--timeout=123.456789" in paste(finding.command, "more than 1 MB")
    assert (tmp_path / "moved" / finding.problem).read_text().endswith(SAT)
    assert (finding.options, finding.inputs) == (["a b.cfg", "-x"], ["it's here/a.smt2"])


def test_fuzz(paste, tmp_path):
    flags = ["milp", "--profile=classic", "--count=3", "--plant=flipped-sign", "--seed=2"]
    assert run("builtin", tmp_path / "out", *flags, command="fuzz") == 1
    failed = [row for row in rows_of(tmp_path / "out") if row["command"]]
    assert re.search(r"of 1 problem, seed 2", paste(failed[-1]["command"], failed[-1]["reason"]))
    finding = json.loads((tmp_path / "out" / "findings.jsonl").read_text().splitlines()[0])
    paste(finding["command"], finding["reason"])
    assert finding["shrunk"] and finding["version"].startswith("referee")
    assert set(finding["inputs"]) <= {row["input"] for row in failed}
    assert finding["expected"] and finding["got"].startswith("optimal")
    sent = shutil.move(tmp_path / "out" / finding["folder"], tmp_path / "sent on")
    paste(f"'{sent}/reproduce.sh'", finding["reason"])


def test_session(paste, tmp_path):
    require_solver("yices")
    flags = [script_in(tmp_path), "--plant=forgotten-pop", "--shrink-time=200"]
    assert run("yices", tmp_path / "out", *flags, command="session") == 1
    (finding,) = RunFolder(tmp_path / "out").findings()
    shrunk = (tmp_path / "out" / finding.problem).read_text()
    assert shrunk.count("(check-sat)") == 1 and "(pop" in shrunk and len(shrunk) < 100
    assert finding.problem == f"{finding.folder}/shrunk.smt2"
    assert (finding.expected, finding.got.partition(";")[0]) == ("sat", "unsat")
    paste(finding.command, "model-exists")
