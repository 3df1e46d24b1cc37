"""Describe: what is worked out once for every reader. docs/model.md lists the facts."""

from collections.abc import Iterator
from itertools import chain
from typing import Protocol

from pith2rdf.batches import batched
from pith2rdf.facts.batching import BATCH, Batches, batches_of
from pith2rdf.facts.citations import choose_references, citation_nodes, citations, problem_nodes
from pith2rdf.facts.labels import choose_labels
from pith2rdf.facts.noticing import Search, catalogued_notices, listed_notices
from pith2rdf.facts.standing import notice_nodes, reference_nodes, reference_rows, settle_standing
from pith2rdf.facts.vocabulary import BASES, concept_nodes
from pith2rdf.facts.works import describe_works, gather_identifiers, work_nodes, work_rows
from pith2rdf.linking.listed import Listings
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

_PAPERS_IN_A_BATCH = 20


class Facts(Protocol):
    """The facts as an export reads them, in any order. A basis is the name of its concept."""

    def works(self) -> Iterator[Node]: ...

    def notices(self) -> Iterator[Node]: ...

    def citations(self) -> Iterator[tuple[str, str, str]]:
        """Each a paper, the work that it cites, and the basis."""

    def links(self) -> Iterator[tuple[str, str, str]]:
        """Each a work, its representative and the basis."""


class FreshFacts:
    """The facts of a linked workspace, until it closes."""

    def __init__(self, space: Workspace, iris: Iris, listings: Listings) -> None:
        self._space, self._listings = space, listings
        by_file = {found.file: found for found in listings.findings.lists}
        self.searches = [Search(found, iris) for _, found in sorted(by_file.items())]
        brought = chain(
            catalogued_notices(space, listings, iris) if listings.entries else (),
            listed_notices(space, listings, self.searches) if self.searches else (),
        )
        with space.step():
            choose_references(space)
        with space.step():
            choose_labels(space)
        gather_identifiers(space)
        with space.step():
            settle_standing(space, iris, brought)
        with space.step():
            describe_works(space)

    def works(self) -> Iterator[Node]:
        return work_nodes(work_rows(self._space, self._listings))

    def notices(self) -> Iterator[Node]:
        return notice_nodes(self._space)

    def citations(self) -> Iterator[tuple[str, str, str]]:
        rows = self._space.rows(f"SELECT paper, cited, doubt FROM {citations(self._space)}")
        return ((paper, work, BASES[doubt]) for paper, work, doubt in rows)

    def links(self) -> Iterator[tuple[str, str, str]]:
        names = ("iri AS own", "works USING (work)"), ("iri AS chosen", "works ON works.work = target")
        named = self._space.joined("named_members", "FROM members WHERE doubt > 0", *names)
        rows = self._space.rows(f"SELECT own, chosen, doubt FROM {named}")
        return ((work, chosen, BASES[doubt]) for work, chosen, doubt in rows)

    def nodes(self) -> Batches:
        """Batches that each pass the shapes alone. Kinds are apart, so that no subject comes twice in one."""
        space = self._space
        yield from batched(citation_nodes(space), _PAPERS_IN_A_BATCH)
        if any(space.rows("FROM works LIMIT 1")):
            yield list(concept_nodes())
        yield from batches_of(work_nodes, work_rows(space, self._listings))
        yield from batches_of(reference_nodes, reference_rows(space))
        for nodes in (problem_nodes(space), self.notices()):
            yield from batched(nodes, BATCH)
