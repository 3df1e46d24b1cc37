import pytest

from examples.build import RECORDS
from tests.factory import TEST_KEY
from tests.web.sites import served, write_awkward, write_noticed


@pytest.fixture(scope="session")
def site(slow):
    with served("-d", RECORDS) as running:
        yield running


@pytest.fixture(scope="session")
def awkward(slow, tmp_path_factory):
    data = write_awkward(tmp_path_factory.mktemp("awkward"))
    with served("-d", data, "--keep-unverified", "--trust-key", TEST_KEY) as running:
        yield running


@pytest.fixture(scope="session")
def noticed(slow, tmp_path_factory):
    source = write_noticed(tmp_path_factory.mktemp("noticed"))
    options = [f"--data={path}" for path in source["data"]] + ["--overrides", source["overrides"]]
    with served(*options, "--catalog", *source["catalogs"], "--notices", *source["notices"]) as running:
        running.source = source
        yield running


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
