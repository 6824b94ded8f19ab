import os
import shutil
from pathlib import Path

import pytest

from tests.study.speeches import speeches

__all__ = ["speeches"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install Chromium, or name it in $CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(program))


@pytest.fixture
def show(browser, cli):
    """Opens a model's report. Afterwards, checks that it logged nothing and asked for nothing but itself."""
    context, faults = browser.new_context(offline=True), []
    context.set_default_timeout(10_000)

    def open_report(*arguments, width=1280, link=""):
        address = Path(cli("report", *arguments).out.strip()).resolve().as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address + link)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_report
    context.close()
    assert not faults
