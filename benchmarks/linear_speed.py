"""Time `check --no-prove` on generated MPS files beside highspy only reading them."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from harness import measure, medians, referee

PER_COLUMN = 10
READ_ONLY = (
    "import highspy, sys; h = highspy.Highs(); h.setOptionValue('output_flag', False); "
    "sys.exit(h.readModel(sys.argv[1]) != highspy.HighsStatus.kOk)"
)


def generate(folder, nonzeros, places):
    """A feasible point that is nonzero throughout, and coefficients with `places` decimals."""
    rng = random.Random(1)
    columns = nonzeros // PER_COLUMN
    rows = columns // 2
    sides = [0.0] * rows
    objective = 0.0
    problem, answer = folder / "problem.mps", folder / "answer.sol"
    with open(problem, "w") as mps, open(answer, "w") as values:
        mps.write("NAME generated\nROWS\n N  cost\n")
        mps.writelines(f" L  row{i:07}\n" for i in range(rows))
        mps.write("COLUMNS\n")
        for j in range(columns):
            value, cost = round(rng.uniform(0, 10), 12), rng.randint(1, 99)
            objective += cost * value
            values.write(f"col{j:07} {value}\n")
            mps.write(f"    col{j:07}  cost        {cost:>14}\n")
            for i in rng.sample(range(rows), PER_COLUMN):
                coefficient = round(rng.uniform(1, 100), places) * rng.choice((-1, 1))
                sides[i] += coefficient * value
                mps.write(f"    col{j:07}  row{i:07}  {coefficient:>14}\n")
        mps.write("RHS\n")
        mps.writelines(f"    rhs  row{i:07}  {side:.6f}\n" for i, side in enumerate(sides))
        mps.write("BOUNDS\n")
        mps.writelines(f" UP bound  col{j:07}  10\n" for j in range(columns))
        mps.write("ENDATA\n")
        values.write(f"=obj= {objective}\n")
    return problem, answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nonzeros", type=int, nargs="+", default=[2_000_000, 5_000_000])
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    print(measure(referee("--version")).stdout.strip())
    print("nonzeros   coefficients  file MB  highspy s  referee s  ratio  referee MB")
    for nonzeros in args.nonzeros:
        for label, places in (("repeated", 2), ("all distinct", 9)):
            with tempfile.TemporaryDirectory() as folder:
                problem, answer = generate(Path(folder), nonzeros, places)
                check = referee("check", "--no-prove", problem, answer)
                ours, peer = medians([check, [sys.executable, "-c", READ_ONLY, problem]], args.runs)
                print(
                    f"{nonzeros:<10,} {label:<12} {problem.stat().st_size / 1e6:8.0f} "
                    f"{peer.cpu:10.2f} {ours.cpu:10.2f} {ours.cpu / peer.cpu:6.2f} "
                    f"{ours.peak_mb:11.0f}"
                )


if __name__ == "__main__":
    main()
