"""What the linker is told beside the documents."""

from collections.abc import Iterable
from typing import NamedTuple

from pith2rdf.documents.files import StrPath
from pith2rdf.linking import Decision, decisions_from_json, read_overrides
from pith2rdf.linking.decisions import decisions_to_json
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.reporting import counted, log


class Advice(NamedTuple):
    decisions: list[Decision] | None = None
    """None where the user gave no sheet."""

    def keeping(self, link_sets: Iterable[Node]) -> "Advice":
        """What the user did not give comes from the links of a store or of dumps."""
        if self.decisions is not None:
            return self
        kept = {decisions_to_json([one]): one for node in link_sets for one in _decisions_in(node)}
        if kept:
            log.info("the links keep %s that came with the store or a dump", counted(len(kept), "override"))
        return Advice(list(kept.values()))

    def made(self, link_set: Node) -> bool:
        return decisions_to_json(self.decisions or ()) == decisions_to_json(_decisions_in(link_set))


def read_advice(overrides: StrPath | None) -> Advice:
    return Advice(read_overrides(overrides) if overrides else None)


def _decisions_in(link_set: Node) -> list[Decision]:
    return decisions_from_json(link_set.get("decisions") or "[]")
