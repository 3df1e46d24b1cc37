"""The steps of linking, in their order."""

from collections.abc import Iterable, Sequence

from pith2rdf.brought.decisions import Decision
from pith2rdf.brought.findings import Outside
from pith2rdf.linking.applying import apply_decisions, decided_works
from pith2rdf.linking.clustering import cluster
from pith2rdf.linking.comparing import compare_keys
from pith2rdf.linking.counting import count_spellings
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.listed import Listings, spool_listings, tie_entries
from pith2rdf.linking.tables import number_tables, spool_evidence, spool_mentions
from pith2rdf.linking.workspace import Run, Workspace
from pith2rdf.mapping.iris import Iris


def link(
    space: Workspace,
    evidence: Iterable[Evidence | bytes],
    iris: Iris,
    decisions: Sequence[Decision],
    outside: Outside,
    run: Run,
) -> Listings:
    """Fill the tables of schema.sql up to `matches`."""
    spool_evidence(space, evidence)
    with space.step():
        spool_mentions(space, decided_works(decisions, iris))
        listings = spool_listings(space, outside, iris)
        number_tables(space)
    with space.step():
        if decisions:
            apply_decisions(space, decisions)
        if listings.entries:
            tie_entries(space)
        count_spellings(space)
    with space.step():
        compare_keys(space, run)
    with space.step():
        cluster(space, run)
    return listings


def leave_unlinked(space: Workspace, evidence: Iterable[Evidence | bytes]) -> None:
    """Fill the same tables with what Pith states: no join, no citation outranked, no mark read."""
    spool_evidence(space, evidence)
    with space.step():
        number_tables(space)
    space.run("""
        INSERT INTO members SELECT work, work, 0 FROM works;
        UPDATE documents SET lists_every_reference = false WHERE lists_every_reference;
        UPDATE titles SET label = marked_label, mark = NULL WHERE mark IS NOT NULL;
        UPDATE mentions SET is_body_text = NULL WHERE is_body_text;
    """)
