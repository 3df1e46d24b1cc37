import click

from pith2rdf.cli import options
from pith2rdf.reporting import log


@click.command()
@click.argument("name")
@options.quiet
def keygen(name: str) -> None:
    """Write NAME.key and NAME.pub, a minisign key pair for signing dumps.

    The secret key has no password. An existing key is never replaced.

    \b
    Example:
      pith2rdf keygen publisher
    """
    from pith2rdf.api import publishing

    pair = publishing.keygen(name)
    log.info("keep %s secret, for `dump --sign`; give %s to those who check your dumps", *pair)
