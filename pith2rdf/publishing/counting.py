"""Distinct triples, counted in bounded memory. Documents repeat each other, so a sum would be too high."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pith2rdf.dumps.tables import term_of
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, compact, expand

# A triple is counted under its class if it gives a type, and otherwise under its property.
_TERM = f"if(predicate = '<{expand('rdf:type')}>', object, predicate)"
_IN_CITATIONS = [*map(term_of, ("cites", "arxivId", "doi", "sameAs"))]


@dataclass
class Counts:
    """All but `quads` are of distinct triples. Terms are CURIEs."""

    quads: int = 0
    classes: Counter[str] = field(default_factory=Counter)
    properties: Counter[str] = field(default_factory=Counter)

    @property
    def triples(self) -> int:
        return self.properties.total()

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.quads + other.quads, self.classes + other.classes, self.properties + other.properties
        )


def count(space: Workspace, triples: str) -> Counts:
    """Leaves them in the table `counted`, with the text of those that `citations` gives."""
    space.run(f"""CREATE TABLE counted AS SELECT term, citation, count(*) AS quads FROM (
        SELECT {_TERM} AS term, if(predicate IN {_IN_CITATIONS}, triple, NULL) AS citation,
               md5_number(triple) AS digest
        FROM {triples}) GROUP BY term, citation, digest""")
    return _counts(space.rows("SELECT term, count(*), sum(quads) FROM counted GROUP BY term"))


def count_graph(space: Workspace, triples: str) -> Counts:
    """Quicker, for the triples of one graph, which are written once each."""
    return _counts(space.rows(f"SELECT {_TERM}, count(*), count(*) FROM {triples} GROUP BY ALL"))


def _counts(rows: Iterable[Row]) -> Counts:
    counts = Counts()
    for term, distinct, quads in rows:
        if (curie := compact(term[1:-1])) in CLASSES_AND_CONCEPTS.values():
            counts.classes[curie] += distinct
            curie = "rdf:type"
        counts.properties[curie] += distinct
        counts.quads += quads
    return counts


def citations(space: Workspace) -> Iterator[bytes]:
    """Of the triples that were counted, the citations and identifiers, as sorted N-Triples."""
    query = "SELECT citation FROM counted WHERE citation IS NOT NULL ORDER BY citation"
    return (f"{triple} .\n".encode() for (triple,) in space.rows(query))
