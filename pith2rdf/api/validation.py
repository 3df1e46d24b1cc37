"""Documents, RDF files and dumps against the shapes."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Unpack

from pith2rdf.api.inputs import refuse_overwriting, sort_inputs
from pith2rdf.documents.corpus import Corpus, Reading, check_keywords, scratch_folder
from pith2rdf.documents.files import Inputs, each_input
from pith2rdf.documents.reading import Checked
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output
from pith2rdf.publishing.conformance import validate_dump
from pith2rdf.validation.engines import choose_engine
from pith2rdf.validation.graphs import node_faults, validate_files
from pith2rdf.validation.report import Fault, ValidationReport
from pith2rdf.workers import Workers


def _batch_faults(iris: Iris, engine: str, documents: Iterator[Checked]) -> list[list[Fault]]:
    return [node_faults(describe(checked, iris), iris, engine) for checked in documents]


def validate(
    inputs: Inputs,
    *,
    report: Destination = None,
    engine: str | None = None,
    base: str = DEFAULT_BASE,
    **reading: Unpack[Reading],
) -> ValidationReport:
    """Validate Pith's documents (verified and converted first), RDF files (as one graph) and dumps.

    Faults are in the result, and in the W3C report if `report` names a place for it.
    """
    named, iris, found = each_input(inputs), Iris(base), ValidationReport(choose_engine(engine))
    check_keywords(reading)
    refuse_overwriting(report, named)
    with scratch_folder() as scratch:
        documents, rdf, dumps = sort_inputs(named, scratch)
        if documents:
            with Corpus(documents, **reading) as corpus:
                for batch in corpus.map(
                    partial(_batch_faults, iris, found.engine), "Validating", costly=True
                ):
                    found.documents += len(batch)
                    found.faults += [fault for faults in batch for fault in faults]
        with closing(Workers(reading.get("jobs", 1), scratch)) as workers:
            if rdf:
                validate_files(rdf, found, workers)
            for folder in dumps:
                validate_dump(folder, found, workers)
    if report is not None:
        with open_output(report) as stream:
            stream.write(found.turtle())
    return found
