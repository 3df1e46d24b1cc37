"""The README and the docs, followed as a reader would.

`sh` and `python` blocks run here, in order. `shell` and `py` blocks install something or never return, so
each has a test of its own. A `text` block is the output of the block before it, or commands that need an
outside service.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import zip_longest
from urllib.parse import unquote, urlsplit

import httpx
import pytest

import pith2rdf
from examples import invented
from examples.build import RECORDS
from tests.conftest import ROOT, need
from tests.pages import PAGES, anchors, block, blocks, links, reader_environment, steps

# -e alone would miss a failure on the left of a pipe.
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}
OUTSIDE_PROGRAMS = ("minisign", "sha256sum", "curl", "zstd", "serdi")
MESSAGES = ("note: ", "warning: ", "error: ")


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
    if "pagerank(" in text:
        need(find_spec("scipy"), "SciPy")
    done = subprocess.run(
        [*RUNNERS[language], text],
        env=reader_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, f"{text}\n{done.stderr}"
    return done


def _reads_as(shown, printed):
    """Columns may be narrower on the page, and an ellipsis stands for any text."""
    pattern = ".*".join(map(re.escape, " ".join(shown.split()).split("…")))
    return re.fullmatch(pattern, " ".join(printed.split()))


def _differences(shown, done):
    """A page shows every row, and may leave messages out."""
    rows = [line for line in shown.splitlines() if not line.startswith(MESSAGES)]
    messages = {line for line in shown.splitlines() if line.startswith(MESSAGES)}
    return [
        *(pair for pair in zip_longest(rows, done.stdout.splitlines(), fillvalue="") if not _reads_as(*pair)),
        *(messages - set(done.stderr.splitlines())),
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, *RUNNERS)])
@pytest.mark.slow
def test_the_examples_run_and_print_what_the_page_shows(page, folder):
    for language, text, shown in steps(page, *RUNNERS):
        done = _run(language, text)
        assert shown is None or _differences(shown, done) == [], text


def test_every_example_in_the_readme_shows_its_rows():
    outputs = [shown for _, _, shown in steps("README.md", *RUNNERS)]
    assert outputs and all(outputs)


@pytest.mark.parametrize("page", PAGES)
def test_no_command_or_output_hides_in_a_block_that_is_not_checked(page):
    assert blocks(page, "", "bash", "console", "python3") == []
    outputs = [shown for _, _, shown in steps(page, *RUNNERS)]
    for _, text in blocks(page, "text"):
        needs_a_service, is_a_diagram = re.search(r"fetch|--endpoint|--scheduler", text), "─►" in text
        assert text in outputs or needs_a_service or is_a_diagram, text


def test_the_reference_gives_each_questions_columns():
    page = (ROOT / "docs/answers.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `(.+?)` \| [^|]+ \| ([^|]+) \|$", page, re.MULTILINE))
    assert list(listed) == [row["question"] for row in pith2rdf.list_questions()]
    with pith2rdf.connect(data=RECORDS) as db:
        for usage, columns in listed.items():
            name, *parameters = usage.split()
            answer = db.ask(name, *("2505.21661", "2608.00029")[: len(parameters)])
            pattern = columns.replace("a count for each of Pith's six states", r"\w+(, \w+){5}")
            assert re.fullmatch(pattern, ", ".join(answer.columns)), usage


@pytest.mark.parametrize("page", [*PAGES, "examples/README.md"])
def test_relative_links_and_anchors_resolve(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_examples_have_the_observation_that_the_model_shows():
    assert pith2rdf.query(f"ASK {{ {block('docs/model.md', 'turtle', 'Observation')} }}", data=RECORDS)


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
        curl = curl.replace("http://127.0.0.1:8000/", address)
        rows = _run("sh", f"export no_proxy=127.0.0.1; {curl}").stdout
    assert rows.startswith("paper") and rows.count("/arxiv/") == 3


@pytest.mark.slow
def test_the_guides_script_serves(folder):
    (folder / "script.py").write_text(block("docs/api.md", "py", "serve"))
    with _address_of([sys.executable, "-u", "script.py"]) as address:
        assert "TVM" in httpx.get(address, trust_env=False).text
