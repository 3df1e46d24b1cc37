"""The citation graph for other programs."""

from collections.abc import Iterable
from typing import Unpack, cast

from pith2rdf.api.database import Database
from pith2rdf.api.networks import Export
from pith2rdf.documents.files import Inputs, each_input
from pith2rdf.output import Destination
from pith2rdf.pipeline.request import Request, Source


def export(
    paths: Inputs | None = None,
    output: Destination = None,
    *,
    format: str | None = None,
    network: str = "citation",
    min: int | None = None,
    around: str | Iterable[str] | None = None,
    hops: int = 1,
    nodes: bool = False,
    links: bool = True,
    **source: Unpack[Source],
) -> Export:
    """Write the citation graph, or its "co-citation" or "coupling" network, with one node for each work.

    Call it as `export(paths, output)`, or as `export(output, data=...)` with `data`, `store` or `endpoint`.
    The other arguments are those of `Database.export`.
    """
    if output is None and any(source.get(key) for key in ("data", "store", "endpoint")):
        paths, output = None, cast(Destination, paths)
    named = [one for some in (source.get("data"), paths) if some for one in each_input(some)]
    (request := Request(named or None, source, Source)).find_store()
    with Database(request, links, whole=False) as database:
        return database.export(
            output, format=format, network=network, min=min, around=around, hops=hops, nodes=nodes
        )
