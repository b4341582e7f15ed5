"""The manual's commands give what it shows, and its lists are complete."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import referee
from referee.cli.main import COMMANDS
from tests.runs.support import require_solver
from tests.support import EXAMPLES, ROOT, referee_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FAILURES = ("REFUTED", "GATE FAILED")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@every_page
def test_examples(page, tmp_path):
    """A line of three dots stands for any lines."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for example in re.split(r"(?m)^\$ referee ", "".join(blocks(page, "console")))[1:]:
        command, *shown = example.splitlines()
        for solver in re.findall(r"--solver (\w+)", command):
            require_solver(solver)
        done = referee_command(*shlex.split(command), cwd=tmp_path)
        pattern = "".join("(.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown)
        assert re.fullmatch(pattern, done.stdout), done.stdout + done.stderr
        assert done.returncode == shown[0].startswith(FAILURES), command
    program = "\n".join(blocks(page, "python"))
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 0


@every_page
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).is_file()


def test_nothing_is_left_out():
    texts = {page.name: page.read_text("utf-8") for page in PAGES}
    assert [r for r in referee.Reason if f"`{r}`" not in texts["verdicts.md"]] == []
    assert [name for name in referee.__all__ if name not in texts["api.md"]] == []
    assert [name for name in COMMANDS if f"referee {name}" not in "".join(texts.values())] == []
    assert [name for name in texts if name not in texts["README.md"]] == ["README.md"]
