"""`referee report`, opened as a file."""

import csv
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.runs.support import metadata_of, referee, rows_of
from tests.support import EXAMPLES
from tests.web.support import MARKUP, assert_fits_in_light_and_dark, printed


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    fuzz = ("fuzz", "milp", "--solver", "builtin", "--profile", "classic", "--count", 60)
    assert referee(*fuzz, "--out", folder / "before") == 0
    assert referee(*fuzz, "--plant", "drop-up-branch", "--out", folder / "after") == 1
    return folder


def open_report(page, tmp_path, *folders):
    assert referee("report", *folders, "--out", tmp_path / "report.html") == 0
    requests = []

    def note(request):
        requests.append(request.url)

    page.on("request", note)
    page.goto((tmp_path / "report.html").as_uri())
    page.remove_listener("request", note)
    assert set(requests) <= {page.url}
    return page.locator("#results")


def test_two_runs(page, tmp_path, runs):
    results = open_report(page, tmp_path, runs / "before", runs / "after")
    refuted = sum(row["verdict"] == "refuted" for row in rows_of(runs / "after"))
    expect(page.locator(".run h2")).to_have_text(["Gate passed", "Gate failed"])
    expect(page.locator(".claim").first).to_contain_text("60 of 60")
    expect(page.locator(".changes")).to_contain_text(f"{refuted} worse")
    expect(page.locator(".cactus polyline")).to_have_count(2)
    expect(page.locator("#findings .command code")).to_contain_text("referee shrink")
    results.get_by_label("Verdict").select_option("refuted")
    expect(results.locator("tbody tr")).to_have_count(refuted)
    assert_fits_in_light_and_dark(page)


def unfinished(source, folder, count, cells):
    """A run that was stopped after `count` rows like the first of `source`."""
    shutil.copytree(source, folder)
    first, metadata = rows_of(folder)[0], metadata_of(folder)
    with open(folder / "results.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(first), lineterminator="\n")
        writer.writeheader()
        writer.writerows(first | cells(n) | {"index": n} for n in range(count))
    del metadata["summary"]
    metadata |= {"status": "running", "selected": 2 * count}
    (folder / "metadata.json").write_text(json.dumps(metadata))
    return folder


def test_an_unfinished_run_of_10_000_rows(page, tmp_path, runs):
    folder = tmp_path / "large"
    unfinished(runs / "before", folder, 10_000, lambda n: {"input": f"p{n} {MARKUP}"})
    results = open_report(page, tmp_path, folder)
    expect(page.locator(".run h2")).to_have_text("Gate incomplete")
    expect(results.get_by_role("status")).to_have_text("1 to 50 of 10,000")
    for _ in range(2):
        results.get_by_role("button", name="Input").press("Enter")
    expect(results.locator("tbody td").first).to_have_text(f"p9999 {MARKUP}")
    results.get_by_role("searchbox").fill("p123")
    expect(results.get_by_role("status")).to_have_text("1 to 11 of 11")
    assert page.locator("img").count() == 0


def test_linked_runs_and_a_prefix(page, tmp_path):
    timing = ("--solver", "builtin", "--timing", "--allow", "no-claim", EXAMPLES / "shifts.smt2")
    assert referee("run", *timing, "--out", tmp_path / "timing") == 0
    assert referee("run", "--from", tmp_path / "timing", "--out", tmp_path / "judged") == 0
    session = ("--solver", "builtin", "--count", 2, "--prefix", 1)
    referee("session", *session, "--out", tmp_path / "session")
    open_report(page, tmp_path, *(tmp_path / name for name in ("timing", "judged", "session")))
    expect(page.locator("#run-1")).to_contain_text("Its answers are judged in judged")
    expect(page.locator("#run-2")).to_contain_text("Validates the answers of timing")
    expect(page.locator("#run-3 .caution")).to_contain_text("only up to query 1")


def test_junit(tmp_path, runs):
    assert referee("report", runs / "before", runs / "after", "--junit", tmp_path / "j.xml") == 0
    refuted = sum(row["verdict"] == "refuted" for row in rows_of(runs / "after"))
    suites = ElementTree.parse(tmp_path / "j.xml").getroot()
    counts = [(suite.get("tests"), suite.get("failures")) for suite in suites]
    assert counts == [("60", "0"), ("60", str(refuted))]


def test_the_cactus_plot_marks_an_incomplete_run(page, tmp_path, runs):
    stopped = unfinished(runs / "before", tmp_path / "stopped", 5, lambda n: {"input": f"p{n}"})
    open_report(page, tmp_path, runs / "before", stopped)
    expect(page.locator(".cactus g:has(circle.open)")).to_have_text(
        re.compile(r"stopped\s+incomplete")
    )
    expect(page.locator(".legend tr:has(.tag)")).to_contain_text("5 so far")


def test_another_objective_is_a_change(page, tmp_path):
    highs = ("run", "--solver", "highs", "--gap", "0.2", EXAMPLES / "plan.lp", "--out")
    assert referee(*highs, tmp_path / "tight") == 0
    assert referee(*highs, tmp_path / "loose", "--solver-arg=mip_rel_gap=0.2") == 0
    loose = rows_of(tmp_path / "loose")[0]["objective"]
    assert float(loose) < 2420
    results = open_report(page, tmp_path, tmp_path / "tight", tmp_path / "loose")
    changes = page.locator(".changes")
    for text in ("1 other objective", f"2420 → {loose}", "optimal, verified", "Bound"):
        expect(changes).to_contain_text(text)
    expect(results.locator("tbody tr").last).to_contain_text(loose)


def test_a_finding_has_its_problem_and_a_report_to_copy(page, tmp_path, runs):
    finding = json.loads((runs / "after" / "findings.jsonl").read_text().splitlines()[0])
    problem = (runs / "after" / finding["problem"]).read_text()
    open_report(page, tmp_path, runs / "after")
    shown = page.locator(".finding").first
    expect(shown.locator(".problem h3")).to_have_text("The problem, shrunk")
    assert shown.locator("[data-line]").all_text_contents() == problem.splitlines()
    assert shown.locator(".inputs .name").all_text_contents() == finding["inputs"]
    page.evaluate(
        "() => { navigator.clipboard.writeText = async text => { window.copied = text } }"
    )
    shown.get_by_role("button", name="Copy a report").click()
    expect(shown.get_by_role("button", name="Copied")).to_be_visible()
    report = page.evaluate("window.copied")
    for key in ("version", "expected", "got", "evidence"):
        assert finding[key].strip() in report
    assert problem in report and "Options:" in report and "planted on purpose" in report


def test_the_findings_of_released_folders_have_their_problems(page, tmp_path):
    stored = Path(__file__).parents[1] / "formats" / "1" / "runs"
    open_report(page, tmp_path, *(stored / name for name in ("fuzz", "run", "session")))
    count = page.locator(".finding").count()
    assert count > 0
    expect(page.locator(".finding .problem .listing")).to_have_count(count)


def test_it_prints_whole(page, tmp_path, runs):
    def cells(n):
        return {"input": f"corpus/{'deep/' * 12}p{n}q", "detail": f"{'long words ' * 20}end{n}q"}

    folder = unfinished(runs / "before", tmp_path / "long", 66, cells)
    results = open_report(page, tmp_path, folder, runs / "after")
    text = printed(page, tmp_path / "report.pdf")
    assert "Rows printed: 126 of 126." in text
    assert text.count("Verdict") > 1
    # A long name may wrap anywhere.
    joined = text.replace(" ", "")
    assert all(f"p{n}q" in joined and f"end{n}q" in joined for n in range(66))
    assert all(row["input"] in joined for row in rows_of(runs / "after"))
    for evidence in page.locator(".evidence, .command code").all_text_contents():
        assert "".join(evidence.split()) in joined
    expect(results.get_by_role("status")).to_have_text("1 to 50 of 126")
    results.get_by_role("searchbox").fill("end12q")
    assert "Rows printed: 1 of 126. A filter hides" in printed(page, tmp_path / "filtered.pdf")
