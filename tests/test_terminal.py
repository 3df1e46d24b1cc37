"""Progress shows on a terminal, and nowhere else."""

import os
import select
import subprocess
from contextlib import contextmanager, suppress

import pytest

from examples.build import RECORDS
from tests.conftest import COMMAND, run

pty = pytest.importorskip("pty")
RECORD = min(RECORDS.iterdir()).read_bytes()
NOTE = b"note: converted 1 record and 0 bundles"
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"


@contextmanager
def _stalled(channel, *options):
    """A conversion whose first step cannot advance before `finish`, which gives the rest of its stderr."""
    screen, theirs = channel()
    with subprocess.Popen(
        [*COMMAND, "convert", "-", "-o", os.devnull, *options],
        stdin=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
    ) as process:
        os.close(theirs)

        def finish():
            process.communicate(RECORD)
            assert process.returncode == 0
            shown = b""
            # A terminal whose other end is closed gives an error, where a pipe gives nothing.
            with suppress(OSError):
                while more := os.read(screen, 4096):
                    shown += more
            return shown

        yield screen, finish
    os.close(screen)


@pytest.mark.slow
def test_a_long_step_has_a_bar_before_it_advances_but_only_on_a_terminal():
    with (
        _stalled(os.pipe) as (_, finish_piped),
        _stalled(pty.openpty, "--quiet") as (_, finish_quiet),
        _stalled(pty.openpty) as (screen, finish),
    ):
        shown = b""
        # Ten frames take a second, by when the other two would have a bar as well.
        while shown.count(b"Indexing") < 10:
            assert select.select([screen], [], [], 60)[0], "no bar appeared"
            shown += os.read(screen, 4096)
        assert HIDE_CURSOR in shown
        _, restored, after = finish().rpartition(SHOW_CURSOR)
        assert restored and NOTE in after
        assert finish_quiet() == b""
        assert finish_piped() == NOTE + b"\n"


@pytest.mark.parametrize("words", ["convert a -o b.ttl --output c.ttl", "ask most-cited --store a --store=b"])
def test_a_second_value_for_an_option_that_takes_one_is_refused(words):
    assert "takes one value" in run(*words.split(), expect=2).stderr
