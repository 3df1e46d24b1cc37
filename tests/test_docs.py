"""The README and the docs, followed as a reader would.

`sh` and `python` blocks run here, in order. `shell` and `py` blocks install something or never return, so
each has a test of its own. `text` blocks are output, or commands that need an outside service.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import httpx
import pytest

from examples import invented
from examples.build import RECORDS
from tests.conftest import ROOT, need
from tests.pages import PAGES, anchors, block, blocks, links, reader_environment

# -e alone would miss a failure on the left of a pipe.
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}
OUTSIDE_PROGRAMS = ("minisign", "sha256sum", "curl", "zstd", "serdi")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("downloads", "examples/records"):
        shutil.copytree(RECORDS, tmp_path / name)
    shutil.copytree(invented.FOLDER, tmp_path / "examples/checking")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def _run(language, text):
    for program in OUTSIDE_PROGRAMS:
        if re.search(rf"(^|[|&(]) *{program} ", text, re.MULTILINE):
            need(shutil.which(program), program)
    done = subprocess.run(
        [*RUNNERS[language], text],
        env=reader_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, f"{text}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, *RUNNERS)])
@pytest.mark.slow
def test_the_commands_and_snippets_run(page, folder):
    for language, text in blocks(page, *RUNNERS):
        _run(language, text)


@pytest.mark.parametrize("page", PAGES)
def test_no_command_that_could_run_hides_in_a_block_that_does_not(page):
    assert blocks(page, "", "bash", "console", "python3") == []
    for _, text in blocks(page, "text"):
        if re.search(r"^(\$ )?(pith2rdf [a-z]+ |import pith2rdf)", text, re.MULTILINE):
            needs_a_service, is_a_synopsis = re.search(r"fetch|--endpoint|--scheduler", text), "..." in text
            assert needs_a_service or is_a_synopsis, text


@pytest.mark.parametrize("page", [*PAGES, "examples/README.md"])
def test_relative_links_and_anchors_resolve(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


@contextmanager
def _address_of(command):
    with subprocess.Popen(
        command, env=reader_environment(), stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            os.killpg(server.pid, signal.SIGTERM)


@pytest.mark.slow
def test_the_guides_server_answers_its_curl_command(folder):
    command = block("docs/serving.md", "shell", "pith2rdf serve")
    with _address_of([*RUNNERS["sh"], f"{command.strip()} --port 0"]) as address:
        curl = block("docs/serving.md", "shell", "curl")
        assert address and "http://127.0.0.1:8000/" in curl
        rows = _run("sh", f"export no_proxy=127.0.0.1; {curl.replace('http://127.0.0.1:8000/', address)}")
    assert rows.startswith("paper") and rows.count("/arxiv/") == 3


@pytest.mark.slow
def test_the_guides_script_serves(folder):
    (folder / "script.py").write_text(block("docs/serving.md", "py", "serve"))
    with _address_of([sys.executable, "-u", "script.py"]) as address:
        assert "TVM" in httpx.get(address, trust_env=False).text
