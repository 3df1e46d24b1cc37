"""Watching the processes that a command starts, through /proc."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest


def until(condition):
    for _ in range(24_000):
        if found := condition():
            return found
        time.sleep(0.005)
    pytest.fail("waited two minutes in vain")


def command_of(pid):
    """Empty once the process has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"spawn_main" in command_of(pid)]


def has_interrupt_in(pid, *masks):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return any(int(status[mask], 16) & 1 << signal.SIGINT - 1 for mask in masks)


def has_handlers(pid):
    """Python has started there, so Ctrl-C would raise rather than kill."""
    return has_interrupt_in(pid, "SigCgt", "SigIgn")
