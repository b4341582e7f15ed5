"""Solve the corpus's MILPs exactly, beside the times that the corpus records for exact SCIP."""

import time

from exact_lp import is_expected, optima
from harness import corpus_argument

import referee

SECONDS = 20


def main():
    folder = corpus_argument(__doc__) / "lp"
    rows = optima(folder, "milp")
    right = wrong = 0
    for row in rows:
        start = time.perf_counter()
        try:
            solution = referee.solve(folder / row["instance"], time_limit=SECONDS)
        except referee.Undecided as undecided:
            outcome = str(undecided)
        else:
            outcome = "right" if is_expected(solution, row) else f"WRONG: {solution!r}"
        seconds = time.perf_counter() - start
        right += outcome == "right" and seconds <= SECONDS
        wrong += outcome.startswith("WRONG")
        peer = f"{row['peer']} {row['peer_cpu_s']} s"
        print(f"{row['instance']:40} {seconds:5.1f} s  {peer:22} {outcome}", flush=True)
    print(f"{right} of {len(rows)} MILPs are settled within {SECONDS} s each; {wrong} are wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    raise SystemExit(main())
