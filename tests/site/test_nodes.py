"""The quick reader of a dump's lines agrees with a parser."""

from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.web.published.nodes import shown_nodes
from tests import strategies
from tests.conversion.parsers import converted


@given(st.lists(strategies.documents, min_size=1, max_size=3))
def test_what_is_shown_of_a_node_is_what_a_parser_reads(documents):
    text = b"".join(map(converted, documents))
    parsed = {node["id"]: node for node in nodes_of(statements_of(parse(text, RdfFormat.N_TRIPLES)))}
    shown = shown_nodes(text.decode().split("\n")[:-1])

    for iri, node in shown.items():
        for name in node.keys() - {"type"}:
            value = parsed[iri][name]
            assert node[name] == (tuple(sorted(set(value))) if isinstance(value, list) else value)
    for iri, node in parsed.items():
        needed = node.keys() & {"title", "cites", "citedTitle", "referenceIndex", "outboundCapped"}
        assert needed <= shown.get(iri, {}).keys()
        assert set(shown.get(iri, {}).get("type", ())) == {"Work", "Paper"}.intersection(node.get("type", ()))
