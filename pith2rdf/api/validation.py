"""Documents, RDF files and dumps against the shapes."""

from itertools import chain
from typing import Unpack

from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.obtaining import obtain_dumps
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.inputs import sort_inputs
from pith2rdf.pipeline.request import Reading, Request
from pith2rdf.pipeline.stage import open_stage
from pith2rdf.publishing.conformance import validate_dump
from pith2rdf.scratch import open_scratch
from pith2rdf.validation.engines import choose_engine
from pith2rdf.validation.files import validate_files
from pith2rdf.validation.report import ValidationReport


def validate(
    inputs: Inputs,
    *,
    report: Destination = None,
    engine: str | None = None,
    base: str = DEFAULT_BASE,
    **reading: Unpack[Reading],
) -> ValidationReport:
    """Validate Pith's documents (verified and converted first), RDF files (as one graph) and dumps.

    Faults are in the result, and in the W3C report if `report` names a place for it. An `engine` that is
    named gets all the data; otherwise only what the compiled checks do not pass goes to one.
    """
    request, iris = Request(inputs, reading, Reading), Iris(base)
    found = ValidationReport(choose_engine(engine), screened=not engine)
    recipe = Recipe(iris, (), found.engine, screened=found.screened)
    request.protect(report)
    with open_scratch() as scratch:
        documents, rdf, dumps = sort_inputs(request.inputs, scratch.folder)
        with open_stage(scratch, documents, (), iris, request.reading) as stage:
            for entry in chain.from_iterable(stage.map(recipe.entries, "Validating")):
                found.documents += 1
                found.faults += entry.rdf.faults if entry.rdf else ()
            if rdf:
                validate_files(rdf, found, scratch, stage.workers)
            for dump in obtain_dumps(dumps, scratch.folder, request.public_key):
                validate_dump(dump, found, scratch, stage.workers)
    if report is not None:
        with open_output(report) as stream:
            stream.write(found.turtle())
    return found
