"""How many unsat problems get a certificate, and that no satisfiable problem does.

The first part runs `referee check` and z3 on each problem of smt/unsat.csv. The second claims
`unsat` of the corpus's satisfiable problems and of generated ones that have a planted model.
"""

import csv
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import corpus_argument, measure, referee

from referee.fuzz.profile import random_for
from referee.fuzz.smt.generators import planted
from referee.fuzz.smt.logics import LOGICS
from referee.judge.options import Options
from referee.judge.smt.unsat import judge_unsat
from referee.smt.syntax.script import Script
from referee.source import Source

SECONDS = 30
GENERATED = 5000
CONTROL_SECONDS = 2
DECIDED_LOGICS = (
    *("qf_uf", "qf_idl", "qf_rdl", "qf_lia", "divisions", "qf_lra", "qf_lira"),
    *("qf_uflia", "qf_uflra", "qf_bv", "qf_ufbv"),
)


def rows(table):
    with open(table, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def group_of(logic):
    if not logic.startswith("QF_"):
        return "quantified"
    return "bit-vectors" if logic == "QF_BV" else "arithmetic and UF"


def certify(folder):
    totals = {}
    with tempfile.NamedTemporaryFile("w") as answer:
        print("unsat", file=answer, flush=True)
        for row in rows(folder / "unsat.csv"):
            problem = folder / row["problem"]
            # The limit is on the clock, and the target on CPU time.
            ours = measure(referee("check", problem, answer.name, "--time-limit", 5 * SECONDS))
            peer = measure([Path(sys.executable).with_name("z3"), f"-T:{SECONDS}", problem])
            verified = ours.status == 0 and ours.cpu <= SECONDS
            print(f"{problem.name:52} {verified!s:5} {ours.cpu:6.2f} s  z3 {peer.cpu:5.2f} s")
            total = totals.setdefault(group_of(row["logic"]), Counter())
            total.update(problems=1, verified=verified, ours=ours.cpu, peer=peer.cpu)
    for group, total in totals.items():
        print(
            f"{group}: {total['verified']} of {total['problems']} verified in"
            f" {total['ours']:.1f} s of CPU, {total['ours'] / total['peer']:.0f} times z3's"
        )


def control(title, sources):
    """Claim `unsat` of the first query of each."""
    outcomes = Counter()
    for source in sources:
        claim = judge_unsat(Script(source).next_query(), Options(search_seconds=CONTROL_SECONDS))
        outcomes[str(claim.reason or "VERIFIED")] += 1
        if claim.reason is None:
            print("wrongly verified:", source.name)
    print(f"{title}: {outcomes.total()} satisfiable problems, {dict(outcomes)}", flush=True)
    return outcomes["VERIFIED"]


def generated():
    """One in ten is of any logic: those start other solvers, which takes most of the time."""
    for index in range(GENERATED):
        rng = random_for("control", 1, index)
        name = rng.choice(DECIDED_LOGICS if index % 10 else list(LOGICS))
        yield Source(f"{name} {index}", planted(LOGICS[name], rng).text)


def main():
    folder = corpus_argument(__doc__) / "smt"
    certify(folder)
    models = rows(folder / "models.csv")
    satisfiable = sorted({row["problem"] for row in models if row["expected"] == "valid"})
    wrong = control("corpus", (Source(str(folder / name)) for name in satisfiable))
    return 1 if wrong + control("generated", generated()) else 0


if __name__ == "__main__":
    sys.exit(main())
