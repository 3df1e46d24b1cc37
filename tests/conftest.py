import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "pith2rdf"]
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def run(*arguments, expect=0, stdin=None, **options):
    """Run the command line in its own process, as a user would. Output is text."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, timeout=300, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout[-2000:] + done.stderr
    return done


def need(found, what):
    """Skip without an outside program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("PITH2RDF_NO_SKIP") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture(scope="session")
def shared():
    """The folder of real Pith files and labelled links, which may not be copied into the project."""
    if not os.environ.get("PITH2RDF_SHARED"):
        pytest.skip("PITH2RDF_SHARED does not name the folder of real Pith files")
    return Path(os.environ["PITH2RDF_SHARED"]).resolve()


# Playwright keeps an event loop running in this thread, which must not outlast the module.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = need(shutil.which(os.environ.get("CHROMIUM", "chromium")), "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)
