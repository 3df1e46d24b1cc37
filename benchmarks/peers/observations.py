"""An observation as flat values, for both peers. It covers the fields that the seeded corpus fills."""

import json
from functools import cache
from hashlib import sha256

BASE = "https://w3id.org/pith2rdf/id/"
P2R = "https://w3id.org/pith2rdf/ontology#"
CITO = "http://purl.org/spar/cito/"
CLASSES = (P2R + "Observation", CITO + "Citation")

# Each column's property, and its range: "iri", "text" or an XSD datatype.
COLUMNS = {
    "citing": (CITO + "hasCitingEntity", "iri"),
    "cited": (CITO + "hasCitedEntity", "iri"),
    "identifier": ("http://purl.org/dc/terms/identifier", "text"),
} | {
    name: (P2R + name, kind)
    for kind, names in {
        "iri": "resolutionState standingState citingLatestVersion citedLatestVersion",
        "integer": "referenceIndex citedYear",
        "dateTime": "resolvedAt observedAt workObservedAt citingObservedAt citedObservedAt",
        "text": "citedTitle citedDoi citedArxivId pithArxivId workId resolver standingReason standingNote "
        "source metadataSource digest",
    }.items()
    for name in names.split()
}


def named_by(kind, *values):
    return f"{BASE}{kind}/{sha256(json.dumps(values, separators=(',', ':')).encode()).hexdigest()[:32]}"


@cache
def check_iri(source, observed_at):
    return named_by("check", source, observed_at)


def paper_iri(paper):
    return f"{BASE}arxiv/{paper['arxiv_id']}"


def _moment(text):
    return text.replace(".000000Z", "Z")


def _cited(seen):
    citation = seen["citation"]
    if citation["cited_paper"]:
        return paper_iri(citation["cited_paper"])
    work_id = citation["cited_work"]["work_id"]
    return f"{BASE}work/{work_id}" if work_id else f"{BASE}unidentified/{seen['observation_id']}"


def flatten(seen):
    citation, resolution, standing = seen["citation"], seen["resolution"], seen["standing_notice"]
    citing, cited, work = citation["citing_paper"], citation["cited_paper"], citation["cited_work"]
    return {
        "citing": paper_iri(citing),
        "cited": _cited(seen),
        "identifier": seen["observation_id"],
        "digest": seen["observation_digest"].removeprefix("sha256:"),
        "referenceIndex": citation["reference_index"],
        "source": citation["source"],
        "observedAt": _moment(citation["source_observed_at"]),
        "citedTitle": work["title"],
        "citedYear": work["year"],
        "citedDoi": work["doi"],
        "citedArxivId": work["arxiv_id"],
        "pithArxivId": work["pith_arxiv_id"],
        "workId": work["work_id"],
        "metadataSource": work["metadata_source"],
        "workObservedAt": _moment(work["snapshot_observed_at"]),
        "resolutionState": P2R + resolution["status"],
        "resolver": resolution["resolver_source"],
        "resolvedAt": _moment(resolution["observed_at"]),
        "standingState": P2R + standing["state"],
        "standingReason": standing["reason"],
        "standingNote": standing.get("observation"),
        "citingLatestVersion": f"{paper_iri(citing)}v{citing['version']}",
        "citingObservedAt": citing["snapshot_observed_at"],
        "citedLatestVersion": cited and f"{paper_iri(cited)}v{cited['version']}",
        "citedObservedAt": cited and cited["snapshot_observed_at"],
    }
