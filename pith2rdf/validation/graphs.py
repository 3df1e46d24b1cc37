"""The faults of a graph in memory. What the compiled checks do not pass goes to an engine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.validation.checks import compiled_shapes
from pith2rdf.validation.engines import engine_for
from pith2rdf.validation.report import Fault
from pith2rdf.validation.spelled import TYPE, Spelled, exact_nodes, is_blank
from pith2rdf.writers.turtle import Turtle


def node_faults(
    nodes: list[Node],
    iris: Iris,
    engine: str,
    screened: bool = True,
    neighbours: Mapping[str, tuple[str, ...]] | None = None,
) -> list[Fault]:
    """Unless `screened`, all goes to the engine. `neighbours` are the classes' IRIs of nodes elsewhere."""
    if screened and compiled_shapes().passes(nodes, neighbours):
        return []
    turtle, others = Turtle(iris), [{"id": iri, "type": kinds} for iri, kinds in (neighbours or {}).items()]
    ignored = {f"<{iri}>" for iri in neighbours or ()}
    return engine_for(engine).faults(turtle.header + turtle.graph(nodes + others), ignored)


class Part(NamedTuple):
    """All that the shapes look at for some subjects of a larger graph: IRIs, or all its blank nodes."""

    triples: list[Spelled]
    neighbours: Mapping[str, Sequence[str]]
    """The types of the other nodes that the triples point to."""
    hierarchy: list[Spelled]
    """The graph's rdfs:subClassOf statements."""

    def faults(self, engine: str, screened: bool) -> list[Fault]:
        if screened and self._passes():
            return []
        types = [(node, TYPE, kind) for node, kinds in self.neighbours.items() for kind in kinds]
        text = "".join(f"{s} {p} {o} .\n" for s, p, o in self.triples + types + self.hierarchy)
        faults = engine_for(engine).faults(text.encode(), self.neighbours)
        # Engines rename blank nodes, so a blank neighbour is known only by being blank.
        return [fault for fault in faults if is_blank(fault.focus) == is_blank(self.triples[0][0])]

    def _passes(self) -> bool:
        if (nodes := exact_nodes(self.triples)) is None:
            return False
        above: dict[str, list[str]] = {}
        for below, _, superclass in self.hierarchy:
            above.setdefault(_bare(below), []).append(_bare(superclass))

        def classes(types: Iterable[str]) -> tuple[str, ...]:
            found = list(types)
            for kind in found:
                found += [superclass for superclass in above.get(kind, ()) if superclass not in found]
            return tuple(found)

        return compiled_shapes().passes(
            [node | {"type": classes(node["type"])} for node in nodes] if above else nodes,
            {_bare(node): classes(map(_bare, kinds)) for node, kinds in self.neighbours.items()},
        )


def _bare(term: str) -> str:
    return term[1:-1] if term[0] == "<" else term
