"""VOSviewer's JSON: https://app.vosviewer.com/docs/file-types/json-file-type/"""

from html import escape
from itertools import chain
from typing import Any, BinaryIO

from pith2rdf.errors import QueryError
from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Edge, Network
from pith2rdf.exporting.sheets import attributes_of
from pith2rdf.exporting.text import json_array, present, write_pieces

_FEWEST_ITEMS = 3


def write_vosviewer(network: Network, stream: BinaryIO) -> None:
    if network.vertex_count < _FEWEST_ITEMS:
        raise QueryError(
            f"VOSviewer needs at least {_FEWEST_ITEMS} works, and this network has {network.vertex_count}; "
            "lower --min, raise --hops or choose another format"
        )
    links = (_link(edge, network) for edge in network.edges())
    items = json_array(_item(work, network) for work in network.vertices())
    write_pieces(chain(['{"network":{"items":'], items, [',"links":'], json_array(links), ["}}\n"]), stream)


def _link(edge: Edge, network: Network) -> dict[str, Any]:
    said = {"strength": 1, "description": edge.measure} if network.is_directed else {"strength": edge.measure}
    return {"source_id": edge.source, "target_id": edge.target} | said


def _item(work: Vertex, network: Network) -> dict[str, Any]:
    facts = present(**attributes_of(work, network))
    lines = [work.label, *(f"{name}: {value}" for name, value in facts.items())]
    # The description is HTML, and a template too, in which {label} would bring in the raw title.
    description = "<br>".join(map(escape, lines)).replace("{", "&#123;")
    item = present(
        id=work.iri, label=work.label, description=description, url=work.address, work=facts["work"]
    )
    # Every item must have each key, and only a score may be null.
    return item | {"weights": {"Citers": work.citers}, "scores": {"Year": work.year}}
