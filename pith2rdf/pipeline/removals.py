"""Which documents a load takes out of a store."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pith2rdf.documents.identifiers import clean_arxiv_id
from pith2rdf.errors import InputError, UsageError
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import counted, log
from pith2rdf.stores.store import Store

_MOST_NAMED = 3


class Removals(NamedTuple):
    arxiv_ids: frozenset[str] = frozenset()
    """Of the papers whose documents go, even if the input has them."""
    prune: bool = False
    """What the input lacks goes too."""

    def graphs(self, store: Store | None, stage: Stage, offered: set[str]) -> list[str]:
        """`offered` are the graphs for which the input has a document."""
        removed = set(self._of_papers(store, stage))
        lacking = [graph for graph, _ in stage.held.groups() if graph not in offered and graph not in removed]
        if self.prune and stage.tally.problems:
            advice = "--prune would take what could not be read for withdrawn. Nothing was changed."
            raise InputError(stage.tally.problems, advice)
        if self.prune and not offered:
            raise InputError([], "--prune would leave the store empty. Nothing was changed.")
        if lacking and stage.dumps and not self.prune:
            names = ", ".join(
                [*map(stage.iris.slot, lacking[:_MOST_NAMED]), *"…"[: len(lacking) > _MOST_NAMED]]
            )
            held = counted(len(lacking), "document")
            log.info("the store keeps %s that the dump lacks (%s); --prune would take that out", held, names)
        return sorted(removed.union(lacking) if self.prune else removed)

    def _of_papers(self, store: Store | None, stage: Stage) -> Iterator[str]:
        for arxiv_id in sorted(self.arxiv_ids):
            pattern = (
                f"GRAPH ?graph {{ ?document p2r:paper <{stage.iris.paper(arxiv_id)}> ; p2r:asOf ?time }}"
            )
            rows = store.select(f"SELECT DISTINCT ?graph WHERE {{ {pattern} }}") if store else []
            if not (graphs := [graph for (graph,) in rows if stage.held[graph]]):
                log.warning("the store holds no document of %s, so none is removed", arxiv_id)
            yield from graphs


def read_removals(ids: str | Iterable[str], prune: bool) -> Removals:
    found = {text: clean_arxiv_id(text) for text in ([ids] if isinstance(ids, str) else ids)}
    if wrong := [text for text, arxiv_id in found.items() if not arxiv_id]:
        raise UsageError(f"--remove takes a paper, such as 1802.04799, and {wrong[0]!r} is no arXiv id")
    return Removals(frozenset(filter(None, found.values())), prune)
