"""The notes by which a store remembers what a load set out to do, until some load has done it."""

from collections.abc import Container
from datetime import datetime

from pith2rdf.pipeline.stage import Stage
from pith2rdf.stores.store import Store

_REMOVAL = "removed"


def note_of(slot: str, as_of: datetime | None = None) -> str:
    """For a snapshot that is to be written or, without a time, a graph that is to go."""
    return f"{slot} {as_of.isoformat() if as_of else _REMOVAL}"


def still_undone(
    noted: set[str], store: Store, stage: Stage, offered: dict[str, datetime], removed: Container[str]
) -> set[str]:
    """The store's notes that stay after a load which offers these snapshots and removes these graphs."""
    notes = {note: stage.iris.graph(note.partition(" ")[0]) for note in noted}
    # A server may hold the start of such a graph and lack the rest.
    doubtful = dict(store.doubtful_sizes(set(notes.values())))

    def is_done(note: str, graph: str) -> bool:
        wanted, held = (
            note.partition(" ")[2],
            [one.as_of for one in stage.held[graph] if graph not in doubtful],
        )
        if graph in removed:
            return True
        if wanted == _REMOVAL:
            return graph in offered or not stage.held[graph]
        return any(
            time >= datetime.fromisoformat(wanted) for time in filter(None, [offered.get(graph), *held])
        )

    return {note for note, graph in notes.items() if not is_done(note, graph)}
