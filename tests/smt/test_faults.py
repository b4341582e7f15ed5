"""Small inputs that once got a wrong verdict, or none."""

import pytest

import referee
from tests.support import CORPUS, corpus_rows, needs_corpus

ROWS = [row for row in corpus_rows("faults/cases.csv") if row["group"] == "smt"]


@needs_corpus
@pytest.mark.parametrize("row", ROWS, ids=[f"{row['problem']}-{row['answer']}" for row in ROWS])
def test_the_result_is_an_expected_one(row):
    flags = row["flags"].split()
    options = {
        flag.removeprefix("--"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)
    }
    folder = CORPUS / "faults"
    try:
        outcome = referee.check(folder / row["problem"], folder / row["answer"], **options).outcome
    except referee.InputError:
        outcome = "error"
    assert outcome in row["expected"].split("|"), row["why"]
