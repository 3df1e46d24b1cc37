"""Each format read back by other code than wrote it, as works by IRI and a value for each edge."""

import csv
import io
import json
from functools import cache

import networkx
import pyoxigraph
from lxml import etree

import pith2rdf
from pith2rdf.mapping.vocabulary import PREFIXES

BASE = "https://w3id.org/pith2rdf/id/"
RDF = {"turtle": "ttl", "jsonld": "jsonld", "ntriples": "nt", "nquads": "nq", "trig": "trig"}
_WORKS = """SELECT ?work ?title ?citers { ?work a fabio:Expression ; p2r:citerCount ?citers
    OPTIONAL { ?work dcterms:title ?title } }"""
_EDGES = """SELECT ?paper ?work ?basis { ?paper cito:cites ?work
    OPTIONAL { [] cito:hasCitingEntity ?paper ; cito:hasCitedEntity ?work ; p2r:inferenceBasis ?basis } }"""


def _exported(format, **options):
    pith2rdf.export(stream := io.BytesIO(), format=format, **options)
    return stream.getvalue()


_from_store = cache(_exported)


def exported(format, **options):
    """No test changes a store once it is filled."""
    return (_from_store if "store" in options else _exported)(format, **dict(sorted(options.items())))


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def edges_of(**options):
    rows = rows_in(exported("csv", **options))
    return {
        (short(row["source"]), short(row["target"])): row.get("basis") or int(row["weight"]) for row in rows
    }


def short(iri):
    return iri.removeprefix(f"{BASE}arxiv/")


def lean_store(content, format="ntriples"):
    store = pyoxigraph.Store()
    quads = pyoxigraph.parse(content, pyoxigraph.RdfFormat.from_extension(RDF[format]))
    store.extend(pyoxigraph.Quad(*quad.triple) for quad in quads)
    return store


def network_in(format, **options):
    content = exported(format, **options)
    if format in RDF:
        store = lean_store(content, format)
        works = {
            work.value: {"label": title and title.value, "citers": int(citers.value)}
            for work, title, citers in store.query(_WORKS, prefixes=PREFIXES)
        }
        return works, {
            (paper.value, work.value): basis.value.partition("#by_")[2].replace("_", " ")
            if basis
            else "stated"
            for paper, work, basis in store.query(_EDGES, prefixes=PREFIXES)
        }
    if format == "vosviewer":
        network = json.loads(content)["network"]
        works = {item["id"]: item | {"citers": item["weights"]["Citers"]} for item in network["items"]}
        links = network["links"]
        return works, {
            (one["source_id"], one["target_id"]): one.get("description", one["strength"]) for one in links
        }
    if format == "csv":
        nodes = rows_in(exported(format, nodes=True, **options))
        works = {row["id"]: row | {"citers": int(row["citers"])} for row in nodes}
        rows = rows_in(content)
        return works, {(row["source"], row["target"]): row.get("basis") or int(row["weight"]) for row in rows}
    etree.fromstring(content)
    graph = getattr(networkx, f"read_{format}")(io.BytesIO(content))
    if format == "graphml":
        graph = networkx.relabel_nodes(
            graph, {key: facts.pop("iri") for key, facts in graph.nodes(data=True)}
        )
    assert graph.is_directed() == (options.get("network", "citation") == "citation")
    ends = tuple if graph.is_directed() else lambda pair: tuple(sorted(pair))
    edges = {ends(pair): said.get("basis") or said["weight"] for *pair, said in graph.edges(data=True)}
    return dict(graph.nodes(data=True)), edges
