from typing import Any

import click

from pith2rdf.cli import options
from pith2rdf.reporting import counted, log


@click.command()
@options.inputs
@click.option("-o", "--output", metavar="DIR", required=True, help="Write here, whole or not at all.")
@options.base
@click.option("--license", metavar="IRI", help="The data's licence.  [default: none is stated]")
@click.option("--title", help="The dataset's title.")
@click.option("--description", help="Your words about it, put before the standard summary and cautions.")
@click.option("--publisher", metavar="NAME", help="Who publishes it.")
@click.option("--publisher-url", metavar="IRI", help="The publisher's home page.")
@click.option("--version", help="The dataset's version.  [default: the newest document's date, and a digest]")
@click.option(
    "--previous", metavar="DIR", help="The last release, to list what changed. It gives the base too."
)
@click.option(
    "--previous-version",
    metavar="IRI",
    help="The dataset that this one follows.  [default: that of --previous]",
)
@click.option("--issued", metavar="DATE", help="The day of publication, such as 2026-08-31.")
@click.option("--url", metavar="URL", help="Where the folder will be served.  [default: relative addresses]")
@click.option(
    "-f",
    "--format",
    "formats",
    type=click.Choice(["nquads", "turtle", "jsonld"], case_sensitive=False),
    multiple=True,
    help="A format to write beside N-Quads. Repeatable.",
)
@click.option(
    "--compression", type=click.Choice(["gzip", "zstd"], case_sensitive=False), help="[default: gzip]"
)
@click.option(
    "--shard-size",
    type=float,
    metavar="MB",
    help="The most N-Quads in a shard, uncompressed.  [default: 500]",
)
@click.option("--sign", metavar="KEY", help="Sign the checksums with this secret key from `keygen`.")
@click.option("--force", is_flag=True, help="Replace an existing dump. No other folder is ever replaced.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, over a shared folder.")
@options.brought
@options.reading
def dump(jobs: int | None, **arguments: Any) -> None:
    """Write a folder to publish: the data, its description, pages and checksums.

    \b
    Example:
      pith2rdf dump downloads/ -o release/ --base https://example.org/id/ \\
        --license https://creativecommons.org/licenses/by/4.0/ --sign publisher.key
    """
    from pith2rdf.api import publishing

    done = publishing.dump(
        jobs=jobs, **{name: value for name, value in arguments.items() if value is not None}
    )
    log.info(
        "wrote %s, version %s: %s and %s as %s in %s",
        done.folder,
        done.version,
        counted(done.records, "record"),
        counted(done.bundles, "bundle"),
        counted(done.triples, "distinct triple"),
        counted(done.shards, "shard"),
    )
    if arguments["sign"]:
        log.info("the signature is yours as the publisher, not Pith's")
