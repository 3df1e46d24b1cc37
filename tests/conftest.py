import os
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
