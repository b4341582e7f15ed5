"""Scripted solvers, tiny corpora, and the command run in this process."""

import csv
import json
import sys
import time
from pathlib import Path

import psutil

from referee.cli.main import main
from referee.solvers.installation import NotInstalled, find
from tests.support import require_tool

SAT = "(set-logic QF_BV)\n(declare-const p Bool)\n(assert p)\n(check-sat)\n"
UNSAT = "(set-logic QF_BV)\n(declare-const p Bool)\n(assert (and p (not p)))\n(check-sat)\n"

# It does what the last `; do: ...` comment says on each check-sat, and is otherwise right on SAT.
_OBEDIENT = """
import os, signal, subprocess, sys, time
if "--version" in sys.argv:
    sys.exit(print("obedient 1.0 (revision abc123)"))
order = "pass"
for line in sys.stdin:
    if "; do: " in line:
        order = line.partition("; do: ")[2]
    elif "(check-sat)" in line:
        answer, model = "sat", "((define-fun p () Bool true))"
        exec(order)
        print(answer, flush=True)
    elif "(get-model)" in line:
        print(model, flush=True)
"""


def program(path, source):
    path.write_text(f"#!{sys.executable} -S\n{source}")
    path.chmod(0o755)
    return path


def obedient(folder):
    return program(folder / "obedient", _OBEDIENT)


def problems(folder, orders):
    """A folder with SAT under each name of `orders`, led by that order for `obedient`."""
    folder.mkdir(exist_ok=True)
    for name, order in orders.items():
        (folder / f"{name}.smt2").write_text(f"; do: {order}\n{SAT}")
    return folder


def plain_problems(folder, count):
    return problems(folder, {f"p{number:02}": "pass" for number in range(count)})


def require_solver(name):
    try:
        find(name, None, False)
    except NotInstalled:
        require_tool(name, False)


def referee(*arguments):
    return main([str(argument) for argument in arguments])


def run(solver, out, *arguments, command="run"):
    return referee(command, "--solver", solver, "--out", out, "--jobs", 1, *arguments)


def rows_of(out):
    with open(out / "results.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def outcomes(out):
    return {Path(row["input"]).stem: row["reason"] or row["verdict"] for row in rows_of(out)}


def unmeasured(out):
    measures = ("cpu_s", "wall_s", "peak_mb")
    return [{k: v for k, v in row.items() if k not in measures} for row in rows_of(out)]


def metadata_of(out):
    return json.loads((out / "metadata.json").read_text())


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stall_once(marker):
    """An order to hang the first time, with the solver's process id written to `marker`."""
    path = repr(str(marker))
    return (
        f"os.path.exists({path}) or "
        f"(os.symlink(str(os.getpid()), {path} + '.pid'), open({path}, 'w'), time.sleep(600))"
    )


def stalled_solver(marker):
    wait_until(marker.exists)
    return int(Path(f"{marker}.pid").readlink().name)
