"""What a dump says of the one before it: what changed, and what became of its works' IRIs."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from pith2rdf.batches import batched
from pith2rdf.changes.comparing import COLUMNS, Comparison
from pith2rdf.dumps.layout import Dump
from pith2rdf.exporting.graph import CitationGraph
from pith2rdf.mapping.inverse import statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import PROPERTIES, expand
from pith2rdf.writers.ntriples import NTriples
from pith2rdf.writers.tables import Cell, write_rows

_READ = {expand(PROPERTIES[name].curie): name for name in ("sameWorkAs", "citesWork", "replacedBy")}

# An old IRI is followed by the best of its trails that leads to a work of this dump. `old` and `new` in `moved`
# are one reference's work in the two dumps. A work does not become another of its kind because Pith corrected a
# reference: one arXiv paper is never another.
_REPLACEMENTS = """
CREATE TABLE present AS SELECT iri AS work, iri AS target FROM works
UNION SELECT work, representative FROM members SEMI JOIN works ON representative = iri;

CREATE TABLE old_groups AS
WITH ends AS (SELECT DISTINCT unnest([subject, value]) AS old FROM earlier WHERE name = 'citesWork')
SELECT old, old AS member FROM ends
UNION SELECT value, subject FROM earlier SEMI JOIN ends ON value = old WHERE name = 'sameWorkAs';

CREATE TABLE followed AS
WITH trails AS (
    SELECT old, rebased(member) AS work, if(member = old, 0, 2) AS rank FROM old_groups
    UNION ALL
    SELECT old_groups.old, new, if(certain, 1, 3) FROM old_groups JOIN moved ON member = moved.old
    WHERE kind(rebased(old_groups.old)) IN ('work', 'unidentified') OR kind(rebased(old_groups.old)) != kind(new)
)
SELECT DISTINCT old, target FROM trails JOIN present USING (work)
QUALIFY rank = min(rank) OVER (PARTITION BY old);

CREATE TABLE replacements AS FROM (
    FROM followed UNION
    SELECT subject, coalesce(present.target, followed.target)
    FROM earlier JOIN followed ON value = old LEFT JOIN present ON work = rebased(subject)
    WHERE name = 'replacedBy' AND subject NOT IN (SELECT old FROM followed)
) WHERE old != target AND old NOT IN (SELECT iri FROM works)
"""


def write_changes(comparison: Comparison, stream: BinaryIO) -> Counter[tuple[str, bool]]:
    """Counts the rows by their kind and certainty."""
    counts: Counter[tuple[str, bool]] = Counter()

    def counting() -> Iterator[tuple[Cell, ...]]:
        for row in comparison.rows():
            counts[str(row[1]), bool(row[-1])] += 1
            yield row

    write_rows(COLUMNS, counting(), stream, "csv")
    return counts


def write_replacements(previous: Dump, graph: CitationGraph, stream: BinaryIO) -> int:
    """Needs the table `moved`. Those of the previous dump are kept, and lead to today's IRIs too."""
    space, iris = graph
    statements = (one for file in (previous.links, *previous.replacements) for one in statements_of(file.quads()))
    earlier = ((subject, _READ[term], value) for subject, term, value in statements if term in _READ)
    space.fill("earlier", earlier, subject="VARCHAR", name="VARCHAR", value="VARCHAR")
    old, new = ("'{}'".format(base.replace("'", "''")) for base in (previous.base, iris.base))
    space.run(f"""
        CREATE MACRO rebased(iri) AS if(starts_with(iri, {old}), {new} || iri[length({old}) + 1:], iri);
        CREATE MACRO kind(iri) AS split_part(iri[length({new}) + 1:], '/', 1);
        {_REPLACEMENTS}""")
    count = 0
    for some in batched(space.rows("FROM replacements ORDER BY ALL"), 1000):
        stream.write(NTriples(iris).graph([{"id": old, "replacedBy": [target]} for old, target in some]))
        count += len(some)
    return count
