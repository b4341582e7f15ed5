"""What `referee run` adds to each tiny input, and whether its memory grows with their number.

The solver is a shell script that is right about one problem. The peer is a bare loop that starts
it on each file. Times are CPU seconds of all processes; start-up is taken out by a difference.
"""

import ctypes
import os
import resource
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from harness import measure, referee

SIZES = (1_000, 10_000)
PROBLEM = "(set-logic QF_LIA)\n(declare-const x Int)\n(assert (> x (- {})))\n(check-sat)\n"
SOLVER = """#!/bin/sh
while read -r line; do
  case "$line" in
    *check-sat*) echo sat;;
    *get-model*) echo '((define-fun x () Int 1))';;
  esac
done
"""
BARE_LOOP = 'for file in "$1"/*; do "$2" < "$file"; done'
PR_SET_CHILD_SUBREAPER = 36


def measure_tree(command):
    """Helpers that outlive the command for a moment are counted too."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    usage = measure(command)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage._replace(cpu=sum(after[:2]) - sum(before[:2]))


def main():
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ours, bare = [], []
    with tempfile.TemporaryDirectory() as scratch:
        solver = Path(scratch, "solver")
        solver.write_text(SOLVER)
        solver.chmod(0o755)
        for size in SIZES:
            corpus, out = Path(scratch, f"corpus-{size}"), Path(scratch, f"run-{size}")
            corpus.mkdir()
            for number in range(size):
                (corpus / f"{number}.smt2").write_text(PROBLEM.format(number))
            run = measure_tree(referee("run", "--solver", solver, corpus, "--jobs=1", "--out", out))
            assert run.status == 0, run.stdout
            ours.append(run)
            bare.append(measure_tree(["sh", "-c", BARE_LOOP, "sh", corpus, solver]))
            print(
                f"{size:>6,} inputs: {run.cpu:.1f} s against {bare[-1].cpu:.1f} s for the bare "
                f"loop; the largest process holds {run.peak_mb:.1f} MB"
            )
    added = (ours[1].cpu - ours[0].cpu) - (bare[1].cpu - bare[0].cpu)
    print(f"overhead: {1000 * added / (SIZES[1] - SIZES[0]):.1f} ms for each input")


if __name__ == "__main__":
    main()
