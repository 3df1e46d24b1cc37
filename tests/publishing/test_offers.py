"""Every command and query that a dump offers, on data that has none of our examples' papers.

The commands for Virtuoso run in test_loading.py.
"""

import shlex
import shutil
import subprocess

import pytest
from lxml import html

import pith2rdf
from pith2rdf.questions.catalogue import QUESTIONS
from tests.conftest import need, run
from tests.factory import write
from tests.pages import reader_environment
from tests.questions import world
from tests.servers import Oxigraph


@pytest.mark.slow
def test_the_landing_pages_commands_and_the_queries_run(tmp_path, monkeypatch):
    for program in ("minisign", "sha256sum", "zstd"):
        need(shutil.which(program), program)
    (tmp_path / "downloads").mkdir()
    documents, keys = (
        write(tmp_path / "downloads/all.jsonl", *world.documents()),
        pith2rdf.keygen(tmp_path / "publisher"),
    )
    folder = pith2rdf.dump(documents, tmp_path / "release", compression="zstd", sign=keys.secret).folder
    page = html.parse(folder / "index.html")
    offered = page.xpath(
        "//pre[not(starts-with(., '--'))]/text() | //code[starts-with(., 'pith2rdf ')]/text()"
    )
    commands = [line for text in offered for line in text.splitlines() if not line.startswith("#")]
    assert len(commands) > 10
    monkeypatch.chdir(folder)
    for command in commands:
        if command.startswith("oxigraph serve"):
            assert command == "oxigraph serve --location ../oxigraph --union-default-graph"
        elif command.startswith("pith2rdf "):
            assert run(*shlex.split(command)[1:]).stdout.count("\n") > 2 or " ask " not in command
        else:
            subprocess.run(command, shell=True, env=reader_environment(), check=True)
    with Oxigraph(tmp_path / "oxigraph") as server:
        answers = {path.stem: server.select(path.read_text()) for path in folder.glob("queries/*")}
    assert {name for name, rows in answers.items() if rows} == QUESTIONS.keys()
    assert pith2rdf.verify(folder)[0].ok
