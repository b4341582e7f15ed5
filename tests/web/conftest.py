import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import require_tool

expect.set_options(timeout=90_000)


@pytest.fixture(scope="package")
def browser():
    """Chromium, or the Firefox whose path is in $FIREFOX. Firefox 157 needs Playwright 1.58."""
    firefox = os.environ.get("FIREFOX")
    require_tool("chromium", firefox or shutil.which("chromium"))
    with sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )


@pytest.fixture(scope="package")
def tab(browser):
    """One for all tests, since a new one costs more than a test does."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    return page, errors


@pytest.fixture
def page(tab):
    """Fails the test on a script's error, or on anything that the page's policy blocks."""
    page, errors = tab
    errors.clear()
    page.set_viewport_size({"width": 1280, "height": 800})
    yield page
    assert errors == []


@pytest.fixture(scope="package")
def server():
    command = [sys.executable, "-m", "referee", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().split()[-1]
        yield process
        process.terminate()
