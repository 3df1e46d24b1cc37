"""GraphML and GEXF 1.3, streamed. NetworkX would hold the whole document, and dates its GEXF by the clock."""

import re
from collections.abc import Iterator
from html import escape
from typing import BinaryIO

from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.exporting.networks import Network, as_token
from pith2rdf.exporting.sheets import ATTRIBUTES, attributes_of
from pith2rdf.exporting.text import present, write_pieces

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# A parser would turn these into spaces within an attribute.
_BREAKS = re.compile("[\t\n\r]")


def _xml(value: object) -> str:
    return _BREAKS.sub(lambda found: f"&#{ord(found[0])};", escape(XML_FORBIDDEN.sub("\ufffd", str(value))))


def write_graphml(network: Network, stream: BinaryIO) -> None:
    write_pieces(_graphml(network), stream)


def _graphml(network: Network) -> Iterator[str]:
    yield f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = {"label": str} | ATTRIBUTES | {"iri": str}
    of_edges = {network.measure: str if network.is_directed else int}
    for owner, declared in (("node", keys), ("edge", of_edges)):
        for name, kind in declared.items():
            spelled = "int" if kind is int else "string"
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{spelled}"/>\n'
    yield f'<graph id="{network.name}" edgedefault="{network.direction}">\n'
    for work in network.vertices():
        values = present(label=work.label, **attributes_of(work, network), iri=work.iri)
        data = "".join(f'<data key="{key}">{_xml(value)}</data>' for key, value in values.items())
        yield f'<node id="{as_token(network.key_of(work.iri))}">{data}</node>\n'
    for edge in network.edges():
        source, target = as_token(network.key_of(edge.source)), as_token(network.key_of(edge.target))
        data = f'<data key="{network.measure}">{edge.measure}</data>'
        yield f'<edge source="{source}" target="{target}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def write_gexf(network: Network, stream: BinaryIO) -> None:
    write_pieces(_gexf(network), stream)


def _gexf(network: Network) -> Iterator[str]:
    yield f'{_DECLARATION}<gexf xmlns="http://gexf.net/1.3" version="1.3">\n'
    yield f'<graph defaultedgetype="{network.direction}" mode="static">\n'
    of_edges: dict[str, type] = {"basis": str}
    for owner, declared in (("node", ATTRIBUTES), ("edge", of_edges))[: 1 + network.is_directed]:
        yield f'<attributes class="{owner}">\n'
        for name, kind in declared.items():
            yield f'<attribute id="{name}" title="{name}" type="{"integer" if kind is int else "string"}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    for work in network.vertices():
        values = _attvalues(attributes_of(work, network))
        yield f'<node id="{escape(work.iri)}" label="{_xml(work.label)}">{values}</node>\n'
    yield "</nodes>\n<edges>\n"
    for number, edge in enumerate(network.edges()):
        start = f'<edge id="{number}" source="{escape(edge.source)}" target="{escape(edge.target)}"'
        if network.is_directed:
            yield f"{start}>{_attvalues({'basis': edge.measure})}</edge>\n"
        else:
            yield f'{start} weight="{edge.measure}"/>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def _attvalues(values: dict[str, str | int | None]) -> str:
    each = (f'<attvalue for="{name}" value="{_xml(one)}"/>' for name, one in present(**values).items())
    return f"<attvalues>{''.join(each)}</attvalues>"
