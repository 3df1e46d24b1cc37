"""Whether two dumps say the same, apart from Pith's clocks and what follows from them."""

from pathlib import Path

from pith2rdf.changes.records import CLOCK_OR_DIGEST
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.tables import term_of, triples_in
from pith2rdf.linking.workspace import open_workspace

# Pith issues these anew without any news, and a list that says the same may have another name.
_PASSING = [*map(term_of, ("referenceIndex", "workId", "signatureValue", "noticeSource", "graphsVersion"))]
_DATES_OF_PAPERS = [*map(term_of, ("submitted", "issued"))]
_MINTED = f"{CLOCK_OR_DIGEST.pattern}|[0-9a-f-]{{32,}}|[0-9]{{8}}T[0-9.]+Z"


def say_the_same(one: Dump, other: Dump, scratch: Path) -> bool:
    """It compares how often each property has each value, which takes in what `diff` passes over."""
    paths = [[Path(file.path) for file, _ in (*dump.shards, dump.links)] for dump in (one, other)]
    with open_workspace(scratch) as space:
        first, second = (list(space.rows(_essence(some))) for some in paths)
    return first == second


def _essence(paths: list[Path]) -> str:
    """A minted IRI or a time counts only as being there. A text counts without them."""
    return f"""
        SELECT sum(hash(predicate, CASE
            WHEN predicate IN {_DATES_OF_PAPERS} OR NOT regexp_matches(object, '{_MINTED}') THEN object
            WHEN object ^@ '"' AND NOT ends_with(object, '#dateTime>')
            THEN regexp_replace(object, '{_MINTED}', '', 'g') END))
        FROM {triples_in(paths)} WHERE predicate NOT IN {_PASSING}"""
