"""From evidence to links and facts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from pith2rdf.brought.decisions import Decision
from pith2rdf.brought.findings import Outside
from pith2rdf.facts.links import BATCH, Links
from pith2rdf.linking.evidence import Evidence
from pith2rdf.linking.groups import Basis
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.facts.fresh import FreshFacts


def find_links(
    evidence: Iterable[Evidence],
    iris: Iris,
    decisions: Sequence[Decision] = (),
    outside: Outside | None = None,
) -> AbstractContextManager[Links]:
    """Link a corpus, reading `evidence` once. The result lives in temporary files until the block ends."""
    # These bring in DuckDB and RapidFuzz, which the workers that only gather evidence do not need.
    from pith2rdf.facts.passes import linked

    return linked(evidence, iris, decisions, outside or Outside())


def facts_without_linking(
    evidence: Iterable[Evidence], iris: Iris, links: Iterable[tuple[str, str, str]] | None = None
) -> Iterator[list[Node]]:
    """The edges and facts of `given_facts`, as nodes for a links graph."""
    from pith2rdf.facts.fresh import fact_batches

    with given_facts(evidence, iris, links) as facts:
        yield from fact_batches(*facts, BATCH)


@contextmanager
def given_facts(
    evidence: Iterable[Evidence], iris: Iris, links: Iterable[tuple[str, str, str]] | None = None
) -> Iterator["FreshFacts"]:
    """The facts for `links` found earlier: each a work, its representative and the basis's name.

    Without `links`, they are those of what Pith states: no join, no citation outranked, no mark read.
    """
    from pith2rdf.facts.citations import noting_observations
    from pith2rdf.facts.fresh import FreshFacts, work_out_facts
    from pith2rdf.linking.corpus import load_corpus
    from pith2rdf.linking.workspace import open_workspace

    with open_workspace() as space:
        load_corpus(space, noting_observations(space, evidence), iris)
        given = ((work, chosen, Basis[basis]) for work, chosen, basis in links or ())
        space.fill("given", given, iri="VARCHAR", chosen="VARCHAR", basis="INTEGER")
        space.run("""CREATE TABLE links AS SELECT works.work, other.work AS representative, basis
            FROM given JOIN works USING (iri) JOIN works AS other ON other.iri = chosen""")
        if links is None:
            space.run("UPDATE documents SET whole = false")
        work_out_facts(space, iris, read_marks=links is not None)
        yield FreshFacts(space, iris)
