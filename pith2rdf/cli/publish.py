from typing import Any

import click

from pith2rdf.cli import options
from pith2rdf.cli.dump import given, release_options, report
from pith2rdf.reporting import log


@click.command()
@options.inputs
@click.option("-o", "--output", metavar="SITE", required=True, help="The site's folder, new or not.")
@click.option("--url", metavar="URL", help="Where the folder will be served.  [default: as before]")
@release_options
def publish(**arguments: Any) -> None:
    """Add a release to a site for any static host, with a page for each work.

    The site remembers its address, its description, how its files are packed, and what you brought. If
    only Pith's clocks have changed, no release is made.

    \b
    Example:
      pith2rdf publish downloads/ -o site/ --url https://example.org/citations/ \\
        --license https://creativecommons.org/licenses/by/4.0/ --sign lab.key
      pith2rdf publish downloads/ -o site/ --sign lab.key --notices retraction_watch.csv
    """
    from pith2rdf.api import sites

    done = sites.publish(**given(arguments))
    if done.release:
        report(done.release, arguments["sign"])
        log.info("serve %s at %s", done.folder, done.url)
    else:
        log.info(
            "nothing has changed but Pith's clocks, so no release is made; the newest is %s", done.version
        )
