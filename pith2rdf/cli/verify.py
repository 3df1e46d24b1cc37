from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from pith2rdf.cli import options
from pith2rdf.cli.terminal import say
from pith2rdf.reporting import log

if TYPE_CHECKING:
    from pith2rdf import Verdict

_HEADINGS = {"digests_only": "ok, digests only", "signed": "ok, signed by a trusted key", "failed": "FAILED"}
_DUMP_HEADINGS = _HEADINGS | {"signed": "ok, signed by its publisher"}


@click.command()
@options.inputs
@options.public_key
@click.option(
    "--against",
    metavar="PATH",
    multiple=True,
    help="Prove that a dump says exactly what these files of Pith's say. Repeatable.",
)
@options.trust_key
@options.jobs
@options.quiet
@click.pass_context
def verify(context: click.Context, /, inputs: list[str], against: list[str], **rest: Any) -> None:
    """Check the digests and signatures of Pith's documents or of a dump.

    Says for each what was proved and what was not.

    \b
    Example:
      pith2rdf verify downloads/
      pith2rdf verify release/ --public-key publisher.pub --against downloads/
      pith2rdf verify https://example.org/citations/ --public-key publisher.pub
    """
    from pith2rdf.api.verification import each_verdict

    passed: Counter[bool] = Counter()
    for verdict in each_verdict(inputs, against=against or None, **rest):
        _show(verdict)
        passed[verdict.ok] += 1
    log.info("%d passed, %d failed", passed[True], passed[False])
    context.exit(1 if passed[False] else 0)


def _show(verdict: "Verdict") -> None:
    place = verdict.file if verdict.line is None else f"{verdict.file}:{verdict.line}"
    headings = _DUMP_HEADINGS if verdict.subject == "dump" else _HEADINGS
    say(": ".join(filter(None, [place, verdict.subject, headings[verdict.outcome]])))
    for claim in verdict.proved:
        say(f"  proved: {claim}")
    for claim in verdict.not_proved:
        say(f"  not proved: {claim}")
    for failure in verdict.failures:
        say(f"  failed: {failure}")
    for warning in verdict.warnings:
        log.warning("%s", warning)
