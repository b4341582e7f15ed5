"""`check --html`, opened as a file. The local page sets out a result with the same code."""

import random
import re

import pytest
from playwright.sync_api import expect

from referee.judge.options import Options
from referee.limits import Deadline
from referee.source import Source
from referee.verdict import Reason
from referee.web.answer import answer_html, checked
from referee.web.live.solving import solved
from referee.web.pages import fragment
from referee.web.words import REASONS
from tests.runs.support import referee
from tests.support import EXAMPLES
from tests.web.support import (
    MARKED_UP_ANSWER,
    MARKED_UP_MPS,
    assert_fits_in_light_and_dark,
    cells,
    chain,
    marked,
    printed,
)

PLAN = (EXAMPLES / "plan.lp").read_text()
THIRDS = "Maximize\n gain: 2 x + y\nSubject To\n a: 3 x + y <= 10\n b: x + 7 y <= 12\nEnd\n"
UNEVEN = """\
Maximize
 gain: x + y + z + w
Subject To
first: x + y
<= 3
      second: x + z <= 100
   third: y + z <= 100
Bounds
 x >= 0
 z <= 4
 y <= 9
General
 w
End
"""
MPS = """\
NAME
ROWS
 N cost
 L cap
 G need
COLUMNS
 x cost 1 cap 1
 x need 1
 y cap 1
RHS
 rhs cap 3
 rhs need 1
BOUNDS
 UP b x 9
 UP b y 1
ENDATA
"""
SCRIPT = """\
(declare-const a Int)
(assert (and (> a 0)
(> a 5)))
    (assert (> a 1))
(assert (< a 0))
(check-sat)
"""


@pytest.fixture
def show(page, tmp_path, monkeypatch):
    """Opens the page for two texts. Its search is given time enough on any machine."""
    monkeypatch.setattr("referee.web.answer._SECONDS_TO_EXPLAIN", 120)

    def open_page(problem, answer, *flags):
        (tmp_path / "problem").write_text(problem)
        (tmp_path / "answer").write_text(answer)
        files = (tmp_path / "problem", tmp_path / "answer", "--html", tmp_path / "page.html")
        assert referee("check", *files, "--time-limit", 120, *flags) in (0, 1, 3)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_page


def test_no_two_kinds_of_verified_look_alike(show):
    looks = {}
    for problem, answer in (
        (PLAN, (EXAMPLES / "plan.sol").read_text()),
        (PLAN, "chairs 1"),
        (chain(2), "status: infeasible"),
        ("Maximize\n gain: x\nSubject To\n a: x >= 1\nEnd", "status: unbounded"),
    ):
        page = show(problem, answer)
        look = "it => ['content', 'backgroundColor'].map(k => getComputedStyle(it, '::before')[k])"
        looks[page.locator(".banner h2").inner_text()] = page.locator(".banner").evaluate(look)
        assert not re.search("--[a-z]|`referee", page.locator("main").inner_text())
    titles = ["VERIFIED OPTIMAL", "FEASIBLE ONLY", "VERIFIED INFEASIBLE", "VERIFIED UNBOUNDED"]
    assert list(looks) == titles
    signs, colours = zip(*looks.values(), strict=True)
    assert len(set(signs)) == 4 and colours[0] not in colours[1:]
    expect(page.locator(".explanation")).to_contain_text("for ever as x rises")


def test_what_was_not_checked_is_named(show):
    page = show(PLAN, (EXAMPLES / "plan.sol").read_text(), "--no-prove")
    expect(page.locator(".banner")).to_contain_text("FEASIBLE ONLY")
    expect(page.locator(".claims > div").last).to_have_text(re.compile(r"optimal\s+not checked"))


def test_a_banner_has_words_for_every_reason(show):
    assert set(REASONS) == set(Reason)
    page = show(SCRIPT, "unknown")
    expect(page.locator(".banner p")).to_have_text(REASONS[Reason.NO_CLAIM])


@pytest.mark.parametrize(
    ("problem", "answer", "lines"),
    [
        (UNEVEN, "x 2\ny 2", [4, 5]),
        (UNEVEN, "z 5\nw 0.5", [10, 13]),
        (MPS, "x 2\ny 2", [4, 7, 9, 11, 15]),
        (SCRIPT, "sat ((define-fun a () Int 2))", [2, 3, 5]),
        (SCRIPT.replace("(assert (< a 0))", "") + "(get-value (a))", "sat ((a 3))", [2, 3]),
    ],
)
def test_just_what_is_at_fault_is_marked(show, problem, answer, lines):
    assert marked(show(problem, answer)) == lines


def test_every_broken_row_is_shown_and_printed(show, tmp_path):
    long_row = " + ".join(f"0 filler{k}" for k in range(60))
    rows = "".join(f" r{k}: x{k} <= 1\n" for k in range(1, 100))
    problem = f"Minimize\n cost: x1\nSubject To\n{rows} r100: {long_row} + x100 <= 1\nEnd\n"
    page = show(problem, "".join(f"x{k} {k + 1}\n" for k in range(1, 101)))
    faults = page.locator(".faults")
    expect(faults).to_contain_text("100 in all")
    assert [row[0] for row in cells(faults)] == [f"r{k} row" for k in range(100, 0, -1)]
    assert marked(page) == list(range(4, 104))
    expect(page.locator(".plan .fault")).to_have_count(100)
    expect(faults.locator("tbody:visible")).to_have_count(40)
    faults.get_by_text("Show all 100").click()
    expect(faults.locator("tbody:visible")).to_have_count(100)
    faults.get_by_text("Show fewer").click()
    text = printed(page, tmp_path / "page.pdf")
    assert f"{long_row} + x100 <= 1" in text
    assert all(f"r{k} row {k + 1} ≤ 1 {k}" in text for k in range(1, 101))


def test_a_list_that_does_not_fit_says_so(show):
    costs = " + ".join(f"x{k}" for k in range(2100))
    page = show(f"Minimize\n cost: {costs}\nSubject To\nEnd\n", "x2099 1", "--no-prove")
    expect(page.locator(".plan tbody:visible")).to_have_text([re.compile("x2099")])
    expect(page.locator(".plan")).to_contain_text("100 more did not fit on the page")


def test_a_better_plan_shows_what_changes(show):
    costs = " + ".join(f"{k} x{k}" for k in range(1, 21))
    rest = costs.replace(" 3 x3 + 4 x4 +", "").replace("1 x1 +", "")
    problem = f"Maximize\n gain: {costs}\nSubject To\n one: x1 <= 9\n three: x3 <= 1\n"
    page = show(f"{problem} four: x4 <= 5\n rest: {rest} <= 0\nEnd\n", "status: optimal\nx3 1")
    assert cells(page.locator(".changes")) == [["x4", "0", "5", "20"], ["x1", "0", "9", "9"]]
    plan = page.locator(".plan")
    expect(plan.locator(".sheet").first.locator("tbody:visible")).to_have_count(1)
    expect(plan).to_contain_text("Show all 20 (19 are 0)")
    assert "Price" not in plan.inner_text()
    expect(page.locator(".explanation")).to_contain_text("Limit range")


def test_an_integer_plan_stands_apart_from_the_prices_of_its_relaxation(show):
    page = show(PLAN, (EXAMPLES / "plan.wrong.sol").read_text())
    expect(page.locator(".banner")).to_contain_text("not optimal")
    assert "Price" not in page.locator(".plan").inner_text()
    rows = cells(page.locator(".relaxation .sheet").last)
    assert all(slack == "0" for _, _, slack, price in rows if price != "0")
    assert_fits_in_light_and_dark(page)


def test_one_number_is_written_one_way(show):
    problem = THIRDS.replace("7 y", "5 y")
    page = show(problem, "status: optimal\nx 2.714285714285714\ny 1.857142857142857")
    expect(page.locator(".banner h2")).to_have_text("VERIFIED OPTIMAL")
    text = page.locator("main").inner_text()
    assert set(re.findall(r"7\.28\d*", text)) == {"7.285714286"}
    assert set(re.findall(r"2\.71\d*", text)) == {"2.714285714"}
    assert not re.search(r"\d/\d", text)
    expect(page.locator(".explanation").get_by_title("19/7")).to_have_text("2.714285714")
    assert_fits_in_light_and_dark(page)
    page.set_viewport_size({"width": 390, "height": 800})
    prices = page.locator("[data-label=Price] span")
    assert prices.evaluate_all("all => all.map(it => it.getClientRects().length)") == [1, 1]


def test_the_proved_gap_and_the_rounding_of_the_data(show):
    page = show(PLAN, (EXAMPLES / "plan.wrong.sol").read_text(), "--gap", "0.2")
    expect(page.locator(".banner")).to_have_text(re.compile(r"WITHIN A GAP\s+optimal within \d"))
    expect(page.locator(".claims")).to_contain_text("allowed gap 20%")
    rows = " a: x = 0.3333333333333333\n b: 3 x = 1\n"
    page = show(
        f"Minimize\n cost: x\nSubject To\n{rows}End", "status: optimal\nx 0.333333333333333"
    )
    expect(page.locator(".banner")).to_contain_text("to the rounding of the data")
    assert cells(page.locator(".rounding"))


def test_a_conflict_and_a_broken_plan_are_explained(show):
    problem = (
        "Minimize\n cost: x\nSubject To\n need: x >= 37\n spare: y <= 1\nBounds\n x <= 30\nEnd"
    )
    page = show(problem, "status: infeasible")
    expect(page.locator(".explanation")).to_contain_text(re.compile("from (37 to 30|30 to 37)"))
    assert marked(page) == [4, 7]
    page = show(THIRDS, "x 4")
    expect(page.locator(".explanation")).to_contain_text("The nearest feasible plan")


def test_a_verified_model_shows_its_values(show):
    page = show("(declare-const a Int)(assert (> a 6))(check-sat)", "sat ((define-fun a () Int 7))")
    expect(page.locator(".banner h2")).to_have_text("VERIFIED SAT")
    assert cells(page.locator(".values")) == [["a", "7"]]


def test_names_stay_text(show):
    page = show(MARKED_UP_MPS, MARKED_UP_ANSWER)
    expect(page.locator(".plan")).to_contain_text("<img/src=x")
    assert page.locator("img").count() == 0


def test_no_explanation_is_sought_after_the_time_limit():
    problem, answer = Source("problem", chain(30)), Source("answer", "status: infeasible")
    result = checked(problem, answer, Options(search_seconds=120))
    html = answer_html(problem, answer, result._replace(options=Options(deadline=Deadline(0))))
    assert "VERIFIED INFEASIBLE" in html and "Nothing was explained" in html


def test_a_solve_that_times_out_shows_its_best_plan(page):
    """A market split: any plan is feasible, and the best is far out of reach."""
    chance, names = random.Random(1), [f"x{j}" for j in range(50)]
    rows = ""
    for i in range(6):
        weights = [chance.randrange(100) for _ in names]
        terms = " + ".join(f"{weight} {name}" for weight, name in zip(weights, names, strict=True))
        rows += f" r{i}: {terms} + s{i} = {sum(weights) // 2}\n"
    cost = " + ".join(f"s{i}" for i in range(6))
    source = Source(
        "split", f"Minimize\n {cost}\nSubject To\n{rows}Binary\n {' '.join(names)}\nEnd"
    )
    for seconds in (1, 5, 25):
        result = solved(source, Options(search_seconds=seconds))
        if result.sides[-1].objective:
            break
    page.goto("about:blank")
    page.set_content(fragment("solved.html", solved=result))
    side = page.get_by_role("region", name="Integer plan")
    expect(side.locator(".tag")).to_have_text("not proved best")
    values = {name.split()[0]: float(value) for name, value in cells(side.locator(".sheet").first)}
    total = sum(values[f"s{i}"] for i in range(6))
    assert float(side.locator(".objective").inner_text()) == pytest.approx(total)


def test_a_failed_check_leaves_no_earlier_result(tmp_path):
    (tmp_path / "two.smt2").write_text("(assert false)(check-sat)(check-sat)")
    (tmp_path / "two.out").write_text("unsat\nunsat\n")
    out = tmp_path / "out [1]"
    out.mkdir()
    (out / "proof.query-notes.cert").write_text("the user's own")
    flags = ("--html", out / "page.html", "--certificate", out / "proof.cert", "--time-limit", 120)
    assert referee("check", tmp_path / "two.smt2", tmp_path / "two.out", *flags) == 0
    assert {"page.html", "proof.cert", "proof.query2.cert"} < {file.name for file in out.iterdir()}
    assert referee("check", tmp_path / "two.smt2", tmp_path / "missing.out", *flags) == 2
    assert [file.name for file in out.iterdir()] == ["proof.query-notes.cert"]
