"""From evidence to links and facts. DuckDB and RapidFuzz are imported only when that begins."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pith2rdf.brought.decisions import Decision
from pith2rdf.brought.findings import Findings, Outside
from pith2rdf.facts.batching import Batches
from pith2rdf.linking.evidence import Evidence
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.notices import NoticeList, NoticeRow
from pith2rdf.reporting import progress

if TYPE_CHECKING:
    from pith2rdf.facts.fresh import FreshFacts
    from pith2rdf.facts.links import Links
    from pith2rdf.linking.workspace import Run


@contextmanager
def find_links(
    evidence: Iterable[Evidence | bytes],
    iris: Iris,
    decisions: Sequence[Decision] = (),
    outside: Outside | None = None,
    jobs: int = 1,
    run: "Run" = map,
    known: Sequence[NoticeRow] = (),
) -> Iterator["Links"]:
    """Link documents, packed or not. The result lives in temporary files until the block ends.

    The notices that were `known` before are not reported as gained.
    """
    from pith2rdf.facts.links import Links
    from pith2rdf.linking.linker import link
    from pith2rdf.linking.workspace import open_workspace

    outside = outside or Outside()
    with open_workspace(jobs=jobs) as space:
        with progress("Linking", None):
            links = Links(space, iris, decisions, link(space, evidence, iris, decisions, outside, run))
        for place, catalog in enumerate(outside.catalogs):
            if isinstance(catalog, Catalog):
                links.report_catalog(place, catalog.file.entries)
        for place, source in enumerate(outside.lists):
            if isinstance(source, NoticeList):
                links.report_list(place, source.file.entries, known)
        yield links


@contextmanager
def given_facts(evidence: Iterable[Evidence | bytes], iris: Iris) -> Iterator["FreshFacts"]:
    """The facts of what Pith states: no join, no citation outranked, no mark read."""
    from pith2rdf.facts.fresh import FreshFacts
    from pith2rdf.linking.linker import leave_unlinked
    from pith2rdf.linking.listed import Listings
    from pith2rdf.linking.workspace import open_workspace

    with open_workspace() as space:
        leave_unlinked(space, evidence)
        yield FreshFacts(space, iris, Listings(Findings([], []), [], []))


def facts_without_linking(evidence: Iterable[Evidence | bytes], iris: Iris) -> Batches:
    """The edges and facts of `given_facts`, as nodes for a links graph."""
    with given_facts(evidence, iris) as facts:
        yield from facts.nodes()
