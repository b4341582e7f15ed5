"""Generated sessions against each solver, and the cost of a query after many were popped."""

import argparse
import csv
import json
import tempfile
from pathlib import Path

from harness import measure, referee

LENGTHS = (1, 1_000, 4_000, 16_000)
POPPED = """(push 1)
(declare-const y Int)
(assert (= (+ x y) {0}))
(check-sat)
(get-value (y))
(assert (< (+ x y) {0}))
(check-sat)
(pop 1)
"""


def generated(solver, count, out):
    flags = [f"--count={count}", "--seed=4101", "--jobs=2", "--shrink-time=0", "--json"]
    run = measure(referee("session", "--solver", solver, *flags, "--out", out))
    counts = json.loads(run.stdout)["counts"]
    outcomes = ", ".join(f"{each['rows']:,} {each['reason'] or 'verified'}" for each in counts)
    with open(out / "results.csv", newline="") as results:
        solving = sum(float(row["cpu_s"] or 0) for row in csv.DictReader(results))
    print(
        f"{solver}: {count:,} sessions in {run.wall:.0f} s; {run.cpu:.0f} s of CPU, "
        f"{run.cpu / solving:.1f} times the solver's own; {outcomes}"
    )


def cost_per_query(scratch):
    costs = []
    for length in LENGTHS:
        script = scratch / f"{length}.smt2"
        rounds = "".join(map(POPPED.format, range(max(1, length // 2))))
        script.write_text(f"(set-logic QF_LIA)\n(declare-const x Int)\n{rounds}")
        out = scratch / f"long-{length}"
        run = measure(referee("session", "--solver=yices", script, "--timeout=900", "--out", out))
        assert run.status == 0, run.stdout
        costs.append(run.cpu)
        if length > 1:
            print(f"{length:>6,} queries: {1000 * (run.cpu - costs[0]) / length:.2f} ms for each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="*", default=["z3", "cvc5", "yices"])
    parser.add_argument("--count", type=int, default=1_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for solver in args.solvers:
            generated(solver, args.count, Path(scratch, solver))
        cost_per_query(Path(scratch))


if __name__ == "__main__":
    main()
