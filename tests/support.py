"""What tests share: the corpus, the examples and the command."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
CORPUS = Path(os.environ.get("REFEREE_CORPUS", ROOT.parent / "shared" / "corpus"))

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus is not here")


def corpus_rows(table):
    """The rows of a corpus table such as "smt/models.csv"; none where there is no corpus."""
    if not CORPUS.is_dir():
        return []
    with open(CORPUS / table, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def require_tool(name, present):
    """Skip by name without an outside program, except in CI, which installs them all."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def referee_command(*arguments, stdin=None, timeout=300, **keywords):
    return subprocess.run(
        [sys.executable, "-m", "referee", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
        **keywords,
    )
