"""What every reader would otherwise work out again: each work's label, year, identifiers, citers and
standing, and each citation's basis. They are made from the linker's tables, and docs/model.md lists them.
"""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from pith2rdf.linking.facts.citations import basis_nodes, choose_references, reference_nodes
from pith2rdf.linking.facts.labels import choose_labels
from pith2rdf.linking.facts.problems import problem_nodes
from pith2rdf.linking.facts.standing import notice_nodes, settle_standing, standing_nodes
from pith2rdf.linking.facts.works import work_nodes
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Workspace


def work_out_facts(space: "Workspace", iris: Iris) -> None:
    choose_references(space)
    choose_labels(space)
    settle_standing(space, iris)


def fact_nodes(space: "Workspace", iris: Iris) -> Iterator[Node]:
    """Each node passes the shapes alone. The words of the concepts come too, so no query needs the ontology."""
    return chain(
        basis_nodes(),
        standing_nodes(),
        work_nodes(space, iris),
        reference_nodes(space),
        problem_nodes(space),
        notice_nodes(space),
    )
