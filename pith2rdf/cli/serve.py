from collections.abc import Callable
from typing import Any

import click

from pith2rdf.cli import options


def _number(
    name: str, default: float, metavar: str, help: str
) -> Callable[[options.Command], options.Command]:
    return click.option(name, default=default, show_default=True, metavar=metavar, help=help)


@click.command()
@options.data
@options.store
@click.option("--endpoint", hidden=True)
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="HOST", help="The address to listen on."
)
@_number("--port", 8000, "N", "The port; 0 picks a free one.")
@_number("--workers", 2, "N", "Processes for queries. As many again serve pages.")
@_number("--time-limit", 30.0, "SECONDS", "Stop a request that runs longer.")
@_number("--size-limit", 32, "MIB", "Stop a request whose answer is larger.")
@_number("--memory-limit", 1024, "MIB", "Stop a request whose worker takes more.")
@options.no_links
@options.brought
@options.base_of_data
@options.reading
def serve(**rest: Any) -> None:
    """Serve pages to read, a read-only SPARQL endpoint and IRIs that resolve.

    The address goes to standard output once the server is listening.

    \b
    Example:
      pith2rdf serve -d downloads/
      pith2rdf serve --store citations/ --port 8080
    """
    from pith2rdf.api.serving import serve as run

    run(**rest)
