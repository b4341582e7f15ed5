"""Small linear inputs on which a verdict is easy to get wrong."""

import shlex

import pytest

import referee
from tests.support import CORPUS, corpus_rows, needs_corpus

pytestmark = needs_corpus

ROWS = [row for row in corpus_rows("faults/cases.csv") if row["group"] == "linear"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['answer']} {row['flags']}".strip())
def test_faults(row):
    files = [CORPUS / "faults" / row[key] for key in ("problem", "answer")]
    words = shlex.split(row["flags"])
    flags = zip(words[::2], words[1::2], strict=True)
    try:
        result = referee.check(
            *files, time_limit=120, **{flag[2:]: value for flag, value in flags}
        ).outcome
    except referee.InputError:
        result = "error"
    assert result in row["expected"].split("|")
