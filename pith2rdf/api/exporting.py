"""The citation graph for other programs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack, cast

from pith2rdf.api.sources import check_source, open_source
from pith2rdf.documents.files import Inputs, each_input, folder_of
from pith2rdf.errors import UsageError
from pith2rdf.exporting import network_in
from pith2rdf.exporting.formats import format_of, writer_of
from pith2rdf.exporting.graph import open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.facts.deriving import given_facts
from pith2rdf.facts.fresh import Facts
from pith2rdf.linking.evidence import unpack_evidence
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination
from pith2rdf.pipeline.inputs import sort_inputs
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.request import Request, Source
from pith2rdf.pipeline.stage import Stage, staging
from pith2rdf.pipeline.temporary import with_facts
from pith2rdf.questions.answering import bind, require_documents
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.notes import warnings_on
from pith2rdf.reporting import counted, log
from pith2rdf.scratch import open_scratch


@dataclass(frozen=True)
class Export:
    """What went into an export."""

    format: str
    works: int
    edges: int


def export(
    paths: Inputs | None = None,
    output: Destination = None,
    *,
    format: str | None = None,
    network: str = "citation",
    min: int | None = None,
    around: str | None = None,
    hops: int = 1,
    nodes: bool = False,
    links: bool = True,
    **source: Unpack[Source],
) -> Export:
    """Write the citation graph, or its "co-citation" or "coupling" network, with one node for each work.

    Call it as `export(paths, output)`, or as `export(output, data=...)` with `data`, `store` or `endpoint`.
    `min` is the least citers of a cited work, or the least weight of a pair. `nodes` is for "csv" and "xlsx".
    """
    if output is None and any(source.get(key) for key in ("data", "store", "endpoint")):
        paths, output = None, cast(Destination, paths)
    if hops != 1 and around is None:
        raise UsageError("--hops is a distance from a work; name one with --around")
    selection = Selection(network, 1 if min is None else min, hops=hops)
    format = format or format_of(output, selection, nodes)
    write = writer_of(format, selection, nodes)
    named = [one for some in (source.get("data"), paths) if some for one in each_input(some)]
    (request := Request(named or None, source, Source)).find_store()
    check_source(request, links)
    with request.open(output) as stream, _selected(request, selection, around, links) as chosen:
        write(chosen, stream)
    _report(chosen)
    return Export(format, chosen.vertex_count, chosen.edge_count)


@contextmanager
def _selected(request: Request, selection: Selection, around: str | None, links: bool) -> Iterator[Network]:
    if around is None and _needs_no_store(request):
        with (
            open_scratch() as scratch,
            staging(scratch, request.inputs, request.base or DEFAULT_BASE, request.reading) as stage,
            open_graph(_facts_of(stage, request, links), stage.iris) as graph,
        ):
            yield select(graph, selection)
        return
    with open_source(request, links, whole=False) as opened, with_facts(opened, links) as store:
        for warning in warnings_on(require_documents(store), links):
            log.warning("%s", warning)
        if around is not None:
            selection = replace(selection, around=bind(store, QUESTIONS["who-cites"], [around])["WORK"])
        with network_in(store, selection) as network:
            yield network


def _needs_no_store(request: Request) -> bool:
    """True of documents and dumps. A look at a pipe would spend it."""
    if not all(isinstance(one, Mapping) or Path(one).is_file() or folder_of(one) for one in request.inputs):
        return False
    with open_scratch() as scratch:
        return bool(request.inputs) and not sort_inputs(request.inputs, scratch.folder).rdf


@contextmanager
def _facts_of(stage: Stage, request: Request, links: bool) -> Iterator[Facts]:
    given = request.given
    stage.gather_evidence()
    if links:
        with linking(stage, given) as linked:
            yield linked.links.facts()
    else:
        with given_facts(map(unpack_evidence, stage.evidence), stage.iris) as facts:
            yield facts


def _report(network: Network) -> None:
    if not network.edge_count:
        log.warning("the %s network has no edges here", network.name)
    log.info(
        "wrote %s and %s; of the works, %s a notice, and %s not checked for one",
        counted(network.vertex_count, "work"),
        counted(network.edge_count, "citation" if network.is_directed else "pair"),
        counted(network.standings.get("has_notice", 0), "has", "have"),
        counted(network.standings.get("not_checked", 0), "was", "were"),
    )
