"""Check HiGHS's answer to each problem of field/linear.csv, beside its own time on it."""

import argparse
import csv
import json
import lzma
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import measure, referee

SOLVE = """
import highspy, sys
highs = highspy.Highs()
highs.setOptionValue("output_flag", False)
highs.readModel(sys.argv[1])
highs.run()
highs.writeSolution(sys.argv[2], 0)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds field/")
    parser.add_argument("only", nargs="*", help="groups (lp, milp, qp) or names of problems")
    arguments = parser.parse_args()
    folder = arguments.corpus / "field"
    with open(folder / "linear.csv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    outcomes = Counter()
    ours = theirs = 0.0
    print(f"{'problem':24} {'check':>7} {'HiGHS':>7} {'memory':>8}  verdict")
    for row in rows:
        name = Path(row["problem"]).stem
        if arguments.only and not {row["group"], Path(name).stem} & set(arguments.only):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            problem, answer = Path(scratch, name), Path(scratch, "answer.sol")
            problem.write_bytes(lzma.decompress((folder / row["problem"]).read_bytes()))
            peer = measure([sys.executable, "-c", SOLVE, problem, answer])
            check = measure(referee("check", problem, answer, "--json"))
        outcome = json.loads(check.stdout)["verdict"]
        outcomes[row["group"], outcome] += 1
        if row["group"] == "lp" and peer.cpu > 1:
            ours, theirs = ours + check.cpu, theirs + peer.cpu
        times = f"{check.cpu:5.1f} s {peer.cpu:5.1f} s {check.peak_mb:5.0f} MB"
        print(f"{name:24} {times}  {outcome}", flush=True)
    for (group, outcome), count in sorted(outcomes.items()):
        print(f"{group}: {count} {outcome}")
    if theirs:
        sums = f"check {ours:.1f} s, HiGHS {theirs:.1f} s, ratio {ours / theirs:.2f}"
        print(f"the LPs that take HiGHS more than a second: {sums}")


if __name__ == "__main__":
    main()
