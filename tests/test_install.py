"""pith2rdf installed away from its checkout. It borrows our dependencies, so nothing is fetched."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from examples.build import RECORDS
from tests.conftest import ROOT, need
from tests.released.make import EXAMPLES_AS_TURTLE
from tests.web.sites import HTML, served

OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]


def _run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _wheel(folder):
    _run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def _repository(folder):
    """The work tree as one commit, which lacks whatever Git is told to ignore."""
    git = [need(shutil.which("git"), "git"), "-C", folder]
    _run(git[0], "init", folder)
    _run(*git, "--work-tree", ROOT, "add", "--all")
    _run(
        *git,
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "--no-gpg-sign",
        "-m",
        "All",
    )
    return f"git+{folder.as_uri()}"


@pytest.fixture(params=[_wheel, _repository], ids=["wheel", "git"])
def program(slow, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home})
    # The .pth files of a folder that is added this way are not read, so the checkout stays out of reach.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    source = request.param(tmp_path / "source")
    _run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-compile", source)
    found = _run(python, "-c", "import pith2rdf.resources as shipped; print(shipped.SHAPES)")
    assert Path(found.strip()).is_relative_to(home) and Path(paths["purelib"], "pith2rdf/py.typed").exists()
    return Path(paths["scripts"], "pith2rdf")


def test_it_converts_validates_answers_dumps_and_serves(program):
    shutil.copytree(RECORDS, "downloads")
    _run(program, "convert", "downloads", "-o", "citations.ttl")
    assert Path("citations.ttl").read_bytes() == EXAMPLES_AS_TURTLE.read_bytes()
    assert _run(program, "validate", "citations.ttl").startswith("Conforms")
    _run(program, "dump", "downloads", "-o", "release")
    assert "2603.23566" in _run(program, "ask", "who-cites", "1802.04799", "-d", "release")
    with served("-d", "release", program=[program]) as site:
        assert "<figure>" in site.get("/id/arxiv/2505.21661", headers=HTML).text
        for path in ("/static/style.css", "/ontology", "/sparql"):
            assert site.get(path).status_code == 200
