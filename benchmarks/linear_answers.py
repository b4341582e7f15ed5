"""Judge every linear solution of the corpus without proofs, and count the expected verdicts."""

import csv
from collections import Counter

from harness import corpus_argument

import referee

EXPECTED = {
    "feasible": None,
    "suboptimal": None,
    "infeasible": "violated-constraint",
    "wrong-objective": "wrong-objective",
}


def main():
    folder = corpus_argument(__doc__) / "lp"
    counts = Counter()
    with open(folder / "solutions.csv", newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            try:
                files = folder / row["instance"], folder / row["solution"]
                found = referee.check(*files, prove=False).reason
            except referee.InputError as error:
                found = str(error)
            agrees = found == EXPECTED[row["expected"]]
            counts[agrees] += 1
            if not agrees:
                print(f"{row['solution']}: expected {row['expected']}, found {found}")
    print(f"{counts[True]} of {counts.total()} solutions get their expected verdict")
    return int(counts[False] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
