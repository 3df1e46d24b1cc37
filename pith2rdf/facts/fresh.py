"""What is worked out once for every reader, from the linker's tables. docs/model.md lists the facts."""

from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, Protocol

from pith2rdf.batches import batched
from pith2rdf.facts.citations import BASES, basis_nodes, choose_references, reference_nodes
from pith2rdf.facts.labels import choose_labels
from pith2rdf.facts.problems import problem_nodes
from pith2rdf.facts.standing import notice_nodes, settle_standing, standing_nodes
from pith2rdf.facts.works import work_nodes
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace

_EDGES = "SELECT citing, iri FROM refs JOIN works ON work = target WHERE is_chosen ORDER BY citing, iri"
_CITATIONS = "SELECT citing, iri, doubt FROM refs JOIN works ON work = target WHERE is_chosen"
_LINKS = "SELECT members.iri, works.iri, doubt FROM members JOIN works ON works.work = target WHERE doubt > 0"


class Facts(Protocol):
    """The facts as an export reads them, in any order. A basis is the name of its concept."""

    def works(self) -> Iterator[Node]: ...

    def notices(self) -> Iterator[Node]: ...

    def citations(self) -> Iterator[tuple[str, str, str]]:
        """Each a paper, the work that it cites, and the basis."""

    def links(self) -> Iterator[tuple[str, str, str]]:
        """Each a work, its representative and the basis."""


class FreshFacts(NamedTuple):
    """Those that were just worked out, until the workspace closes."""

    space: "Workspace"
    iris: Iris

    def works(self) -> Iterator[Node]:
        return work_nodes(self.space, self.iris)

    def notices(self) -> Iterator[Node]:
        return notice_nodes(self.space)

    def citations(self) -> Iterator[tuple[str, str, str]]:
        return ((paper, work, BASES[doubt]) for paper, work, doubt in self.space.rows(_CITATIONS))

    def links(self) -> Iterator[tuple[str, str, str]]:
        return ((work, chosen, BASES[doubt]) for work, chosen, doubt in self.space.rows(_LINKS))


def work_out_facts(space: "Workspace", iris: Iris, read_marks: bool = True) -> None:
    """Without `read_marks`, a mark such as "RETRACTED:" is no notice, and so it stays in the label."""
    choose_references(space)
    choose_labels(space, read_marks)
    settle_standing(space, iris, read_marks)


def fact_batches(space: "Workspace", iris: Iris, size: int) -> Iterator[list[Node]]:
    """Each passes the shapes alone. The concepts' words come too, so that no query needs the ontology."""
    for edges in batched(space.rows(_EDGES), size):
        yield [
            {"id": paper, "citesWork": [work for _, work in cited]}
            for paper, cited in groupby(edges, itemgetter(0))
        ]
    if any(space.rows("FROM refs LIMIT 1")):
        concepts = chain(basis_nodes(), standing_nodes())
        facts = work_nodes(space, iris), reference_nodes(space), problem_nodes(space), notice_nodes(space)
        # Kinds apart, so that no subject comes twice in a batch.
        for nodes in (concepts, *facts):
            yield from batched(nodes, size)
