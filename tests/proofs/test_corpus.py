"""Real wrong answers, real claims and real certificates."""

from fractions import Fraction

import pytest

import referee
from tests.support import CORPUS, corpus_rows, needs_corpus

pytestmark = needs_corpus

FOLDER = CORPUS / "lp"
QUICK_SECONDS = 0.15


def each(rows, key):
    return pytest.mark.parametrize("row", rows, ids=lambda row: row[key])


@each([r for r in corpus_rows("wrong-answers/cases.csv") if r["solver"] != "z3"], "answer")
def test_wrong_answers(row):
    files = [CORPUS / "wrong-answers" / row[key] for key in ("problem", "answer")]
    claim = "optimal" if row["claimed"].startswith("optimal") else None
    assert referee.check(*files, claim=claim).outcome == "refuted"


@each([r for r in corpus_rows("lp/solutions.csv") if r["expected"] == "suboptimal"], "solution")
def test_suboptimal_solutions(row):
    files = FOLDER / row["instance"], FOLDER / row["solution"]
    by_default = referee.check(*files, time_limit=60)
    # A run that was told to stop early claims no more than its gap, and the headline says so.
    assert by_default.reason == "better-point" or " a gap " in by_default.headline
    verdict = referee.check(*files, claim="optimal", gap="1e-5", time_limit=60)
    assert verdict.reason == "better-point"


@each(corpus_rows("lp/claims.csv"), "solution")
def test_only_the_wrong_claim_is_refuted(row):
    verdict = referee.check(FOLDER / row["instance"], FOLDER / row["solution"])
    assert (verdict.outcome == "refuted") == row["note"].startswith("WRONG")


@each(corpus_rows("lp/certificates.csv"), "certificate")
def test_certificates(row):
    verdict = referee.verify(FOLDER / row["certificate"])
    assert verdict.reason == {"valid": None, "invalid": "invalid-certificate"}[row["expected"]]


@each(
    [r for r in corpus_rows("lp/optima.csv") if float(r["peer_cpu_s"] or 9) < QUICK_SECONDS],
    "instance",
)
def test_the_quick_optima(row):
    solution = referee.solve(FOLDER / row["instance"], time_limit=60)
    assert solution.status == row["status"]
    if row["exact_objective"]:
        assert solution.objective == Fraction(row["exact_objective"])
