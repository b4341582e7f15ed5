import json
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from tests.runs.support import (
    is_gone,
    metadata_of,
    obedient,
    outcomes,
    plain_problems,
    problems,
    referee,
    rows_of,
    run,
    snapshot,
    stall_once,
    stalled_solver,
    unmeasured,
    wait_until,
)
from tests.support import referee_command


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_killed_keeps_its_rows_and_resumes(ending, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marker, out, solver = tmp_path / "stalled", tmp_path / "out", obedient(tmp_path)
    corpus = problems(plain_problems(tmp_path / "corpus", 5), {"p02": stall_once(marker)})
    flags = ["--solver", solver, "--out", out, "--jobs=1", "--timeout=500", corpus]
    with subprocess.Popen(
        [sys.executable, "-m", "referee", "run", *flags],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        pid = stalled_solver(marker)
        wait_until(lambda: len(rows_of(out)) == 2)
        assert referee("run", *flags, "--resume") == 2
        assert "another process is writing" in capsys.readouterr().err
        process.send_signal(ending)
    wait_until(lambda: is_gone(pid))
    finished = rows_of(out)
    assert metadata_of(out)["status"] == "running"
    assert referee("run", *flags, "--timeout=400", "--resume") == 2
    assert "timeout was 500.0 and is now 400.0" in capsys.readouterr().err
    assert referee("run", "--out", out, "--resume") == 0
    assert rows_of(out)[:2] == finished
    assert outcomes(out) == {f"p0{number}": "verified" for number in range(5)}
    assert metadata_of(out)["status"] == "complete"


def test_a_run_does_not_resume_over_other_inputs(tmp_path, capsys):
    corpus = plain_problems(tmp_path / "corpus", 2)
    flags = ["--solver", obedient(tmp_path), "--out", tmp_path / "out", corpus]
    assert referee("run", *flags) == 0
    (corpus / "p01.smt2").unlink()
    assert referee("run", *flags, "--resume") == 2
    assert "an input was added, removed or renamed" in capsys.readouterr().err


def test_a_row_that_a_full_disk_tore_is_done_again(tmp_path):
    out = tmp_path / "out"
    corpus = plain_problems(tmp_path / "corpus", 24)
    flags = ["run", "--solver", obedient(tmp_path), "--out", out, "--jobs=1", corpus]
    cramped = referee_command(
        *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
    )
    assert cramped.returncode == 2 and "--resume" in cramped.stderr
    whole = (out / "results.csv").read_bytes().rpartition(b"\n")[0]
    assert 5 < whole.count(b"\n") < 24
    assert referee(*flags, "--resume") == 0
    assert (out / "results.csv").read_bytes().startswith(whole)
    assert len(rows_of(out)) == len(outcomes(out)) == 24


def test_a_folder_of_revision_1_is_resumed_with_its_own_columns(tmp_path):
    out = tmp_path / "out"
    assert run(obedient(tmp_path), out, plain_problems(tmp_path / "corpus", 2)) == 0
    metadata = metadata_of(out) | {"status": "running"}
    del metadata["revision"], metadata["columns"][-3:]
    (out / "metadata.json").write_text(json.dumps(metadata))
    lines = (out / "results.csv").read_bytes().splitlines()[:-1]
    old = b"".join(line.rsplit(b",", 3)[0] + b"\r\n" for line in lines)
    (out / "results.csv").write_bytes(old)
    assert referee("run", "--resume", "--out", out) == 0
    assert (out / "results.csv").read_bytes().startswith(old)
    assert [list(row) for row in rows_of(out)] == [metadata["columns"]] * 2


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    """Folders 0, 1 and 2, the unsharded run `whole`, and `other` with another timeout."""
    folder = tmp_path_factory.mktemp("shards")
    corpus = problems(plain_problems(folder / "corpus", 7), {"p04": "sys.exit(5)"})
    solver = obedient(folder)
    assert [run(solver, folder / str(n), corpus, f"--shard={n}/3") for n in range(3)] == [0, 1, 0]
    run(solver, folder / "whole", corpus, "--jobs=2")
    run(solver, folder / "other", corpus, "--shard=2/3", "--timeout=99")
    return folder


def test_merged_shards_equal_one_run(shards, tmp_path):
    assert referee("merge", *(shards / name for name in "201"), "--out", tmp_path / "all") == 1
    assert unmeasured(tmp_path / "all") == unmeasured(shards / "whole")
    assert metadata_of(tmp_path / "all")["summary"] == metadata_of(shards / "whole")["summary"]
    for row in rows_of(tmp_path / "all"):
        assert (tmp_path / "all" / row["folder"] / "response.rsmt2").exists()


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["0", "1"], "shard 2/3 is missing"),
        (["0", "1", "1", "2"], "shard 1/3 is repeated"),
        (["0", "1", "other"], "timeout was 60.0 and is now 99.0"),
        (["0", "1", "whole"], "does not match"),
        (["0", "1", "corpus"], "not a run folder"),
    ],
)
def test_merge_refuses(names, message, shards, tmp_path, capsys):
    assert referee("merge", *(shards / name for name in names), "--out", tmp_path / "all") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "all").exists()


def test_merge_refuses_a_shard_that_lost_a_row(shards, tmp_path, capsys):
    results = shutil.copytree(shards / "2", tmp_path / "2") / "results.csv"
    results.write_text("".join(results.read_text().splitlines(keepends=True)[:-1]))
    assert (
        referee("merge", shards / "0", shards / "1", tmp_path / "2", "--out", tmp_path / "a") == 2
    )
    assert "exactly the 2 inputs" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["whole", "corpus"])
def test_a_folder_in_use_is_never_overwritten(name, shards):
    before = snapshot(shards)
    assert run(shards / "obedient", shards / name, shards / "corpus") == 2
    assert snapshot(shards) == before


def test_resume_refuses_an_input_that_changed(tmp_path, capsys):
    solver, corpus = obedient(tmp_path), plain_problems(tmp_path / "corpus", 1)
    assert run(solver, tmp_path / "out", corpus) == 0
    problems(corpus, {"p00": "None"})
    assert run(solver, tmp_path / "out", corpus, "--resume") == 2
    assert "p00.smt2 has changed" in capsys.readouterr().err
