"""Real solvers' models get their known verdicts."""

import pytest

import referee
from tests.support import CORPUS, corpus_rows, needs_corpus

ROWS = corpus_rows("smt/models.csv")
REASONS = {
    "valid": {None},
    "invalid": {"invalid-model", "ill-formed-model"},
    "rounded": {"printed-precision"},
    "partial": {"partial-model"},
}


@needs_corpus
@pytest.mark.parametrize("logic", sorted({row["logic"] for row in ROWS}))
def test_models(logic):
    for row in ROWS:
        if row["logic"] == logic:
            paths = [CORPUS / "smt" / row[column] for column in ("problem", "response")]
            # A search would choose the results that a partial model leaves open.
            verdict = referee.check(*paths, prove=row["expected"] != "partial")
            expected = "rounded" if "rounded decimal" in row["basis"] else row["expected"]
            assert verdict.reason in REASONS[expected], row["response"]


@needs_corpus
@pytest.mark.parametrize(
    ("case", "query"), [("z3-second-query-short-string", 2), ("z3-int-to-string-invalid-model", 1)]
)
def test_wrong_answers_of_z3(case, query):
    folder = CORPUS / "wrong-answers" / case
    verdict = referee.check(folder / "problem.smt2", folder / "answer.txt")
    assert (verdict.reason, verdict.decisive.query) == ("invalid-model", query)
