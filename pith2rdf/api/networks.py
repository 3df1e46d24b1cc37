"""Opening the network that an export is of: from a store, or straight from documents."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pith2rdf.documents.files import folder_of
from pith2rdf.errors import UsageError
from pith2rdf.exporting import network_in
from pith2rdf.exporting.graph import open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.facts.deriving import given_facts
from pith2rdf.facts.fresh import Facts
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.pipeline.inputs import sort_inputs
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.request import Request
from pith2rdf.pipeline.stage import Stage, staging
from pith2rdf.questions.answering import bind, require_documents
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.notes import warnings_on
from pith2rdf.reporting import counted, log
from pith2rdf.scratch import open_scratch
from pith2rdf.stores.store import Store


@dataclass(frozen=True)
class Export:
    """What went into an export."""

    format: str
    works: int
    edges: int


def selection_of(
    network: str = "citation",
    min: int | None = None,
    around: str | Iterable[str] | None = None,
    hops: int = 1,
) -> Selection:
    """Its works are still as the user named them."""
    named = (around,) if isinstance(around, str) else tuple(around or ())
    if hops != 1 and not named:
        raise UsageError("--hops is a distance from a work; name one with --around")
    return Selection(network, 1 if min is None else min, named, hops)


@contextmanager
def in_store(store: Store, selection: Selection, links: bool) -> Iterator[Network]:
    for warning in warnings_on(require_documents(store), links):
        log.warning("%s", warning)
    works = tuple(bind(store, QUESTIONS["who-cites"], [text])["WORK"] for text in selection.centres)
    with network_in(store, replace(selection, around=works), links) as network:
        yield network


@contextmanager
def in_documents(request: Request, selection: Selection, links: bool) -> Iterator[Network]:
    with (
        open_scratch() as scratch,
        staging(scratch, request.inputs, request.base or DEFAULT_BASE, request.reading) as stage,
        open_graph(_facts_of(stage, request, links), stage.iris) as graph,
    ):
        yield select(graph, selection)


def needs_no_store(request: Request, selection: Selection) -> bool:
    """True of documents and dumps, unless a work must be found. A look at a pipe would spend it."""
    if selection.around:
        return False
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
        with given_facts(stage.evidence, stage.iris) as facts:
            yield facts


def reported(network: Network, format: str) -> Export:
    if not network.edge_count:
        log.warning("the %s network has no edges here", network.name)
    log.info(
        "wrote %s and %s; of the works, %s a notice, and %s not checked for one",
        counted(network.vertex_count, "work"),
        counted(network.edge_count, "citation" if network.is_directed else "pair"),
        counted(network.standings.get("has_notice", 0), "has", "have"),
        counted(network.standings.get("not_checked", 0), "was", "were"),
    )
    return Export(format, network.vertex_count, network.edge_count)
