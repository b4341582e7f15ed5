"""`referee serve`, in a browser."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.runs.support import wait_until
from tests.support import EXAMPLES
from tests.web.support import (
    MARKED_UP_ANSWER,
    MARKED_UP_MPS,
    assert_fits_in_light_and_dark,
    cells,
    chain,
    marked,
)


@pytest.fixture
def part(page, server):
    def open_part(name):
        page.goto(server.address)
        page.get_by_role("tab", name=name, exact=True).click()
        return page.get_by_role("tabpanel", name=name, exact=True)

    yield open_part
    page.evaluate("sessionStorage.clear()")


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize(
    ("example", "outcome", "at_fault"),
    [
        ("A broken row", "REFUTED", "wood:"),
        ("SMT model", "REFUTED", "(<= 6 early 9)"),
        ("Optimal", "VERIFIED OPTIMAL", None),
    ],
)
def test_check_marks_what_is_at_fault(page, part, example, outcome, at_fault):
    panel = part("Check")
    press(panel, example)
    expect(panel.locator(".banner h2")).to_have_text(outcome)
    marks = " ".join(panel.locator("mark").all_inner_texts())
    assert at_fault in marks if at_fault else not marks
    assert_fits_in_light_and_dark(page)


def test_files_are_dropped_or_opened(page, part):
    panel = part("Check")
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'a.lp')); return d }",
        (EXAMPLES / "plan.lp").read_text(),
    )
    panel.locator(".editor").first.dispatch_event("drop", {"dataTransfer": dropped})
    panel.locator("[type=file]").last.set_input_files(EXAMPLES / "plan.wrong.sol")
    expect(panel.locator(".file-name")).to_have_text(["a.lp", "plan.wrong.sol"])
    press(panel, "Check")
    expect(panel.locator(".claims")).to_contain_text("a feasible point reaches 2420")
    panel.get_by_label("Answer", exact=True).fill("chairs many")
    expect(panel.get_by_role("status")).to_have_text("Changed since this result.")
    press(panel, "Check")
    expect(panel.locator(".banner")).to_contain_text("answer:1")


def test_a_plan_is_checked_for_optimality_unless_that_is_turned_off(part):
    panel = part("Check")
    banner = panel.locator(".result:not(.stale) .banner")
    panel.get_by_label("Answer", exact=True).fill("chairs 1")
    press(panel, "Check")
    expect(banner).to_contain_text("a plan is better by 2375")
    assert "--" not in panel.locator(".result").inner_text()
    panel.get_by_label("Check that a plan is optimal").uncheck()
    press(panel, "Check")
    expect(banner.locator("h2")).to_have_text("FEASIBLE ONLY")
    # The choice is about plans, so unsat is still proved.
    contradiction = "(declare-const p Bool)(assert (and p (not p)))(check-sat)"
    panel.get_by_label("Problem", exact=True).fill(contradiction)
    panel.get_by_label("Answer", exact=True).fill("unsat")
    press(panel, "Check")
    expect(banner.locator("h2")).to_have_text("VERIFIED UNSAT")


def test_typed_text_is_never_lost(page, part, tmp_path):
    panel, typed = part("Check"), "Minimize\n my: own"
    problem = panel.get_by_label("Problem", exact=True)
    problem.fill(typed)
    page.reload()
    expect(problem).to_have_value(typed)
    (tmp_path / "void.lp").write_text("\ufeff\n")
    panel.locator("[type=file]").first.set_input_files(tmp_path / "void.lp")
    expect(panel.locator(".banner")).to_contain_text("void.lp is empty")
    expect(problem).to_have_value(typed)
    press(panel, "SMT model")
    press(panel, "Optimal")
    expect(problem).not_to_have_value(typed)
    page.reload()
    press(panel, "Undo")
    expect(problem).to_have_value(typed)
    panel.locator("[type=file]").first.set_input_files(EXAMPLES / "plan.lp")
    press(panel, "Undo")
    expect(problem).to_have_value(typed)
    expect(panel.get_by_role("button", name="Undo")).to_be_hidden()


def test_solve_explains_and_marks_a_conflict_of_30(page, part):
    panel = part("Solve")
    panel.get_by_label("Model", exact=True).fill(chain(30))
    press(panel, "Solve")
    expect(panel.locator(".sides")).to_contain_text("30 rows cannot hold together")
    expect(panel.locator(".sides .tag")).not_to_have_attribute("data-tone", "verified")
    assert len(cells(panel.locator(".sides .block").first)) == 30
    assert marked(panel) == list(range(4, 34))
    assert_fits_in_light_and_dark(page)


def test_names_stay_text(part):
    panel = part("Check")
    panel.get_by_label("Problem", exact=True).fill(MARKED_UP_MPS)
    panel.get_by_label("Answer", exact=True).fill(MARKED_UP_ANSWER)
    press(panel, "Check")
    expect(panel.locator(".claims")).to_contain_text("<b>need</b>")
    expect(panel.locator(".plan")).to_contain_text("<img/src=x")
    assert panel.locator("img").count() == 0


def test_solve_by_keyboard(page, part):
    part("Check")
    page.keyboard.press("ArrowRight")
    panel = page.get_by_role("tabpanel", name="Solve")
    model = panel.get_by_label("Model", exact=True)
    model.fill(model.input_value().replace("<= 400", "<= 410"))
    page.keyboard.press("Control+Enter")
    expect(panel.locator(".objective")).to_have_text(["2434", "2420"])
    expect(panel.get_by_role("region", name="Relaxation")).to_contain_text("Price")
    expect(panel.get_by_role("region", name="Integer plan")).to_contain_text("Slack")
    assert_fits_in_light_and_dark(page)


def test_the_cross_check_agrees(part):
    panel = part("Cross-check")
    press(panel, "Run the cross-check")
    expect(panel.locator(".board h2")).to_have_text("1,100 of 1,100 agree")
    assert panel.locator(".squares .agreed").count() == 1100


@pytest.mark.parametrize(
    ("plant", "direction", "convicted"),
    [
        ("drop-up-branch", "understated", "The solver"),
        ("capped-box", "overstated", "The enumeration"),
    ],
)
def test_a_planted_fault_turns_it_red(page, part, plant, direction, convicted):
    panel = part("Cross-check")
    panel.get_by_text(plant, exact=True).click()
    squares = panel.locator(".squares .disputed")
    expect(squares.first).to_be_visible()
    # One disagreement is enough.
    page.keyboard.press("Escape")
    expect(panel.locator(".board h2")).to_have_text(
        re.compile("disagree( before it was stopped)?$")
    )
    expect(panel.locator(".board .banner")).to_contain_text(f"{squares.count()} {direction}")
    squares.first.click()
    expect(panel.locator(".dispute h2")).to_have_text(f"{convicted} is convicted")
    expect(panel.locator(".dispute table").first).to_contain_text("holds")
    assert_fits_in_light_and_dark(page)


def test_escape_cancels_wherever_the_focus_is(page, part):
    panel = part("Check")
    page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    press(panel, "Check")
    expect(panel.get_by_role("status")).to_have_text("Working…")
    page.get_by_role("tab", name="Check", exact=True).focus()
    page.keyboard.press("Escape")
    expect(panel.get_by_role("status")).to_have_text("Cancelled.")


def test_cancelling_ends_the_work(part, server):
    def workers():
        children = psutil.Process(server.pid).children(recursive=True)
        return [child for child in children if "cross-check" in command_of(child)]

    panel = part("Cross-check")
    press(panel, "Run the cross-check")
    wait_until(workers)
    # A real click waits for the page to be still, and the work may be over by then.
    panel.locator(".cancel").dispatch_event("click")
    expect(panel.locator(".board h2")).to_contain_text("before it was stopped")
    wait_until(lambda: not workers())


def command_of(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []
