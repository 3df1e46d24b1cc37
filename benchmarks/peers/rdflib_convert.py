"""The seeded corpus to N-Triples with rdflib: a Graph a record, and no verification.

python -m benchmarks.peers.rdflib_convert corpus/ out.nt
"""

import json
import sys
from pathlib import Path

from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, XSD, Graph, Literal, Namespace, URIRef

from benchmarks.peers import observations
from benchmarks.peers.observations import BASE, check_iri, flatten, named_by, paper_iri

P2R = Namespace(observations.P2R)
CITES = URIRef(observations.CITO + "cites")
ARXIV_ID = URIRef("http://purl.org/spar/fabio/hasArXivId")
DOI = URIRef("http://prismstandard.org/namespaces/basic/2.0/doi")
SITE = Namespace("https://pith.science")


def moment(text):
    # rdflib would spell Z as +00:00.
    return Literal(text, datatype=XSD.dateTime, normalize=False)


_TERMS = {"iri": URIRef, "text": Literal, "integer": Literal, "dateTime": moment}
_COLUMNS = {name: (URIRef(iri), _TERMS[kind]) for name, (iri, kind) in observations.COLUMNS.items()}
_CLASSES = [URIRef(iri) for iri in observations.CLASSES]


class RecordGraph:
    """Papers, checks and states are described once, however many observations name them."""

    def __init__(self, record):
        self.graph = Graph(bind_namespaces="none")
        self._described = set()
        self._record(record)

    def _add(self, subject, *pairs):
        for predicate, value in pairs:
            self.graph.add((subject, predicate, value))
        return subject

    def _is_new(self, node):
        new = node not in self._described
        self._described.add(node)
        return new

    def _record(self, record):
        about, links, caps = record["paper"], record["links"], record["caps"]
        resolution, digest = record["reference_resolution"], record["context_digest"].removeprefix("sha256:")
        stamp = record["as_of"].replace("-", "").replace(":", "")
        iri = f"{BASE}record/{about['arxiv_id']}/{stamp}-{digest}"
        paper, category = self._paper(about, about["latest_version"]), Literal(about["primary_category"])
        self._add(paper, (P2R.primaryCategory, category), (P2R.category, category))
        verification = URIRef(named_by("verification", iri, "digests_only", None, []))
        self._add(verification, (RDF.type, P2R.Verification), (P2R.outcome, P2R.digests_only))
        inbound = next(lane for lane in record["coverage"] if lane["lane"] == "inbound_itemization")
        node = self._add(
            URIRef(iri),
            (RDF.type, P2R.CitationRecord),
            (P2R.paper, paper),
            (P2R.paperVersion, URIRef(f"{paper}v{about['latest_version']}")),
            (P2R.observedAt, moment(about["snapshot_observed_at"])),
            (P2R.asOf, moment(record["as_of"])),
            (P2R.digest, Literal(digest)),
            (P2R.schemaVersion, Literal(record["schema"])),
            (P2R.summary, Literal(record["thesis"])),
            (P2R.caution, Literal(record["refusal"])),
            (P2R.totalReferences, Literal(resolution["total_outbound_references"])),
            (P2R.displayedReferences, Literal(resolution["displayed"])),
            (P2R.outboundCap, Literal(caps["outbound"])),
            (P2R.inboundCap, Literal(caps["inbound"])),
            (P2R.statementCap, Literal(caps["database_statements"])),
            (P2R.outboundCapped, Literal(resolution["total_outbound_references"] > resolution["displayed"])),
            (P2R.inboundCapped, Literal(inbound["denominator"] > inbound["records_observed"])),
            (P2R.pithPage, SITE[links["html"]]),
            (PROV.wasDerivedFrom, SITE[links["json"]]),
            (RDFS.seeAlso, SITE[links["integrity"]]),
            (RDFS.seeAlso, SITE[links["evidence"]]),
            (P2R.verification, verification),
        )
        self._sources(node, record["standing_sources"])
        for position, lane in enumerate(record["coverage"]):
            self._add(node, (P2R.coverage, self._lane(URIRef(f"{iri}/coverage/{position}"), lane)))
        for word, count in resolution["state_counts"].items():
            counted = self._add(
                URIRef(f"{iri}/stateCount/{word}"),
                (RDF.type, P2R.StateCount),
                (P2R.countedState, self._state(word, "ResolutionState")),
                (P2R["count"], Literal(count)),
            )
            self._add(node, (P2R.stateCount, counted))
        for direction in ("outbound", "inbound"):
            for seen in record[direction]:
                self._add(node, (P2R[direction], self._observation(seen)))

    def _lane(self, node, lane):
        return self._add(
            node,
            (RDF.type, P2R.Lane),
            (P2R.kind, Literal(lane["lane"])),
            (P2R.status, Literal(lane["state"])),
            (P2R["count"], Literal(lane["records_observed"])),
            (P2R.denominator, Literal(lane["denominator"])),
            (P2R.source, Literal(lane["source"])),
            (P2R.observedAt, moment(lane["source_observed_at"])),
            (RDFS.comment, Literal(lane["note"])),
        )

    def _observation(self, seen):
        values, citation, add = flatten(seen), seen["citation"], self.graph.add
        node, cited = URIRef(f"{BASE}observation/{values['digest']}"), URIRef(values["cited"])
        for kind in _CLASSES:
            add((node, RDF.type, kind))
        for name, (predicate, term) in _COLUMNS.items():
            if values[name] is not None:
                add((node, predicate, term(values[name])))
        add((self._paper(citation["citing_paper"], citation["citing_paper"]["version"]), CITES, cited))
        if linked := citation["cited_paper"]:
            self._paper(linked, linked["version"])
        else:
            add((cited, RDF.type, P2R.Work))
        self._state(seen["resolution"]["status"], "ResolutionState")
        self._state(seen["standing_notice"]["state"], "StandingState")
        self._sources(node, seen["standing_notice"]["source_receipts"])
        return node

    def _paper(self, paper, number):
        node, name = URIRef(paper_iri(paper)), paper["arxiv_id"]
        if self._is_new(node):
            self._add(
                node,
                (RDF.type, P2R.Paper),
                (RDF.type, P2R.Work),
                (ARXIV_ID, Literal(name)),
                (DOI, Literal(f"10.48550/arxiv.{name}")),
                (OWL.sameAs, URIRef(f"https://doi.org/10.48550/ARXIV.{name}")),
                (P2R.arxivPage, URIRef(f"https://arxiv.org/abs/{name}")),
                (P2R.pithPage, SITE[f"/paper/{name}"]),
                (DCTERMS.title, Literal(paper["title"])),
                (DCTERMS.dateSubmitted, moment(paper["submitted_at"])),
            )
            self._add(
                URIRef(f"{node}v{number}"),
                (RDF.type, P2R.PaperVersion),
                (DCTERMS.isVersionOf, node),
                (P2R.versionNumber, Literal(number)),
                (DCTERMS.issued, moment(paper["last_updated"])),
            )
        return node

    def _state(self, word, kind):
        if self._is_new(node := P2R[word]):
            self._add(node, (RDF.type, P2R[kind]), (RDF.type, SKOS.Concept), (SKOS.notation, Literal(word)))
        return node

    def _sources(self, owner, checks):
        for check in checks:
            node = URIRef(check_iri(**check))
            self._add(owner, (P2R.standingSource, node))
            if self._is_new(node):
                self._add(
                    node,
                    (RDF.type, P2R.SourceCheck),
                    (P2R.source, Literal(check["source"])),
                    (P2R.observedAt, moment(check["observed_at"])),
                )


def convert(folder, output):
    with output.open("wb") as file:
        for path in sorted(folder.iterdir()):
            RecordGraph(json.loads(path.read_bytes())).graph.serialize(file, format="nt", encoding="utf-8")


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
