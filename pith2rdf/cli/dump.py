from typing import TYPE_CHECKING, Any

import click

from pith2rdf.cli import options
from pith2rdf.reporting import counted, log

if TYPE_CHECKING:
    from pith2rdf import Release

release_options = options.together(
    click.option("--license", metavar="IRI", help="The data's licence.  [default: none is stated]"),
    click.option("--title", help="The dataset's title."),
    click.option("--description", help="Your words about it, put before the standard summary and cautions."),
    click.option("--publisher", metavar="NAME", help="Who publishes it."),
    click.option("--publisher-url", metavar="IRI", help="The publisher's home page."),
    click.option(
        "--version", help="The dataset's version.  [default: the newest document's date, and a digest]"
    ),
    click.option("--issued", metavar="DATE", help="The day of publication, such as 2026-08-31."),
    click.option("--doi", metavar="DOI", help="This release's own DOI."),
    click.option(
        "-f",
        "--format",
        "formats",
        type=click.Choice(["nquads", "turtle", "jsonld"], case_sensitive=False),
        multiple=True,
        help="A format to write beside N-Quads. Repeatable.",
    ),
    click.option(
        "--compression", type=click.Choice(["gzip", "zstd"], case_sensitive=False), help="[default: gzip]"
    ),
    click.option(
        "--shard-size",
        type=float,
        metavar="MB",
        help="The most N-Quads in a shard, uncompressed.  [default: 500]",
    ),
    click.option("--sign", metavar="KEY", help="Sign the checksums with this secret key from `keygen`."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, over a shared folder."),
    options.brought,
    options.clearing,
    options.reading,
)


def given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were left out, which may give way to those of the previous release."""
    source = click.get_current_context().get_parameter_source
    left_out = {name for name in arguments if source(name) is click.core.ParameterSource.DEFAULT}
    return {name: value for name, value in arguments.items() if name not in left_out - {"jobs"}}


def report(done: "Release", sign: str | None) -> None:
    log.info(
        "wrote %s, version %s: %s and %s as %s in %s",
        done.folder,
        done.version,
        counted(done.records, "record"),
        counted(done.bundles, "bundle"),
        counted(done.triples, "distinct triple"),
        counted(done.shards, "shard"),
    )
    if sign:
        log.info("the signature is yours as the publisher, not Pith's")


@click.command()
@options.inputs
@click.option("-o", "--output", metavar="DIR", required=True, help="Write here, whole or not at all.")
@options.base
@click.option("--url", metavar="URL", help="Where the folder will be served.  [default: relative addresses]")
@click.option(
    "--previous",
    metavar="DUMP",
    help="The last release, to list what changed. Its base, description and what you brought carry over.",
)
@click.option(
    "--previous-version",
    metavar="IRI",
    help="The dataset that this one follows.  [default: that of --previous]",
)
@click.option("--force", is_flag=True, help="Replace an existing dump. No other folder is ever replaced.")
@release_options
def dump(**arguments: Any) -> None:
    """Write a folder to publish: the data, its description, pages and checksums.

    \b
    Example:
      pith2rdf dump downloads/ -o release/ --base https://example.org/id/ \\
        --license https://creativecommons.org/licenses/by/4.0/ --sign publisher.key
    """
    from pith2rdf.api import publishing

    report(publishing.dump(**given(arguments)), arguments["sign"])
