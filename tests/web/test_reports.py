"""`referee report` and `check --html`, in Chromium."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.runs.support import metadata_of, referee, rows_of
from tests.support import EXAMPLES
from tests.web.support import (
    MARKED_UP_ANSWER,
    MARKED_UP_MPS,
    MARKUP,
    assert_fits_in_light_and_dark,
)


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
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert len(requests) == 1
    return page.locator("#results")


def test_two_runs(page, tmp_path, runs):
    results = open_report(page, tmp_path, runs / "before", runs / "after")
    refuted = sum(row["verdict"] == "refuted" for row in rows_of(runs / "after"))
    expect(page.locator(".run h2")).to_have_text(["Gate passed", "Gate failed"])
    expect(page.locator(".claim").first).to_contain_text("60 of 60")
    expect(page.locator(".changes")).to_contain_text(f"{refuted} worse")
    expect(page.locator(".cactus polyline")).to_have_count(2)
    expect(page.locator("#findings code")).to_contain_text("referee shrink")
    results.get_by_label("Verdict").select_option("refuted")
    expect(results.locator("tbody tr")).to_have_count(refuted)
    assert_fits_in_light_and_dark(page)


def test_an_unfinished_run_of_50_000_rows(page, tmp_path, runs):
    folder = shutil.copytree(runs / "before", tmp_path / "large")
    first, metadata = rows_of(folder)[0], metadata_of(folder)
    with open(folder / "results.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(first), lineterminator="\n")
        writer.writeheader()
        writer.writerows(first | {"input": f"p{n} {MARKUP}", "index": n} for n in range(50_000))
    del metadata["summary"]
    metadata |= {"status": "running", "selected": 60_000}
    (folder / "metadata.json").write_text(json.dumps(metadata))
    results = open_report(page, tmp_path, folder)
    expect(page.locator(".run h2")).to_have_text("Gate incomplete")
    expect(results.get_by_role("status")).to_have_text("1 to 50 of 50,000")
    for _ in range(2):
        results.get_by_role("button", name="Input").press("Enter")
    expect(results.locator("tbody td").first).to_have_text(f"p49999 {MARKUP}")
    results.get_by_role("searchbox").fill("p1234")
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


def test_the_page_of_one_answer(page, tmp_path):
    files, html = (EXAMPLES / "plan.lp", EXAMPLES / "plan.wrong.sol"), tmp_path / "plan.html"
    assert referee("check", *files, "--html", html) == 1
    page.goto(html.as_uri())
    expect(page.locator(".banner")).to_contain_text("not optimal")
    for heading in ("Better plan", "Slack", "Relaxed price"):
        expect(page.get_by_role("columnheader", name=heading)).to_be_visible()
    assert_fits_in_light_and_dark(page)


def test_names_stay_text_in_it(page, tmp_path):
    (tmp_path / "a.mps").write_text(MARKED_UP_MPS)
    (tmp_path / "a.sol").write_text(MARKED_UP_ANSWER)
    assert referee("check", tmp_path / "a.mps", tmp_path / "a.sol", "--html", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".plan")).to_contain_text("<img/src=x")
    assert page.locator("img").count() == 0
