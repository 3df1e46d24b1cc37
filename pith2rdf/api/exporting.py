"""The citation graph for other programs."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack, cast

from pith2rdf.api.sources import Source, open_source
from pith2rdf.documents.files import STORE_MARKER, Input, Inputs, each_input, folder_of
from pith2rdf.errors import UsageError
from pith2rdf.exporting.formats import format_of, writer_of
from pith2rdf.exporting.graph import CitationGraph, open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.exporting.stored import facts_in
from pith2rdf.facts.deriving import given_facts
from pith2rdf.facts.fresh import Facts
from pith2rdf.linking.evidence import unpack_evidence
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination, open_output
from pith2rdf.pipeline.advice import Advice, paths_in, read_advice
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.inputs import Reading, refuse_overwriting, sort_inputs
from pith2rdf.pipeline.stage import Stage, staging
from pith2rdf.questions.answering import bind, require_documents
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.notes import warnings_on
from pith2rdf.reporting import counted, log
from pith2rdf.scratch import open_scratch

_ADVICE = ("overrides", "catalogs", "notices")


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
    write, options = writer_of(format, selection, nodes), _with_paths(paths, source)
    refuse_overwriting(output, [*options["data"], *paths_in(*map(options.get, _ADVICE))])
    with open_output(output) as stream, _selected(selection, around, links, options) as chosen:
        write(chosen, stream)
    _report(chosen)
    return Export(format, chosen.vertex_count, chosen.edge_count)


def _with_paths(paths: Inputs | None, source: Source) -> dict[str, Any]:
    options: dict[str, Any] = {**source, "data": each_input(data) if (data := source.get("data")) else []}
    options |= {key: paths_in(options.get(key)) for key in ("catalogs", "notices")}
    for named in each_input(paths) if paths else ():
        if not ((folder := folder_of(named)) and (folder / STORE_MARKER).is_file()):
            options["data"].append(named)
        elif options.get("store"):
            raise UsageError("only one store can be exported at a time")
        else:
            options["store"] = folder
    return options


@contextmanager
def _selected(
    selection: Selection, around: str | None, links: bool, options: dict[str, Any]
) -> Iterator[Network]:
    if around is None and _needs_no_store(options, links):
        with _graph_of_documents(options, links) as graph:
            yield select(graph, selection)
        return
    with open_source(links=links, **options) as store:
        summary = require_documents(store)
        for warning in warnings_on(summary, links):
            log.warning("%s", warning)
        links = links and summary.links == "current"
        if around is not None:
            selection = replace(
                selection, around=bind(store, QUESTIONS["who-cites"], [around], links)["WORK"]
            )
        with open_graph(facts_in(store, selection, links), store.iris) as graph:
            yield select(graph, selection)


def _needs_no_store(options: dict[str, Any], links: bool) -> bool:
    """For documents and dumps. `open_source` has wrong usage, and pipes, which a look would spend."""
    data: list[Input] = options["data"]
    if not data or any(map(options.get, ("store", "endpoint", *(() if links else _ADVICE)))):
        return False
    if not all(isinstance(one, Mapping) or Path(one).is_file() or folder_of(one) for one in data):
        return False
    with open_scratch() as scratch:
        return not sort_inputs(data, scratch.folder).rdf


@contextmanager
def _graph_of_documents(options: dict[str, Any], links: bool) -> Iterator[CitationGraph]:
    advice, base = read_advice(*map(options.get, _ADVICE)), options.get("base") or DEFAULT_BASE
    reading = {key: options[key] for key in options.keys() - {"data", "store", "endpoint", "base", *_ADVICE}}
    with open_scratch() as scratch, staging(scratch, options["data"], base, cast(Reading, reading)) as stage:
        deque(stage.entries(Recipe(stage.iris, evidence=True), "Reading"), maxlen=0)
        facts: AbstractContextManager[Facts] = (
            _linked(stage, advice) if links else given_facts(map(unpack_evidence, stage.evidence), stage.iris)
        )
        with open_graph(facts, stage.iris) as graph:
            yield graph


@contextmanager
def _linked(stage: Stage, advice: Advice) -> Iterator[Facts]:
    with stage.link(advice) as links:
        yield links.facts()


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
