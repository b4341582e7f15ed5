"""What earlier releases stored still opens. The samples are never regenerated."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import referee
from referee.runs.folder import RunFolder
from tests.runs.support import referee as command

STORED = Path(__file__).parent / "1"
RUNS = ["timing", "run", "session", "fuzz"]


@pytest.mark.parametrize(
    ("problem", "certificate", "answer", "claims"),
    [
        ("plan.lp", "plan.vipr", "optimal", 1),
        ("ray.lp", "ray.vipr", "unbounded", 1),
        ("steps.smt2", "steps.cert", "unsat", 6),
    ],
)
def test_certificates(problem, certificate, answer, claims):
    verdict = referee.verify(STORED / problem, STORED / certificate).require()
    assert (verdict.answer, len(verdict.claims)) == (answer, claims)


def test_run_folders(tmp_path):
    folders = [STORED / "runs" / name for name in RUNS]
    html, junit = tmp_path / "report.html", tmp_path / "junit.xml"
    assert command("report", *folders, "--out", html, "--junit", junit) == 0
    gates = ElementTree.parse(junit).findall(".//property[@name='gate']")
    assert [gate.get("value") for gate in gates] == ["undecided", "passed", "passed", "failed"]
    assert "Validates the answers of" in html.read_text("utf-8")


@pytest.mark.parametrize(("revision", "objective"), [("1", False), ("2", True)])
def test_a_findings_command_follows_its_folder(revision, objective):
    run = RunFolder(STORED.with_name(revision) / "runs" / "fuzz")
    (finding,), (row,) = run.findings(), run.rows()
    assert Path(shlex.split(finding.command)[2]) == run.path / finding.folder / "problem.lp"
    assert bool(row.objective) == bool(finding.expected) == objective


def test_the_ledger(capsys):
    assert command("ledger", STORED / "runs", "--json") == 0
    assert [run["folder"] for run in json.loads(capsys.readouterr().out)["runs"]] == RUNS
