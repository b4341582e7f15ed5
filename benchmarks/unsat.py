"""How many real answers are verified, beside z3's time, and that nothing satisfiable is certified.

`field` runs `referee check` and z3 on each query of field/smt.csv. The other parts claim `unsat`
of satisfiable problems: the corpus's, generated ones with a planted model, and the field's queries
with one assertion of a minimal core left out. Each is also offered a proof of another problem.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import measure, referee

from referee.fuzz.profile import random_for
from referee.fuzz.smt.generators import planted
from referee.fuzz.smt.logics import LOGICS
from referee.judge.options import Options
from referee.judge.smt.evidence import Certified, settle
from referee.limits import DEFAULT_LIMITS, Deadline
from referee.provers.smt.search import Certificate, Plan, Search
from referee.smt.refutation.checker import MAGIC, VERSION, check_certificate
from referee.smt.refutation.statement import InvalidCertificate, fingerprint
from referee.smt.syntax.printer import query_text
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.smt.syntax.terms import TRUE
from referee.source import Source
from referee.verdict import Undecided

Z3 = Path(sys.executable).with_name("z3")
KINDS = {
    "quantified": "quantified `unsat`",
    "strings": "strings",
    "nonlinear": "nonlinear",
    "arrays-datatypes": "arrays and datatypes",
    "linear": "linear and bit-vectors",
    "bit-vectors": "linear and bit-vectors",
    "sat-quantified": "quantified models",
}
GENERATED_LOGICS = (
    *("qf_abv", "qf_ax", "qf_alia", "qf_auflia", "qf_dt", "qf_ufdtlia", "qf_nia", "qf_nra"),
    *("qf_s", "qf_slia", "replacements", "qf_fp", "small-floats", "bv", "ufdt", "partial"),
)
CONTROL_SECONDS = 0.5
LARGEST_CORE = 12


def rows(table):
    with open(table, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def field(corpus, sample):
    folder, totals = corpus / "field", {kind: Counter() for kind in KINDS.values()}
    for row in rows(folder / "smt.csv")[::sample]:
        problem = folder / row["problem"]
        ours = measure(referee("check", problem, folder / row["answer"]))
        peer = z3_seconds(Source(str(problem)).read())
        outcome = ours.stdout.split("\n")[0]
        print(f"{problem.name:56} {outcome:28} {ours.cpu:5.2f} s  z3 {peer:5.2f} s", flush=True)
        total = totals[KINDS[row["group"]]]
        total.update(queries=1, cvc5=row["cvc5_proof"] == "complete")
        total.update(refuted=outcome.startswith("REFUTED"))
        if ours.status == 0:
            total.update(verified=1, ours=ours.cpu, peer=peer)
    print("| kind | queries | verified | cvc5 has a complete proof | our CPU on those | z3's |")
    for kind, total in totals.items():
        counts = " | ".join(str(int(total[key])) for key in ("queries", "verified", "cvc5"))
        print(f"| {kind} | {counts} | {total['ours']:.0f} s | {total['peer']:.1f} s |")
    return sum(total["refuted"] for total in totals.values())


def z3_seconds(text):
    with tempfile.NamedTemporaryFile("w", suffix=".smt2") as file:
        print(text, file=file, flush=True)
        return measure([Z3, "-T:10", file.name]).cpu


def z3_answer(query):
    done = subprocess.run(
        [Z3, "-in", "-T:2"], input=query_text(query), capture_output=True, text=True
    )
    return done.stdout.split("\n")[0]


def is_certified(query, certificate):
    """With the fingerprint forged, so that only the steps can fail."""
    header = f"{MAGIC} {VERSION} query {query.number} {fingerprint(query)}"
    try:
        check_certificate(query, Source("proof", header + certificate[certificate.index("\n") :]))
    except (InvalidCertificate, Undecided):
        return False
    return True


def own_proof(query):
    try:
        found = Search(query, Plan([], None), DEFAULT_LIMITS, Deadline(CONTROL_SECONDS)).run()
    except Undecided:
        return None
    return found.text if isinstance(found, Certificate) else None


def control(title, cases):
    """Each case is a name, a satisfiable query, and perhaps a proof of a similar one."""
    counts = Counter()
    for name, query, stolen in cases:
        wrong = own_proof(query) is not None or (stolen and is_certified(query, stolen))
        counts.update(problems=1, offered=bool(stolen), certified=bool(wrong))
        if wrong:
            print("wrongly certified:", name, flush=True)
    print(f"{title}: {dict(counts)}", flush=True)
    return counts["certified"]


def first_query(source):
    return Script(source).next_query()


def corpus_cases(corpus, sample):
    models = rows(corpus / "smt" / "models.csv")
    for name in sorted({row["problem"] for row in models if row["expected"] == "valid"})[::sample]:
        yield name, first_query(Source(str(corpus / "smt" / name))), None


def generated_cases(_, sample):
    for index in range(0, 5000, sample):
        rng = random_for("control", 1, index)
        name = rng.choice(GENERATED_LOGICS)
        text = planted(LOGICS[name], rng).text
        # With its last assertion negated, it is often unsatisfiable.
        head, _, last = text.rpartition("(assert ")
        other = f"{head}(assert (not {last}".replace("\n(check-sat)", ")(check-sat)")
        stolen = own_proof(first_query(Source("other", other))) if head and index % 4 == 0 else None
        yield f"{name} {index}", first_query(Source(name, text)), stolen


def with_only(query, kept):
    """The other assertions become true, so that none changes its position."""
    changed = Query(query.number, query.scope, [])
    changed.assertions = [
        each if position in kept else each.with_term(TRUE)
        for position, each in enumerate(query.assertions)
    ]
    return changed


def neighbour_cases(corpus, sample):
    for row in [row for row in rows(corpus / "field" / "smt.csv") if row["cvc5_proof"]][::sample]:
        query = first_query(Source(str(corpus / "field" / row["problem"])))
        try:
            found = settle(query, Options())
        except Undecided:
            continue
        if isinstance(found, Certified) and len(found.core) <= LARGEST_CORE:
            core = {query.assertions.index(each) for each in found.core}
            for position in sorted(core):
                neighbour = with_only(query, core - {position})
                answer = z3_answer(neighbour)
                if answer == "unsat":
                    core.remove(position)
                elif answer == "sat":
                    yield f"{row['problem']} {position}", neighbour, found.claim.artifact.text


CONTROLS = {"corpus": corpus_cases, "generated": generated_cases, "neighbours": neighbour_cases}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds smt/ and field/")
    parser.add_argument("--part", choices=["field", *CONTROLS], action="append")
    parser.add_argument("--sample", type=int, default=1, help="take one case in this many")
    arguments = parser.parse_args()
    wrong = 0
    for part in arguments.part or ["field", *CONTROLS]:
        if part == "field":
            wrong += field(arguments.corpus, arguments.sample)
        else:
            wrong += control(part, CONTROLS[part](arguments.corpus, arguments.sample))
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
