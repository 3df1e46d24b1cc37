"""Builds citation records in Pith's format, with true digests. It uses nothing of pith2rdf."""

import json
from collections import Counter
from hashlib import sha256
from uuid import UUID

STATES = (
    "verified_exact",
    "verified_fuzzy",
    "unresolved",
    "metadata_mismatch",
    "malformed_identifier",
    "parse_uncertain",
)
SEEN = "2026-08-01T00:00:00Z"
SOURCES = ("crossref", "retraction_watch")


def digest(value, *left_out):
    content = {key: inner for key, inner in value.items() if key not in left_out}
    return sha256(
        json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    ).hexdigest()


def uuid_for(*values):
    return str(UUID(bytes=sha256(repr(values).encode()).digest()[:16], version=4))


def paper(arxiv_id, title, submitted="2025-01-01T00:00:00Z", version=1, updated=None):
    return {
        "arxiv_id": arxiv_id,
        "title": title,
        "submitted_at": submitted,
        "last_updated": updated or submitted,
        "version": version,
        "snapshot_observed_at": SEEN,
    }


def _checks(sources):
    return [{"source": source, "observed_at": SEEN} for source in sources]


def observation(
    citing,
    index,
    title=None,
    *,
    status="unresolved",
    cited_paper=None,
    checked=False,
    events=(),
    seen=SEEN,
    resolver=None,
    **work,
):
    """`work` sets other fields of the cited work: year, doi, arxiv_id, work_id, venue."""
    measured = checked or bool(events)
    standing = {
        "state": "measured" if measured else "unavailable",
        "reason": None if measured else "canonical_work_link_unavailable",
        "events": list(events),
        "source_receipts": _checks(SOURCES if measured else ()),
    }
    if measured:
        standing["observation"] = f"The named sources held {len(events)} notices about this work at {SEEN}."
    ends = {"citing_paper": citing, "cited_paper": cited_paper}
    built = {
        "observation_id": uuid_for(citing["arxiv_id"], index),
        "citation": {
            "citing_paper": dict(citing),
            "cited_paper": cited_paper and dict(cited_paper),
            "cited_work": {
                **dict.fromkeys(("arxiv_id", "doi", "work_id", "venue", "year", "metadata_source")),
                "pith_arxiv_id": cited_paper and cited_paper["arxiv_id"],
                "title": title,
                "snapshot_observed_at": seen,
                **work,
            },
            "reference_index": index,
            "source": "pdf_text",
            "source_observed_at": seen,
        },
        "resolution": {"status": status, "resolver_source": resolver, "observed_at": seen},
        "standing_notice": standing,
        "links": {name: f"/paper/{end['arxiv_id']}" for name, end in ends.items() if end},
    }
    return built | {"observation_digest": f"sha256:{digest(built)}"}


def record(
    about,
    outbound=(),
    inbound=(),
    *,
    as_of="2026-08-19T00:00:00Z",
    category="cs.DC",
    total=None,
    total_inbound=None,
):
    """`total` and `total_inbound` above the lengths of the lists make them capped."""
    total, total_inbound = total or len(outbound), total_inbound or len(inbound)
    states = Counter(seen["resolution"]["status"] for seen in outbound)
    both, page = len(outbound) + len(inbound), f"/paper/{about['arxiv_id']}"
    lanes = [
        ("reference_resolution", len(outbound), total, "The state of each listed reference."),
        ("standing_notices", both, both, "Searches for notices about the cited works."),
        ("inbound_itemization", len(inbound), total_inbound, "The citing papers that are listed."),
        ("external_citation_measurements", 0, 1, "Citation counts from other services."),
    ]
    details = {key: value for key, value in about.items() if key != "version"}
    built = {
        "schema": "pith.paper-citation-record.v1",
        "as_of": as_of,
        "paper": details | {"latest_version": about["version"], "primary_category": category},
        "outbound": list(outbound),
        "inbound": list(inbound),
        "reference_resolution": {
            "displayed": len(outbound),
            "total_outbound_references": total,
            "state_counts": dict.fromkeys(STATES, 0) | states,
        },
        "coverage": [
            {
                "lane": lane,
                "state": "measured",
                "records_observed": observed,
                "denominator": denominator,
                "source": "reconstruction",
                "source_observed_at": SEEN,
                "note": note,
            }
            for lane, observed, denominator, note in lanes
        ],
        "caps": {"outbound": 100, "inbound": 100, "database_statements": 6},
        "standing_sources": _checks(SOURCES),
        "external_citation_measurements": [],
        "links": {
            "paper": page,
            "html": f"{page}/citation-record",
            "json": f"{page}/citation-record.json",
            "integrity": f"{page}/integrity",
            "evidence": "/evidence",
        },
        "thesis": f"A reconstructed record of arXiv:{about['arxiv_id']}, not a file from Pith.",
        "refusal": "That one paper cites another does not carry the other's findings over to it.",
    }
    return built | {"context_digest": f"sha256:{digest(built, 'as_of')}"}


def seal(changed):
    """Recompute the digests of a record that was edited, in place."""
    for seen in changed["outbound"] + changed["inbound"]:
        seen["observation_digest"] = f"sha256:{digest(seen, 'observation_digest')}"
    changed["context_digest"] = f"sha256:{digest(changed, 'context_digest', 'as_of')}"
    return changed
