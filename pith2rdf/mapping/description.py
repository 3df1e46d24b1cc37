"""The graph of one document while it is built, and the nodes that both kinds of document have."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from msgspec import to_builtins

from pith2rdf.documents.checks import Caution, Checks
from pith2rdf.documents.decoding import XML_FORBIDDEN, JsonPath, spell_path
from pith2rdf.documents.digests import canonical_json
from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX
from pith2rdf.documents.reading import Checked
from pith2rdf.mapping.iris import Iris, arxiv_page, doi_org, part, web_address
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, Node, expand

RESOLUTION_STATES = (
    "verified_exact",
    "verified_fuzzy",
    "unresolved",
    "metadata_mismatch",
    "malformed_identifier",
    "parse_uncertain",
)
STANDING_STATES = ("measured", "unavailable")
_SCHEMES = {
    "resolution": ("ResolutionState", RESOLUTION_STATES),
    "standing": ("StandingState", STANDING_STATES),
}


def timestamp(moment: datetime | None) -> str | None:
    """One spelling for each instant, so that two documents that agree give one triple."""
    if moment is None:
        return None
    if moment.tzinfo is not UTC:
        try:
            moment = moment.astimezone(UTC)
        except OverflowError:
            # A placeholder for "never", which its offset has pushed off the calendar.
            moment = (datetime.min if moment.year == 1 else datetime.max).replace(tzinfo=UTC)
    return to_builtins(moment)  # type: ignore[no-any-return]


def json_literal(value: Any) -> str:
    return canonical_json(value).decode()


def include(node: Node, name: str, *values: str | None) -> None:
    """Add to a property that holds a set."""
    for value in values:
        if value:
            if (held := node.get(name)) is None:
                node[name] = [value]
            elif value not in held:
                held.append(value)


def work_node(iri: str, doi: str | None) -> Node:
    node: Node = {"id": iri, "type": ("Work",)}
    if doi:
        node["doi"], node["sameAs"] = doi, doi_org(doi)
    return node


def paper_node(iri: str, arxiv_id: str) -> Node:
    return {
        "id": iri,
        "type": ("Paper", "Work"),
        "arxivId": arxiv_id,
        "doi": ARXIV_DOI_PREFIX + arxiv_id,
        "sameAs": "https://doi.org/" + (ARXIV_DOI_PREFIX + arxiv_id).upper(),
        "arxivPage": arxiv_page(arxiv_id),
    }


class DocumentGraph:
    """Nodes by IRI. Papers and works gather values from many places, so they are written last."""

    def __init__(self, iris: Iris, checked: Checked, read_doi: Callable[[str], str | None]) -> None:
        self.iris, self.read_doi = iris, read_doi
        self._cautions = checked.document.cautions
        self._own: dict[str, Node] = {}
        self._works: dict[str, Node] = {}

    def nodes(self) -> list[Node]:
        return [*self._own.values(), *self._works.values()]

    def caution(self, kind: str, path: JsonPath) -> None:
        self._cautions.append(Caution(kind, spell_path(path)))

    def put(self, node: Node) -> Node:
        """The graph's node of this IRI. A name that comes from content can only come with the same values."""
        return self._own.setdefault(node["id"], node)

    def add(self, iri: str, kind: str, /, **values: Any) -> Node:
        node = self.put({"id": iri, "type": (kind,)})
        self.fill(node, **values)
        return node

    def fill(self, node: Node, /, **values: Any) -> None:
        """Set properties. Pith writes "" for missing text."""
        for name, value in values.items():
            if isinstance(value, list):
                include(node, name, *value)
            elif value is not None and value != "":
                node[name] = timestamp(value) if isinstance(value, datetime) else value

    def add_part(self, owner: Node, name: str, key: str | int, kind: str, /, **values: Any) -> Node:
        """One of several parts that `owner` holds under the property `name`."""
        return self._attach(owner, name, part(owner["id"], name, key), kind, values)

    def _attach(self, owner: Node, name: str, iri: str, kind: str, values: dict[str, Any]) -> Node:
        # An observation or event that is listed twice brings its parts twice.
        if iri not in self._own:
            owner.setdefault(name, []).append(iri)
        return self.add(iri, kind, **values)

    def add_only_part(self, owner: Node, name: str, kind: str, /, **values: Any) -> Node:
        owner[name] = f"{owner['id']}/{name}"
        return self.add(owner[name], kind, **values)

    def add_items(self, owner: Node, kind: str, items: Iterable[Any]) -> None:
        """Carry what has no known fields, whole."""
        for position, item in enumerate(items):
            self.add_part(owner, "item", f"{kind}-{position}", "Item", kind=kind, json=json_literal(item))

    def keep(self, owner: Node, path: JsonPath, value: Any) -> None:
        """Carry a value that has no property. `path` starts at the owner."""
        spelled, text = spell_path(path), json_literal(value)
        iri = self.iris.unknown_field(owner["id"], spelled, text)
        self._attach(owner, "unknownField", iri, "UnknownField", {"jsonPath": spelled, "json": text})

    def keep_unknown(self, owner: Node, path: JsonPath, value: Any, depth: int = 0) -> None:
        general = re.sub(r"\[\d+\]", "[]", spell_path(path))
        self.caution(f"the unknown key {general} is kept as JSON", path)
        self.keep(owner, path[depth:], value)

    def address(self, owner: Node, path: JsonPath, link: str | None) -> str | None:
        """A link as an IRI. One that is no web address stays text."""
        if not link:
            return None
        if (address := web_address(link)) is None:
            self.caution("a link that is no http or https address is kept as JSON", path)
            self.keep(owner, path, link)
        return address

    def state(self, scheme: str, word: str, path: JsonPath) -> str:
        """The concept for Pith's word. Its notation is written out, so that no query needs the ontology."""
        kind, known = _SCHEMES[scheme]
        if word in known:
            concept, iri = word, expand(CLASSES_AND_CONCEPTS[word])
        else:
            concept = iri = self.iris.state(scheme, word)
            self.caution(f"the unknown {scheme} state {word!r} is kept as a concept of its own", path)
        self._works[iri] = {"id": iri, "type": (kind, "Concept"), "notation": word}
        return concept

    def work(self, iri: str, doi: str | None = None) -> Node:
        return self._works.get(iri) or self._works.setdefault(iri, work_node(iri, doi))

    def paper(self, arxiv_id: str) -> Node:
        iri = self.iris.paper(arxiv_id)
        if (node := self._works.get(iri)) is None:
            node = self._works[iri] = paper_node(iri, arxiv_id)
        return node

    def version(self, paper: Node, number: int) -> Node:
        iri = self.iris.version(paper["arxivId"], number)
        node = {"id": iri, "type": ("PaperVersion",), "versionOf": paper["id"], "versionNumber": number}
        return self._works.setdefault(iri, node)

    def add_verification(self, subject: Node, checks: Checks, path: str = "$") -> None:
        """A verdict depends on the keys trusted, so it is a node named by its values."""
        outcome = checks.outcome(path)
        failures = sorted({XML_FORBIDDEN.sub("\ufffd", ": ".join(f)) for f in checks.failures_within(path)})
        signer = checks.signers.get(path) if outcome == "signed" else None
        iri = self.iris.by_content("verification", subject["id"], outcome, signer, failures)
        self.add(iri, "Verification", outcome=outcome, fingerprint=signer)["failure"] = failures or None
        include(subject, "verification", iri)
