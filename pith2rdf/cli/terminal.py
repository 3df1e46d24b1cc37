"""How errors, notes and progress reach the terminal, and what the exit code says."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from pith2rdf.errors import Pith2RdfError, UsageError
from pith2rdf.interrupts import interrupts_held, is_work_left_running
from pith2rdf.reporting import Advance, log, meter, visible

# A bar that flashes up for a moment is noise.
_PATIENCE_SECONDS = 1.0


def say(text: object) -> None:
    """Write a line of data."""
    sys.stdout.buffer.write(visible(str(text)).encode() + b"\n")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = "warning" if record.levelno >= logging.WARNING else "note"
        print(f"{label}: {visible(record.getMessage())}", file=sys.stderr)


@contextmanager
def _bar(task: str, total: int | None) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Rate(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            return Text(f"{task.speed or 0:,.0f}/s")

    columns = (
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        Rate(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    row, timer = bar.add_task(task, total=total), threading.Timer(_PATIENCE_SECONDS, bar.start)
    timer.daemon = True
    # The bar's threads inherit the mask, so they cannot take an interrupt that the main thread is holding.
    with interrupts_held():
        timer.start()
    try:
        yield lambda done: bar.advance(row, done)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


def set_up(quiet: bool) -> None:
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    # rdflib logs a traceback for each ill-typed literal; the validation report says it better.
    logging.getLogger("rdflib").setLevel(logging.ERROR)
    if sys.stderr.isatty() and not quiet:
        meter.set(_bar)


class Commands(click.Group):
    """Exit 0 is success, 1 is bad data or a failed operation, 2 is wrong usage."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Given an option twice, click would keep the last value and drop the first in silence."""
        name, command, words = super().resolve_command(ctx, args)
        if command:
            lenient = click.Context(command, ctx, name, resilient_parsing=True)
            *_, given = command.make_parser(lenient).parse_args(list(words))
            for option in given:
                takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
                if takes_one and given.count(option) > 1:
                    raise click.UsageError(
                        f"{max(option.opts, key=len)} takes one value; give it once", lenient
                    )
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():
            from pith2rdf.workers import collect_garbage_seldom

            _unwind_on_signals()
            collect_garbage_seldom()
        try:
            try:
                return super().invoke(ctx)
            finally:
                if not is_work_left_running():
                    sys.stdout.flush()
        except UsageError as error:
            raise click.UsageError(visible(str(error))) from error
        except Pith2RdfError as error:
            message = str(error)
        except BrokenPipeError:
            # The reader has what it wanted, as with `| head`.
            _abandon_stdout()
            ctx.exit(0)
        except OSError as error:
            _abandon_stdout()
            message = f"{error.filename or 'reading or writing'}: {error.strerror or error}"
        except MemoryError:
            message = "out of memory; try fewer --jobs, or `load` the data into a store"
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            _end(130)
        except SystemExit as ending:
            _end(ending.code)
        print(f"error: {visible(message)}", file=sys.stderr)
        raise click.exceptions.Exit(1)


def _unwind_on_signals() -> None:
    """So that drafts and workers are cleaned up. A hang-up is a SIGTERM, unless `nohup` said to ignore it."""

    def terminate(number: int, frame: object) -> None:
        if sys.platform != "win32":
            # A closing terminal sends a second one, which would cut the cleaning short.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        sys.exit(128 + number)

    def hang_up(number: int, frame: Any) -> None:
        # While a server runs, this is its own handler.
        if callable(handler := signal.getsignal(signal.SIGTERM)):
            handler(number, frame)

    signal.signal(signal.SIGTERM, terminate)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, hang_up)


def _end(code: Any) -> NoReturn:
    if is_work_left_running():
        # All is cleaned up, and Python's own exit could crash beside a query that still runs.
        os._exit(code)
    sys.exit(code)


def _abandon_stdout() -> None:
    """Python would fail again when it flushes at exit."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
