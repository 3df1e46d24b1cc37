"""VOSviewer's JSON: https://app.vosviewer.com/docs/file-types/json-file-type/"""

from html import escape
from itertools import chain
from typing import Any, BinaryIO

from pith2rdf.errors import QueryError
from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.sheets import ATTRIBUTES, attributes_of
from pith2rdf.exporting.text import json_array, present, write_pieces
from pith2rdf.facts.vocabulary import word_for

_FEWEST_ITEMS = 3


def write_vosviewer(network: Network, stream: BinaryIO) -> None:
    if network.vertex_count < _FEWEST_ITEMS:
        raise QueryError(
            f"VOSviewer needs at least {_FEWEST_ITEMS} works, and this network has {network.vertex_count}; "
            "lower --min, raise --hops or choose another format"
        )
    links = (
        {"source_id": source, "target_id": target}
        | ({"strength": 1, "description": word_for(value)} if network.is_directed else {"strength": value})
        for source, target, value in network.edges()
    )
    items = json_array(_item(work, network) for work in network.vertices())
    write_pieces(chain(['{"network":{"items":'], items, [',"links":'], json_array(links), ["}}\n"]), stream)


def _item(work: Vertex, network: Network) -> dict[str, Any]:
    facts = zip(ATTRIBUTES, attributes_of(work, network), strict=True)
    lines = [work.label, *(f"{name}: {value}" for name, value in facts if value is not None)]
    # The description is HTML, and a template too, in which {label} would bring in the raw title.
    description = "<br>".join(map(escape, lines)).replace("{", "&#123;")
    item = present(id=work.iri, label=work.label, description=description, url=work.address)
    item["work"] = network.name_of(work.iri)
    # Every item must have each key, and only a score may be null.
    return item | {"weights": {"Citers": work.citers}, "scores": {"Year": work.year}}
