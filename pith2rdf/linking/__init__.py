"""Which references name the same work. The rules are in docs/linking.md."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pith2rdf.linking.decisions import Decision, decisions_from_json
from pith2rdf.linking.evidence import Evidence, KnownPaper, Reference, evidence_of
from pith2rdf.linking.links import Links
from pith2rdf.linking.overrides import SHEET_COLUMNS, read_overrides
from pith2rdf.mapping.iris import Iris
from pith2rdf.reporting import progress

__all__ = [
    "SHEET_COLUMNS",
    "Decision",
    "Evidence",
    "KnownPaper",
    "Links",
    "Reference",
    "decisions_from_json",
    "evidence_of",
    "find_links",
    "read_overrides",
]


@contextmanager
def find_links(
    evidence: Iterable[Evidence], iris: Iris, decisions: Sequence[Decision] = ()
) -> Iterator[Links]:
    """Link a corpus, reading `evidence` once. The result lives in temporary files until the block ends."""
    # These bring in DuckDB and RapidFuzz, which the workers that only gather evidence do not need.
    from pith2rdf.linking.linker import link
    from pith2rdf.linking.workspace import open_workspace

    with open_workspace() as space:
        with progress("Linking", None):
            link(space, evidence, iris, decisions)
        yield Links(space, iris, decisions)
