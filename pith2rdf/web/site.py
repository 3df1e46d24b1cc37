"""What is being served. It cannot change: a load leads to another edition, with a site of its own."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.questions.catalogue import WITHOUT_LINKS
from pith2rdf.questions.notes import warnings_on
from pith2rdf.stores.summary import Summary
from pith2rdf.web.limits import Limits
from pith2rdf.web.model.dataset import ShownDataset


@dataclass(frozen=True, eq=False)
class Site:
    folder: Path
    iris: Iris
    summary: Summary
    links: bool
    """Whether the facts rest on the inferred links, or only on what Pith states."""
    limits: Limits
    store: str | None = None
    """The folder that `load` would change, for the commands that pages show."""
    dataset: ShownDataset | None = None
    is_served = True

    def shows_facts_to(self, query: str) -> bool:
        """Without links, a query sees only the documents, unless it is one that a question gave."""
        return self.links or WITHOUT_LINKS.strip() in query

    @property
    def warnings(self) -> list[str]:
        return list(warnings_on(self.summary, self.links))

    def path(self, iri: str) -> str | None:
        """Where this server describes an IRI, if it is under the base or in the ontology."""
        if iri.startswith(PREFIXES["p2r"]):
            return f"/ontology#{iri.removeprefix(PREFIXES['p2r'])}"
        if not iri.startswith(self.iris.base):
            return None
        name = iri.removeprefix(self.iris.base)
        # A browser collapses dot segments even when they are escaped.
        dots = {".", ".."}.intersection(name.upper().replace("%2E", ".").split("/"))
        return f"/id/?{urlencode({'iri': iri})}" if dots or "?" in name or "#" in name else f"/id/{name}"
