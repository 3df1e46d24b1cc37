"""Linking what is staged, and the two graphs that come of it: what was brought, and what is derived."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pith2rdf.batches import batched
from pith2rdf.brought.decisions import decisions_to_json
from pith2rdf.brought.given import Given
from pith2rdf.brought.graph import brought_nodes
from pith2rdf.brought.state import Brought
from pith2rdf.facts.batching import Batches
from pith2rdf.facts.deriving import facts_without_linking, find_links
from pith2rdf.facts.links import Links
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.pipeline.entries import Rdf, Recipe
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import counted, log
from pith2rdf.resources import VERSION
from pith2rdf.validation.report import ValidationReport

_DOCUMENTS_IN_A_NODE = 1000


class Linked:
    """Its graphs can be read any number of times, until the `linking` block ends."""

    def __init__(self, stage: Stage, links: Links, brought: Brought) -> None:
        self._stage, self.links, self.brought = stage, links, brought
        self.unsearched = [*_not_matched(stage, brought), *links.unsearched]

    def brought_graph(self) -> list[Node]:
        return brought_nodes(self.brought, self._stage.iris) if self.brought else []

    def links_graph(self) -> Batches:
        decisions, (head, *_) = self.brought.decisions, self.brought_graph() or [{}]
        applied = {
            "decisions": decisions_to_json(decisions) if decisions else None,
            "note": "\n".join(self.unsearched) or None,
        }
        return _framed(self._stage, self.links.derived_nodes(), applied, head.get("broughtDigest"))

    def written(self, recipe: Recipe) -> Iterator[tuple[str, Rdf]]:
        """The parts of both graphs, by graph. The workers write and check them while the next are fetched."""
        stage = self._stage
        for name, batches in (
            (stage.iris.brought_graph, filter(None, [self.brought_graph()])),
            (stage.iris.links_graph, self.links_graph()),
        ):
            for rdf in stage.run(partial(recipe.part, name), batches):
                ValidationReport(recipe.engine or "", stage.size, faults=rdf.faults).require()
                yield name, rdf


@contextmanager
def linking(
    stage: Stage,
    given: Given,
    kept: Brought | None = None,
    held: Brought | None = None,
    *,
    tells_gaps: bool = True,
) -> Iterator[Linked]:
    """`held` is what had been brought before, and `kept` is what counts now, less the given files.

    A caller that works out `kept` itself also warns of what it has lost. One that fills a store for its
    own use turns off `tells_gaps`, since each answer says what was not looked up.
    """
    held, warns = held or Brought(), kept is None
    kept = given.applied_to(stage.adding_dumps(held)) if kept is None else kept
    decisions, outside = given.placed(kept.decisions), given.outside(kept)
    known = [row for one in held.findings.lists for row in one.entries]
    with find_links(
        stage.evidence, stage.iris, decisions, outside, stage.workers.jobs, stage.run, known=known
    ) as links:
        linked = Linked(stage, links, given.with_findings(kept, links.findings, _searched(stage, kept)))
        losses = given.losses(held, linked.brought, "this run") if warns else ()
        for warning in (*(linked.unsearched if tells_gaps else ()), *losses):
            log.warning("%s", warning)
        yield linked


def stated_graph(stage: Stage) -> Batches:
    """What "no links" means: a links graph that joins no works, with the facts of what Pith states."""
    return _framed(stage, facts_without_linking(stage.evidence, stage.iris), {}, None)


def _framed(stage: Stage, derived: Batches, applied: Node, digest: str | None) -> Batches:
    """The count of documents comes last, since a store takes it to mean that the graph is whole."""
    link_set, older = stage.iris.link_set, stage.release if stage.release != VERSION else None
    yield [
        {"id": link_set, "type": ("LinkSet",), "softwareVersion": VERSION, "graphsVersion": older, **applied}
    ]
    yield from derived
    for documents in batched(stage.evidence.keys(), _DOCUMENTS_IN_A_NODE):
        yield [{"id": link_set, "derivedFrom": documents}]
    yield [{"id": link_set, "broughtDigest": digest, "count": len(stage.evidence)}]


def _searched(stage: Stage, brought: Brought) -> Iterator[str]:
    """What a catalogue is searched for. A document's digest ends its IRI, and leaves out its time."""
    yield from (document[-64:] for document in stage.evidence.keys())  # noqa: SIM118
    yield from (
        key.identifier for one in brought.decisions for key in (one.work, one.other) if key.identifier
    )


def _not_matched(stage: Stage, brought: Brought) -> Iterator[str]:
    for catalog in brought.findings.catalogs:
        if new := sum(one not in catalog.covers for one in _searched(stage, brought)):
            yield (
                f"{counted(new, 'document or decision was', 'documents or decisions were')} not looked up in "
                f"{catalog.file.name}, which was read before; give that catalogue again"
            )
