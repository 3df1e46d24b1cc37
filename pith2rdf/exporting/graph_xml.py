"""GraphML and GEXF 1.3, streamed. NetworkX would hold the whole document, and dates its GEXF by the clock."""

import re
from collections.abc import Iterator
from html import escape
from typing import BinaryIO

from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.sheets import ATTRIBUTES, attributes_of
from pith2rdf.exporting.text import write_pieces
from pith2rdf.facts.vocabulary import word_for

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# A parser would turn these into spaces within an attribute.
_BREAKS = re.compile("[\t\n\r]")


def _xml(value: object) -> str:
    return _BREAKS.sub(lambda found: f"&#{ord(found[0])};", escape(XML_FORBIDDEN.sub("\ufffd", str(value))))


def _direction(network: Network) -> str:
    return "directed" if network.is_directed else "undirected"


def write_graphml(network: Network, stream: BinaryIO) -> None:
    write_pieces(_graphml(network), stream)


def _graphml(network: Network) -> Iterator[str]:
    def token(work: str, own_key: str | None) -> str:
        """The schema wants an id to be an NMTOKEN, which an IRI is not."""
        return network.key_of(work, own_key).replace("/", "_").replace("+", "_")

    yield f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = {"label": str} | ATTRIBUTES | {"iri": str}
    edge_key, edge_type = ("basis", str) if network.is_directed else ("weight", int)
    for owner, declared in (("node", keys), ("edge", {edge_key: edge_type})):
        for name, kind in declared.items():
            spelled = "int" if kind is int else "string"
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{spelled}"/>\n'
    yield f'<graph id="{network.name}" edgedefault="{_direction(network)}">\n'
    for work in network.vertices():
        values = zip(keys, (work.label, *attributes_of(work, network), work.iri), strict=True)
        data = "".join(
            f'<data key="{key}">{_xml(value)}</data>' for key, value in values if value is not None
        )
        yield f'<node id="{token(work.iri, work.own_key)}">{data}</node>\n'
    for (source, target, value), source_key, target_key in network.edges_with("own_key"):
        data = f'<data key="{edge_key}">{word_for(value) if network.is_directed else value}</data>'
        ends = f'source="{token(source, source_key)}" target="{token(target, target_key)}"'
        yield f"<edge {ends}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"


def write_gexf(network: Network, stream: BinaryIO) -> None:
    write_pieces(_gexf(network), stream)


def _gexf(network: Network) -> Iterator[str]:
    yield f'{_DECLARATION}<gexf xmlns="http://gexf.net/1.3" version="1.3">\n'
    yield f'<graph defaultedgetype="{_direction(network)}" mode="static">\n'
    of_edges: dict[str, type] = {"basis": str}
    for owner, declared in (("node", ATTRIBUTES), ("edge", of_edges))[: 1 + network.is_directed]:
        yield f'<attributes class="{owner}">\n'
        for name, kind in declared.items():
            yield f'<attribute id="{name}" title="{name}" type="{"integer" if kind is int else "string"}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    for work in network.vertices():
        values = _attvalues(dict(zip(ATTRIBUTES, attributes_of(work, network), strict=True)))
        yield f'<node id="{escape(work.iri)}" label="{_xml(work.label)}">{values}</node>\n'
    yield "</nodes>\n<edges>\n"
    for number, (source, target, value) in enumerate(network.edges()):
        start = f'<edge id="{number}" source="{escape(source)}" target="{escape(target)}"'
        if network.is_directed:
            yield f"{start}>{_attvalues({'basis': word_for(value)})}</edge>\n"
        else:
            yield f'{start} weight="{value}"/>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def _attvalues(values: dict[str, str | int | None]) -> str:
    each = (
        f'<attvalue for="{name}" value="{_xml(one)}"/>' for name, one in values.items() if one is not None
    )
    return f"<attvalues>{''.join(each)}</attvalues>"
