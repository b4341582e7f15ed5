"""Time `referee verify` beside `viprchk`, which must be on the path, on SCIP's certificates."""

import csv
import gzip
import tempfile
from pathlib import Path

from harness import corpus_argument, measure, referee


def main():
    folder = corpus_argument(__doc__) / "lp"
    with open(folder / "certificates.csv", newline="", encoding="utf-8") as table:
        names = [row["certificate"] for row in csv.DictReader(table) if row["expected"] == "valid"]
    megabytes = ours = theirs = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, "certificate.vipr")
        for name in names:
            data = (folder / name).read_bytes()
            megabytes += plain.write_bytes(gzip.decompress(data) if ".gz" in name else data) / 1e6
            usages = measure(referee("verify", plain)), measure(["viprchk", plain])
            if any(usage.status for usage in usages):
                raise SystemExit(f"{name} was rejected")
            ours, theirs = ours + usages[0].cpu, theirs + usages[1].cpu
    print(f"{len(names)} certificates, {megabytes:.0f} MB, in CPU seconds:")
    print(f"referee {ours:.2f}, viprchk {theirs:.2f}: {theirs / ours:.2f} of its speed")


if __name__ == "__main__":
    main()
