"""What a dump says of the one before it: what changed, and what became of its works' IRIs."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pith2rdf.batches import batched
from pith2rdf.brought.given import Given
from pith2rdf.brought.state import Brought
from pith2rdf.changes.comparing import NEW, OLD, Comparison
from pith2rdf.changes.sides import fresh_links, published_links
from pith2rdf.changes.standings import LinksFile
from pith2rdf.dumps.layout import CHANGES, REPLACEMENTS, Dump
from pith2rdf.dumps.tables import LONGEST_LINE, sql_text, statements_in, triples_in
from pith2rdf.exporting.graph import CitationGraph
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.stage import Stage, open_stage
from pith2rdf.reporting import log
from pith2rdf.writers.ntriples import NTriples
from pith2rdf.writers.tables import Cell

# An old IRI follows the best of its trails that leads to a work of this dump: itself, a reference to it that
# is known to have `moved`, another member of its group, a reference that may have moved. When Pith corrects a
# reference from one arXiv id or DOI to another, the one work has not become the other.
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
    WHERE kind(rebased(old_groups.old)) IN ('work', 'unidentified')
       OR kind(rebased(old_groups.old)) != kind(new)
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


def changes_since(previous: Dump, stage: Stage, links: Path, space: Workspace) -> Iterator[tuple[Cell, ...]]:
    """The rows of `diff`. It leaves the table `moved`."""
    comparison, jobs = Comparison(stage.scratch, space), stage.workers.jobs
    with open_stage(stage.scratch, (), [previous], Iris(previous.base), {"jobs": jobs}) as earlier:
        comparison.read(OLD, earlier)
        old_links = published_links(earlier) or fresh_links(earlier, Given(), Brought())
    stage.rewind()
    comparison.read(NEW, stage)
    yield from comparison.rows([old_links, LinksFile(links, stage.iris.base)])
    for note in comparison.notes:
        log.warning("since the previous dump: %s", note)


def count_changes(folder: Path) -> Counter[str]:
    """The rows of a dump's list of changes, by their kind in words."""
    with (folder / CHANGES).open(encoding="utf-8", newline="") as file:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        return Counter(
            row["change"].replace("_", " ").capitalize() + " (may not be real)" * (row["certain"] != "true")
            for row in csv.DictReader(file)
        )


def write_replacements(previous: Dump, graph: CitationGraph, stream: BinaryIO) -> int:
    """Needs the table `moved`. Those of the previous dump are kept, and lead to today's IRIs too."""
    space, iris = graph
    tables = [
        statements_in(triples_in([Path(previous.links.file.path)]), ("sameWorkAs", "citesWork")),
        *(
            statements_in(triples_in([Path(file.path)], has_graphs=False), ("replacedBy",))
            for file, _ in previous.triple_files(REPLACEMENTS)
        ),
    ]
    space.run(f"CREATE TABLE earlier AS {' UNION ALL '.join(f'FROM {table}' for table in tables)}")
    old, new = sql_text(previous.base), sql_text(iris.base)
    space.run(f"""
        CREATE MACRO rebased(iri) AS if(starts_with(iri, {old}), {new} || iri[length({old}) + 1:], iri);
        CREATE MACRO kind(iri) AS split_part(iri[length({new}) + 1:], '/', 1);
        {_REPLACEMENTS}""")
    count = 0
    for some in batched(space.rows("FROM replacements ORDER BY ALL"), 1000):
        stream.write(NTriples(iris).graph([{"id": old, "replacedBy": [target]} for old, target in some]))
        count += len(some)
    return count
