import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import need
from tests.factory import TEST_KEY
from tests.web.sites import RECORDS, served, write_awkward

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def site():
    with served("-d", RECORDS) as running:
        yield running


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    data = write_awkward(tmp_path_factory.mktemp("awkward"))
    with served("-d", data, "--keep-unverified", "--trust-key", TEST_KEY) as running:
        yield running


# Playwright keeps an event loop running in this thread, which must not outlast the module.
@pytest.fixture(scope="module")
def browser():
    program = need(shutil.which(os.environ.get("CHROMIUM", "chromium")), "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@pytest.fixture
def tab(browser):
    """Fails its test if a page logs an error, as a breach of the policy does, or asks another host."""
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        page, faults = context.new_page(), []
        page.on("console", lambda note: "status of 4" in note.text or faults.append(note.text))
        page.on(
            "request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url)
        )
        yield page
        assert faults == []
