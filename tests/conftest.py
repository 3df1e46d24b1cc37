import gc
import logging
import os
import shutil
import signal
import subprocess
import sys
import warnings
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, is_hypothesis_test, settings

from pith2rdf.cli import main
from pith2rdf.reporting import log

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job ignores these, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

ROOT = Path(__file__).parent.parent
# No test uses TLS, and reading the system's certificates would cost each HTTP client 40 ms.
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = str(ROOT / "tests")
COMMAND = [sys.executable, "-m", "pith2rdf"]
# Their tests fill stores, make dumps, link or start processes, several times over.
_SLOW_FILES = (
    "tests/brought/test_keeping.py",
    "tests/brought/test_losses.py",
    "tests/conversion/test_processes.py",
    "tests/documents/test_limits.py",
    "tests/exporting/test_networks.py",
    "tests/outside/test_catalogs.py",
    "tests/pipeline/test_dumps_as_input.py",
    "tests/publishing/test_auditing.py",
    "tests/publishing/test_data.py",
    "tests/publishing/test_notices.py",
    "tests/publishing/test_readers.py",
    "tests/publishing/test_series.py",
    "tests/questions/test_answers.py",
    "tests/released/",
    "tests/stores/test_embedded.py",
    "tests/stores/test_query.py",
    "tests/stores/test_servers.py",
    "tests/stores/test_upkeep.py",
    "tests/validation/test_engines.py",
)
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def run(*arguments, expect=0, stdin=None, apart=False, **options):
    """Run the command line; output is text. `apart`, or an option of `subprocess.run`, starts a process."""
    words = [*map(str, arguments)]
    if "preexec_fn" in options:
        # Under a limit on the size of files, Python would leave cut-off bytecode for every later run.
        options["env"] = options.get("env", os.environ) | {"PYTHONDONTWRITEBYTECODE": "1"}
    if apart or options:
        done = subprocess.run([*COMMAND, *words], input=stdin, capture_output=True, timeout=300, **options)
    else:
        done = _run_in_this_process(words, stdin)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout[-2000:] + done.stderr
    return done


def _run_in_this_process(words, stdin):
    """Leaves logging and signals as they were. Libraries' logs and warnings reach stderr, as for a user."""
    with ExitStack() as stack:
        for logger in (log, logging.getLogger("rdflib")):
            stack.callback(logger.setLevel, logger.level)
            stack.enter_context(patch.multiple(logger, handlers=[], propagate=True))
        stack.enter_context(patch.object(logging.root, "handlers", []))
        for number in (signal.SIGTERM, signal.SIGHUP):
            stack.callback(signal.signal, number, signal.getsignal(number))
        warned = stack.enter_context(warnings.catch_warnings(record=True))
        for hidden in (DeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        done = CliRunner().invoke(main, words, stdin, catch_exceptions=False, prog_name="pith2rdf")
    errors = done.stderr_bytes + "".join(f"{warning.message}\n" for warning in warned).encode()
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout_bytes, errors)


@pytest.fixture
def impatient(monkeypatch):
    """A load in this process gives up soon on a store that is in use."""
    monkeypatch.setattr("pith2rdf.stores.locking.WAIT_SECONDS", 0.1)


@pytest.fixture(scope="session")
def slow():
    """Asked for by fixtures that serve, browse or feed many processes: `make quick` omits their tests."""


@pytest.fixture(scope="session")
def servers(slow, tmp_path_factory):
    """Gives the one running server of a kind in tests/servers.py, emptied."""
    with ExitStack() as stack:
        running = {}

        def server(kind):
            if kind not in running:
                running[kind] = stack.enter_context(kind(tmp_path_factory.mktemp("server")))
            running[kind].clear()
            return running[kind]

        yield server


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_generated = is_hypothesis_test(getattr(item, "obj", None))
        if {"slow", "shared"} & {*item.fixturenames} or is_generated or item.nodeid.startswith(_SLOW_FILES):
            item.add_marker("slow")


def pytest_collection_finish():
    # Or every full collection of garbage would walk all the tests and their libraries again.
    gc.freeze()


def opened(**source):
    """The store behind a source, for the tests that look inside one."""
    from pith2rdf.api.sources import open_source
    from pith2rdf.pipeline.request import Request

    return open_source(Request.of_source(source))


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


@contextmanager
def chromium():
    """Playwright keeps an event loop running in this thread until the block ends."""
    from playwright.sync_api import sync_playwright

    program = need(shutil.which(os.environ.get("CHROMIUM", "chromium")), "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@pytest.fixture(scope="module")
def browser(slow):
    with chromium() as launched:
        yield launched
