"""Solve the corpus's LPs exactly in one process, against QSopt_ex's `esolver` on each."""

import csv
import gzip
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from gmpy2 import mpq
from harness import corpus_argument

import referee

PEER_SECONDS = 20
OUR_SECONDS = 120


def is_expected(solution, row) -> bool:
    if solution.status != row["status"]:
        return False
    if row["exact_objective"]:
        return mpq(row["exact_objective"]) == solution.objective
    return not row["decimal"] or abs(solution.objective / mpq(row["decimal"]) - 1) < 1e-7


def optima(folder, kind):
    csv.field_size_limit(1 << 24)
    with open(folder / "optima.csv", newline="", encoding="utf-8") as table:
        return [row for row in csv.DictReader(table) if row["kind"] == kind]


def peer_seconds(path) -> float | None:
    """None unless `esolver` settles the problem within its CPU time."""
    name = path.name.removesuffix(".gz")
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, name)
        data = path.read_bytes()
        plain.write_bytes(data if name == path.name else gzip.decompress(data))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            ["esolver", *(["-L"] if name.endswith(".lp") else []), plain],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS,) * 2),
            check=False,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not any(word in done.stdout for word in (b"Problem Solved Exactly", b"Problem Is ")):
        return None
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    folder = corpus_argument(__doc__) / "lp"
    rows = optima(folder, "lp")
    right = shared = 0
    total = ours = theirs = 0.0
    for row in rows:
        start = time.process_time()
        right += is_expected(referee.solve(folder / row["instance"], time_limit=OUR_SECONDS), row)
        seconds = time.process_time() - start
        total += seconds
        if (peer := peer_seconds(folder / row["instance"])) is not None:
            shared, ours, theirs = shared + 1, ours + seconds, theirs + peer
    print(f"{right} of {len(rows)} LPs get their exact status and objective, in {total:.1f} s")
    print(f"the {shared} that esolver settles within {PEER_SECONDS} s each, in CPU seconds:")
    print(f"referee {ours:.1f}, esolver {theirs:.1f}, ratio {ours / theirs:.2f}")
    return int(right < len(rows))


if __name__ == "__main__":
    raise SystemExit(main())
