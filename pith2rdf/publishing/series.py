"""What a dump says of the one before it: what changed, and what became of its works' IRIs."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from pith2rdf.batches import batched
from pith2rdf.brought.findings import Findings
from pith2rdf.changes.comparing import COLUMNS, Comparison
from pith2rdf.changes.pairing import pair_references
from pith2rdf.changes.summaries import RecordSummary
from pith2rdf.dumps.layout import REPLACEMENTS, Dump
from pith2rdf.exporting.graph import CitationGraph
from pith2rdf.linking.workspace import Row
from pith2rdf.mapping.inverse import statements_of
from pith2rdf.mapping.vocabulary import PROPERTIES, expand
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import log
from pith2rdf.writers.ntriples import NTriples
from pith2rdf.writers.tables import Cell, write_rows

_READ = {expand(PROPERTIES[name].curie): name for name in ("sameWorkAs", "citesWork", "replacedBy")}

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


def warn_of_dropped(previous: Dump, findings: Findings) -> None:
    """Or a release that forgot its list would seem to say that the retractions were lifted."""
    catalogs, lists = previous.brought().findings
    options = ("--catalog", catalogs, findings.catalogs), ("--notices", lists, findings.lists)
    for option, before, now in options:
        if before and not now:
            names = ", ".join(one.file.name for one in before)
            log.warning("the previous dump used %s, and this has no %s", names, option)


def write_changes(
    previous: Dump, stage: Stage, graph: CitationGraph, stream: BinaryIO
) -> Counter[tuple[str, bool]]:
    """Counts the rows by their kind and certainty, and leaves the table `moved`."""
    counts: Counter[tuple[str, bool]] = Counter()

    def counting(rows: Iterator[tuple[Cell, ...]]) -> Iterator[tuple[Cell, ...]]:
        for row in rows:
            counts[str(row[1]), bool(row[-1])] += 1
            yield row

    with graph.space.filling("moved", old="VARCHAR", new="VARCHAR", certain="BOOLEAN") as add:
        stage.rewind()
        comparison = Comparison(
            [previous.folder], stage, {"jobs": stage.workers.jobs}, partial(_note_moves, add)
        )
        write_rows(COLUMNS, counting(comparison.rows()), stream, "csv")
    for note in comparison.notes:
        log.warning("since the previous dump: %s", note)
    return counts


def _note_moves(add: Callable[[Row], object], old: RecordSummary, new: RecordSummary) -> None:
    if {one.work for one in old.references} - {one.work for one in new.references}:
        for before, after, is_certain in pair_references(old.references, new.references):
            if before and after and before.work != after.work:
                add((before.work, after.work, is_certain))


def write_replacements(previous: Dump, graph: CitationGraph, stream: BinaryIO) -> int:
    """Needs the table `moved`. Those of the previous dump are kept, and lead to today's IRIs too."""
    space, iris = graph
    statements = (
        one
        for file in (previous.links, *previous.triple_files(REPLACEMENTS))
        for one in statements_of(file.quads())
    )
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
