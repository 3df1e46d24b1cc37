"""Documents to RDF files, and to rdflib's graphs."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Unpack

from pith2rdf.api.inputs import documents_only, refuse_overwriting
from pith2rdf.documents.corpus import Corpus, Reading
from pith2rdf.documents.files import Inputs, StrPath
from pith2rdf.documents.reading import Checked
from pith2rdf.errors import UsageError
from pith2rdf.linking import Decision, evidence_of, read_overrides
from pith2rdf.linking.graph import EvidenceLog, links_graph, pack_evidence
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output, path_of
from pith2rdf.validation.engines import choose_engine
from pith2rdf.validation.graphs import node_faults
from pith2rdf.validation.report import Fault, ValidationReport
from pith2rdf.writers import format_for, writer_for
from pith2rdf.writers.framing import Frame
from pith2rdf.writers.rdflib_graphs import dataset_from, graph_from
from pith2rdf.writers.writer import Writer

if TYPE_CHECKING:
    from rdflib import Dataset, Graph


@dataclass(frozen=True)
class Conversion:
    """How many documents went into the output."""

    records: int
    bundles: int
    unverified: int
    """Kept with `keep_unverified`, and counted above too."""


class _Converted(NamedTuple):
    graphs: list[bytes]
    faults: list[Fault]
    evidence: list[bytes]


def _convert_batch(
    writer: Writer, engine: str | None, links: bool, documents: Iterator[Checked]
) -> _Converted:
    done, iris = _Converted([], [], []), writer.iris
    for checked in documents:
        nodes = describe(checked, iris)
        done.graphs.append(writer.graph(nodes, iris.graph(checked.document.slot)))
        if engine:
            done.faults.extend(node_faults(nodes, iris, engine))
        if links:
            done.evidence.append(pack_evidence(evidence_of(nodes)))
    return done


def _graphs(
    corpus: Corpus, writer: Writer, engine: str | None, decisions: list[Decision] | None
) -> Iterator[bytes]:
    iris, report = writer.iris, ValidationReport(engine or "")
    with EvidenceLog() as evidence:
        job = partial(_convert_batch, writer, engine, decisions is not None)
        for done in corpus.map(job, "Converting", costly=bool(engine)):
            report.documents += len(done.graphs)
            report.faults += done.faults
            evidence.extend(done.evidence)
            if report.conforms:
                yield from done.graphs
        report.require()
        if decisions is not None:
            for nodes in links_graph(evidence, iris, decisions):
                if engine:
                    report.faults += node_faults(nodes, iris, engine)
                    report.require()
                yield writer.graph(nodes, iris.links_graph)


def convert(
    inputs: Inputs,
    output: Destination = None,
    *,
    format: str | None = None,
    base: str = DEFAULT_BASE,
    validate: bool = False,
    links: bool = False,
    overrides: StrPath | None = None,
    frame: StrPath | None = None,
    **reading: Unpack[Reading],
) -> Conversion:
    """Verify Pith's documents and write them as RDF, to a path, a binary stream or standard output.

    The format follows a path's extension unless it is given, and is otherwise Turtle.
    A path is written whole or not at all.
    """
    named = documents_only(inputs)
    refuse_overwriting(output, [*named, *filter(None, (overrides, frame))])
    format = format or format_for(path_of(output)) or ("jsonld" if frame else "turtle")
    if frame and format != "jsonld":
        raise UsageError(f"a frame shapes JSON-LD, not {format}; add -f jsonld or leave out --frame")
    if overrides and not links:
        raise UsageError("overrides change only the links; add --links")
    writer = writer_for(format, Iris(base), links)
    framing = Frame(frame) if frame else None
    decisions = (read_overrides(overrides) if overrides else []) if links else None
    with Corpus(named, **reading) as corpus, open_output(output) as stream:
        graphs = _graphs(corpus, writer, choose_engine() if validate else None, decisions)
        if framing:
            writer.write(whole := io.BytesIO(), graphs)
            stream.write(framing.apply(whole.getvalue()))
        else:
            writer.write(stream, graphs)
    counts = corpus.tally.counts
    return Conversion(counts["records"], counts["bundles"], counts["unverified"])


def to_graph(
    inputs: Inputs,
    *,
    base: str = DEFAULT_BASE,
    links: bool = False,
    overrides: StrPath | None = None,
    **reading: Unpack[Reading],
) -> "Graph":
    """Verify Pith's documents and return all their triples as one rdflib Graph."""
    convert(
        inputs,
        text := io.BytesIO(),
        format="ntriples",
        base=base,
        links=links,
        overrides=overrides,
        **reading,
    )
    return graph_from(text.getvalue())


def to_dataset(
    inputs: Inputs,
    *,
    base: str = DEFAULT_BASE,
    links: bool = False,
    overrides: StrPath | None = None,
    **reading: Unpack[Reading],
) -> "Dataset":
    """Like `to_graph`, with a named graph for each document. Queries see the union of the graphs."""
    convert(
        inputs, text := io.BytesIO(), format="nquads", base=base, links=links, overrides=overrides, **reading
    )
    return dataset_from(text.getvalue())
