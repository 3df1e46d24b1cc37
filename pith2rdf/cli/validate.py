from typing import Any

import click

import pith2rdf
from pith2rdf.cli import options
from pith2rdf.cli.terminal import say
from pith2rdf.reporting import log


@click.command()
@options.inputs
@click.option("--report", metavar="FILE", help="Also write the W3C validation report here, as Turtle.")
@click.option(
    "--engine",
    type=click.Choice(["pyshifty", "pyshacl"], case_sensitive=False),
    help="Check everything with this SHACL engine.  [default: compiled checks, then an engine for faults]",
)
@options.base
@options.reading
@click.pass_context
def validate(context: click.Context, /, **arguments: Any) -> None:
    """Check RDF files, Pith's documents or a dump against the SHACL shapes.

    \b
    Example:
      pith2rdf validate citations.ttl --report report.ttl
    """
    report = pith2rdf.validate(**arguments)
    if arguments["report"] == "-":
        log.info("%s", report)
    else:
        say(report)
    context.exit(0 if report.conforms else 1)
