"""Every limit ends its work. The work here would go on for ten minutes, or for ever."""

import time
from contextlib import closing
from functools import partial
from operator import attrgetter

import pytest

from referee.runs.worker import Worker
from referee.trials.judging import Judging
from referee.trials.record import Record
from referee.verdict import Reason
from tests.runs.support import SAT, obedient, outcomes, problems, program, rows_of, run

FLOODS = {
    "open lists": "'(' * 9999",
    "one string": "'\"' * (not n) + 'x' * 9999",
    "one comment": "';' * 9999",
    "bare entries": "'sat ' * (not n) + '(= p true)' * 999",
    "a model": "'sat (' * (not n) + '(define-fun p () Bool true)' * 999",
}


@pytest.mark.parametrize("command", ["run", "session"])
def test_a_flood_ends_at_the_timeout_and_is_not_kept(command, tmp_path):
    orders = {
        name: f"[sys.stdout.write({text}) and None for n in range(10**9)]"
        for name, text in FLOODS.items()
    }
    corpus, out = problems(tmp_path / "corpus", orders), tmp_path / "out"
    solver = obedient(tmp_path)
    if command == "session":
        solver = program(
            tmp_path / "solver", "import sys\nwhile sys.argv[1:] == []: print('(' * 999)"
        )
    run(solver, out, corpus, "--timeout=0.4", "--max-output=9999", command=command)
    assert set(outcomes(out).values()) == {"solver-timeout"}
    assert max(path.stat().st_size for path in out.rglob("*")) <= 1 << 20


def stuck_in_a_library_call(judging, watch):
    watch.keep(Record(Reason.NO_CLAIM, "not judged", answer="optimal"))
    with judging.allowance(watch):
        time.sleep(600)


@pytest.mark.parametrize(
    ("judging", "reason"),
    [
        (Judging(timeout=0.1), Reason.VALIDATOR_TIMEOUT),
        (Judging(time_limit=0.1, timeout=500), Reason.TIME_LIMIT),
    ],
)
def test_a_judge_that_ignores_its_deadline_is_ended(judging, reason, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=":")
    with closing(Worker()) as worker:
        task = partial(stuck_in_a_library_call, judging)
        assert worker.perform(task, attrgetter("reason", "answer"), 999) == (reason, "optimal")


def test_the_validators_timeout_covers_all_the_queries_of_a_file(tmp_path):
    log = tmp_path / "calls"
    source = f"""import sys, time
if '--version' not in sys.argv:
    open({str(log)!r}, 'a').write('.')
    time.sleep(600)
"""
    (tmp_path / "a.smt2").write_text(SAT + "(check-sat)\n" * 9)
    flags = ["--validator", program(tmp_path / "dolmen", source), "--validator-timeout=1"]
    assert run(obedient(tmp_path), tmp_path / "out", tmp_path / "a.smt2", *flags) == 3
    assert rows_of(tmp_path / "out")[0]["reason"] == "validator-timeout"
    assert not log.exists() or len(log.read_text()) < 5
