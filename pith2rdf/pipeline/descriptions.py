"""What a store keeps of a dump beside its data: the description, and what became of earlier IRIs."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from pith2rdf.brought.state import Origin
from pith2rdf.dumps.layout import END_DATE, REPLACEMENTS, URI_SPACE, Dump
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.pipeline.own_graph import term_of_ours
from pith2rdf.pipeline.stage import Stage
from pith2rdf.stores.store import NamedGraph, Store

_TITLE, _REPLACED_BY = expand("dcterms:title"), expand("dcterms:isReplacedBy")


class Descriptions(NamedTuple):
    """What a load changes among the graphs that describe dumps."""

    coming: list[NamedGraph]
    going: list[str]


def plan_descriptions(
    stage: Stage, store: Store | None, held: dict[str, Origin], prune: bool
) -> Descriptions:
    """A dump's description takes the place of its earlier release's, as what its publisher brought does."""
    kept, texts = {} if prune else held, {}
    for dump, origin in stage.origins():
        name, text, _ = described(dump, origin, stage.iris)
        texts[name] = text
        kept = {other: old for other, old in kept.items() if not old.is_in_series_with(origin)} | {
            name: origin
        }
    # A server may hold the start of a graph and lack the rest.
    sizes = dict(store.doubtful_sizes(texts)) if store else {}
    coming = [
        NamedGraph(name, text, name not in held)
        for name, text in texts.items()
        if name in kept and (name not in held or sizes.get(name) not in (None, text.count(b"\n")))
    ]
    return Descriptions(coming, sorted(held.keys() - kept.keys()))


def described(dump: Dump, origin: Origin, iris: Iris, links: bool = True) -> NamedGraph:
    """The graph is named by its content. Without `links` it lacks the replacements, which are inferred."""
    triples = [
        *_harmless((quad.triple for quad in dump.description.quads()), iris),
        *(
            Triple(NamedNode(dump.iri), NamedNode(expand("p2r:covers")), Literal(one))
            for one in origin.graphs
        ),
        *(
            quad.triple
            for file in (dump.triple_files(REPLACEMENTS) if links else ())
            for quad in file.quads()
            if quad.predicate.value == _REPLACED_BY
        ),
    ]
    text = b"".join(sorted({*(serialize(triples, format=RdfFormat.N_TRIPLES) or b"").splitlines(True)}))
    return NamedGraph(iris.descriptions + sha256(text).hexdigest()[:32], text, True)


def _harmless(triples: Iterable[Triple], iris: Iris) -> Iterator[Triple]:
    """Those about the dataset that no question reads. A relative address would name our own copy of it."""
    for triple in triples:
        subject, predicate, value = triple
        is_of_dataset = isinstance(subject, NamedNode) and subject.value.startswith(iris.series)
        is_portable = isinstance(value, Literal) or (
            isinstance(value, NamedNode) and not value.value.startswith("file:")
        )
        if is_of_dataset and is_portable and (predicate.value == _TITLE or not term_of_ours(triple, iris)):
            yield triple


def stored_descriptions(store: Store) -> Iterator[tuple[str, Origin]]:
    """The origin of each dump that was loaded, by the graph of its description."""
    pattern = f"?dataset <{URI_SPACE}> ?base ; dcterms:temporal ?period . ?period <{END_DATE}> ?end"
    for graph, end in store.select(f"SELECT DISTINCT ?graph ?end WHERE {{ GRAPH ?graph {{ {pattern} }} }}"):
        if graph.startswith(store.iris.descriptions):
            slots = store.rows(f"SELECT ?slot WHERE {{ GRAPH <{graph}> {{ ?dataset p2r:covers ?slot }} }}")
            yield graph, Origin(frozenset(slot for (slot,) in slots), datetime.fromisoformat(end))
