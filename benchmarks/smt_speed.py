"""Time `referee check` beside z3 only reading the same problems, and beside an idle Python."""

import csv
import gzip
import re
import shutil
import sys
import tempfile
from pathlib import Path

from harness import corpus_argument, measure, medians, referee

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def without_queries(problem: Path) -> str:
    """Assumptions become an assertion, so that z3 reads them and solves nothing."""
    text = gzip.decompress(problem.read_bytes()).decode()
    text = re.sub(r"\(check-sat-assuming\s*\(", "(assert (and true ", text)
    return re.sub(r"\((?:check-sat|get-model|set-option [^()]*)\)", "", text)


def growth(scratch):
    """A generated problem of many small assertions, at the usual size and at ten times that."""
    problem, answer = Path(scratch, "large.smt2"), Path(scratch, "large.out")
    for count in (50_000, 500_000):
        with open(problem, "w") as script, open(answer, "w") as model:
            model.write("sat (\n")
            for i in range(count):
                formula = f"(or (< (+ x{i} 3) (* 2 x{i // 2})) (>= (- x{i} x{i // 3}) 0))"
                script.write(f"(declare-const x{i} Int)\n(assert {formula})\n")
                model.write(f"(define-fun x{i} () Int {i})\n")
            script.write("(check-sat)\n")
            model.write(")\n")
        usage = measure(referee("check", problem, answer))
        assert usage.status == 0, usage.stdout
        print(f"{problem.stat().st_size / 1e6:.0f} MB: {usage.cpu:.1f} s, {usage.peak_mb:.0f} MB")


def main():
    folder = corpus_argument(__doc__) / "smt"
    z3 = shutil.which("z3") or sys.exit("z3 is not on the path")
    with open(folder / "speed.csv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    total = total_z3 = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            problem, unasked = folder / row["problem"], Path(scratch, "unasked.smt2")
            unasked.write_text(without_queries(problem), encoding="utf-8")
            check = referee("check", problem, folder / row["response"])
            ours, theirs = medians([check, [z3, unasked]], 5)
            if theirs.stdout:
                sys.exit(f"z3 did more than read {problem.name}:\n{theirs.stdout}")
            print(f"{problem.name[:40]:40}  {ours.cpu:6.3f} s  z3 {theirs.cpu:6.3f} s")
            total, total_z3 = total + ours.cpu, total_z3 + theirs.cpu
    print(f"{'total':40}  {total:6.3f} s  z3 {total_z3:6.3f} s  ratio {total / total_z3:.2f}")
    tiny = referee("check", EXAMPLES / "shifts.smt2", EXAMPLES / "shifts.out")
    ours, idle = (run.cpu for run in medians([tiny, [sys.executable, "-c", "pass"]], 41))
    print(f"a tiny pair: {ours * 1000:.1f} ms, idle {idle * 1000:.1f} ms, ratio {ours / idle:.2f}")
    with tempfile.TemporaryDirectory() as scratch:
        growth(scratch)


if __name__ == "__main__":
    main()
