"""What every page must do."""

import shutil
import subprocess

import pytest

from tests.support import require_tool

MARKUP = "<img src=x onerror=alert(1)>"
MARKED_UP_MPS = f"""\
NAME plan
ROWS
 N cost
 G <b>need</b>
COLUMNS
 {MARKUP.replace(" ", "/")} cost 1 <b>need</b> 1
RHS
 rhs <b>need</b> 2
ENDATA
"""
MARKED_UP_ANSWER = f"{MARKUP.replace(' ', '/')} 1\n"
_CUT_OFF = """all => all.filter(it => it.scrollWidth > it.clientWidth + 1
    || it.getBoundingClientRect().right > it.closest(".card").getBoundingClientRect().right)
  .map(it => it.textContent)"""


def is_chromium(page):
    return page.context.browser.browser_type.name == "chromium"


def assert_fits_in_light_and_dark(page):
    backgrounds = set()
    for scheme, width in (("light", 360), ("dark", 360), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".sheet td, .listing > *").evaluate_all(_CUT_OFF) == []
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    # Firefox ignores the request for a colour scheme.
    assert len(backgrounds) == 2 or not is_chromium(page)


def chain(length):
    """An LP whose only conflict is all of its rows."""
    rows = "".join(f" r{k}: x{k + 1} - x{k} >= 1\n" for k in range(1, length))
    return f"Minimize\n cost: x1\nSubject To\n{rows} r{length}: x1 - x{length} >= 0\nEnd\n"


def marked(region):
    return [int(line) for line in region.locator("mark").evaluate_all(_LINE_NUMBERS)]


_LINE_NUMBERS = "marks => marks.map(mark => mark.dataset.line)"


def cells(region):
    """The texts of each row of the tables in it."""
    read = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    return region.locator("tbody tr:has(th)").evaluate_all(read)


def printed(page, path):
    """The text on the paper, in the order in which it was set, with single spaces."""
    if not is_chromium(page):
        pytest.skip("only Chromium can be asked to print")
    require_tool("pdftotext", shutil.which("pdftotext"))
    page.pdf(path=path, format="A4")
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True).stdout
    return " ".join(text.decode().split())
