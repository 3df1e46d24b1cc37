import pytest

import pith2rdf
from examples.build import RECORDS
from tests.conftest import chromium
from tests.factory import TEST_KEY
from tests.web.browsing import DESKTOP
from tests.web.sites import served, served_here, write_awkward, write_noticed


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """A store of them, which no test changes."""
    pith2rdf.load(RECORDS, store=(folder := tmp_path_factory.mktemp("examples")))
    return folder


@pytest.fixture(scope="session")
def site(slow):
    with served("-d", RECORDS) as running:
        yield running


@pytest.fixture(scope="package")
def awkward(slow, tmp_path_factory):
    data = write_awkward(tmp_path_factory.mktemp("awkward"))
    with served_here(data=data, keep_unverified=True, trust_keys=[TEST_KEY]) as running:
        yield running


@pytest.fixture(scope="package")
def noticed(slow, tmp_path_factory):
    source = write_noticed(tmp_path_factory.mktemp("noticed"))
    with served_here(**source) as running:
        running.source = source
        yield running


@pytest.fixture(scope="package")
def watched(slow):
    """The one page of all these tests, and its faults. Opening a page costs as much as a test does."""
    with chromium() as browser:
        page, faults = browser.new_page(), []
        page.on("console", lambda note: "status of 4" in note.text or faults.append(note.text))
        page.on(
            "request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url)
        )
        yield page, faults


@pytest.fixture
def tab(watched):
    """Fails its test if a page logs an error, as a breach of the policy does, or asks another host."""
    page, faults = watched
    faults.clear()
    page.set_viewport_size(DESKTOP)
    yield page
    assert faults == []
