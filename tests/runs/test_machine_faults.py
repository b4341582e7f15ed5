"""A fault of the machine convicts no solver, and the resumed run equals an undisturbed one."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from tests.runs.support import (
    is_gone,
    metadata_of,
    obedient,
    outcomes,
    plain_problems,
    problems,
    program,
    referee,
    run,
    stall_once,
    stalled_solver,
    unmeasured,
    wait_until,
)
from tests.support import referee_command

LP = "Minimize\n obj: x\nSubject To\n r: x >= 1\nEnd\n"
# Like CBC and GLPK, it exits with 0 although a write failed.
CARELESS = """import sys
try:
    with open(sys.argv[2], "w") as file:
        file.write(" " * 40000 * ("long" in open(sys.argv[1]).read()) + "x 1\\n")
except (OSError, IndexError):
    pass
"""


def limited(kind, amount):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


def assert_resumes(folder, solver, *flags):
    assert metadata_of(folder / "out")["status"] == "running"
    assert set(outcomes(folder / "out").values()) <= {"verified"}
    status = referee("run", "--resume", "--out", folder / "out")
    assert run(solver, folder / "calm", *flags) == status
    assert unmeasured(folder / "out") == unmeasured(folder / "calm")
    assert metadata_of(folder / "out")["summary"] == metadata_of(folder / "calm")["summary"]


@pytest.mark.parametrize(
    ("victims", "number", "status", "message"),
    [
        (slice(0, 4), signal.SIGTERM, 130, "stopped by SIGTERM"),
        (slice(0, 1), signal.SIGKILL, 3, "p01.smt2: the solver was ended from outside, by SIGKILL"),
        (slice(0, 2), signal.SIGTERM, 3, "launcher was ended from outside"),
        (slice(2, 3), signal.SIGKILL, 3, "worker was ended from outside, by SIGKILL"),
    ],
    ids=["the whole job", "the solver", "its launcher too", "the worker"],
)
def test_a_signal_from_outside(victims, number, status, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marker, solver = tmp_path / "stalled", obedient(tmp_path)
    corpus = problems(plain_problems(tmp_path / "corpus", 3), {"p01": stall_once(marker)})
    command = [sys.executable, "-m", "referee", "run", "--solver", solver, "--jobs=1", corpus]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, "--out=out"], **pipes) as process:
        stalled = psutil.Process(stalled_solver(marker))
        job = [stalled, *stalled.parents()[:3]]
        assert job[-1].pid == process.pid
        # From the top down, so that none can tidy up after another that was signalled first.
        for victim in reversed(job[victims]):
            if not is_gone(victim.pid):
                os.kill(victim.pid, number)
        printed = process.communicate()[0]
    assert process.returncode == status and message in printed and "--resume" in printed
    wait_until(lambda: is_gone(stalled.pid))
    assert_resumes(tmp_path, solver, corpus)


def test_a_full_disk_under_the_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.lp").write_text(LP)
    (tmp_path / "b.lp").write_text("\\ long\n" + LP)
    solver = program(tmp_path / "solver", CARELESS)
    flags = ["a.lp", "b.lp", "--solver-arg={problem}", "--solver-arg={answer}"]
    words = ["run", "--solver", solver, "--out=out", "--jobs=1", *flags]
    cramped = referee_command(*words, **limited(resource.RLIMIT_FSIZE, 20_000))
    assert cramped.returncode == 3 and "GATE INCOMPLETE  1 of 2" in cramped.stdout
    assert "Not done: b.lp: the scratch folder" in cramped.stdout
    assert_resumes(tmp_path, solver, *flags)


def test_a_solver_that_reports_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    order = "os.path.exists('freed') or sys.exit('log: No space left on device')"
    solver, corpus = obedient(tmp_path), problems(tmp_path / "corpus", {"a": order, "b": "pass"})
    assert run(solver, tmp_path / "out", corpus) == 3
    (tmp_path / "freed").touch()
    assert_resumes(tmp_path, solver, corpus)


def test_referee_itself_runs_out_of_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    order = "os.path.exists('freed') or [print(' ' * 999999, file=sys.stderr) for _ in range(240)]"
    solver, corpus = obedient(tmp_path), problems(tmp_path / "corpus", {"a": order, "b": "pass"})
    words = ["run", "--solver", solver, "--out=out", "--jobs=1", corpus]
    cramped = referee_command(*words, **limited(resource.RLIMIT_DATA, 150 << 20))
    assert cramped.returncode == 3 and "ran out of the 150 MB" in cramped.stdout
    (tmp_path / "freed").touch()
    assert_resumes(tmp_path, solver, corpus)


def test_a_solver_that_turns_the_signal_into_a_crash(tmp_path, monkeypatch):
    """The job's other processes get theirs a moment later."""
    monkeypatch.chdir(tmp_path)
    order = (
        "os.path.exists('seen') or (open('seen', 'w'), "
        "os.kill(int(open('pid').read()), signal.SIGTERM), os.abort())"
    )
    solver, corpus = obedient(tmp_path), problems(tmp_path / "corpus", {"a": order})
    words = ["run", "--solver", solver, "--out=out", "--jobs=1", corpus]

    def note_the_pid():
        (tmp_path / "pid").write_text(str(os.getpid()))

    assert referee_command(*words, preexec_fn=note_the_pid).returncode == 130
    assert_resumes(tmp_path, solver, corpus)
