"""Documents for tests. Bundles are signed by a test key, and nothing here uses pith2rdf."""

import json
from base64 import b32encode, b64encode
from copy import deepcopy
from hashlib import sha256

from nacl.signing import SigningKey

from examples.builder import digest, observation, paper, record

SIGNING_KEY = SigningKey(sha256(b"pith2rdf tests").digest())
TEST_KEY = b64encode(bytes(SIGNING_KEY.verify_key)).decode()
"""What `--trust-key` takes."""

MADE = "2026-08-02T10:00:00Z"
LICENSE = "https://creativecommons.org/licenses/by/4.0/"
IN_CURRENT_STATE = (
    "author_attestations",
    "timestamp_anchors",
    "storage_attestations",
    "citation_signatures",
    "replication_records",
    "corrections",
    "mirror_hints",
)
UNSEEN_LISTS = (
    "timestamp_proofs",
    "sample",
    "supersedes",
    "equivocations",
    "invalid_events",
    *IN_CURRENT_STATE,
)
"""Keywords of `bundle`, each a list of any JSON. `mirror_hints` is the state's."""


def _hash(text):
    return sha256(text.encode()).hexdigest()


def _base32(hex_digest):
    return b32encode(bytes.fromhex(hex_digest))[:26].decode()


def claim(text="Tiling halves the traffic to memory.", **changes):
    fields = {"claim_id": "c1", "kind": "result", "source": "abstract", "status": "extracted"}
    return fields | {"attestation": "unclaimed", "text": text} | changes


def finding(**changes):
    return {
        "detector": "doi_check",
        "finding_type": "broken_doi",
        "severity": "advisory",
        "verdict_class": "cross_source",
        "note": "The DOI of this reference does not resolve.",
        "detected_doi": "10.1000/broken. In Proceedings",
        "detected_arxiv_id": "2401.00002",
        "ref_index": 7,
        "audited_at": MADE,
    } | changes


def detector_run(**changes):
    fields = {"name": "doi_check", "version": "2", "status": "completed", "ran_at": MADE}
    return fields | {"findings_count": 1} | changes


def review(**changes):
    return {
        "id": "review-1",
        "model_set": {"reader": "model-a"},
        "created_at": MADE,
        "pipeline_version": "7",
        "strongest_claim": "The model predicts run time.",
        "weakest_assumption": "Caches behave alike on every chip.",
        "one_line_summary": "A cost model for tiles.",
        "pith_extraction_headline": "Tiles explain run time",
    } | changes


def event(event_type, payload, target="record", **changes):
    """For `bundle(events=...)`, which adds its subject, digests and signature."""
    return {
        "event_type": event_type,
        "payload": payload,
        "target": target,
        "created_at": MADE,
        "schema_version": "1.0",
        "supersedes": [],
        "prev_event": None,
        "signer": {"signer_id": "tests", "signer_type": "registry"},
    } | changes


def _snapshot(source, metadata, title, claims, findings, detectors, verdict, sample):
    severities = [found.get("severity") for found in findings]
    return {
        "source": source,
        "builder_version": "factory-1",
        "paper": {
            "title": title,
            "headline": "",
            "authors_text": "First Author, Second Author",
            "abstract_excerpt": "An abstract written for tests.",
            "cross_cats": metadata["cross_cats_sorted"],
            **{key: metadata[key] for key in ("license", "primary_cat", "submitted_at")},
        },
        "claims": {"count": len(claims), "items": claims, "snapshot_sha256": _hash("claims")},
        "references": {
            "count": len(sample),
            "sample": sample,
            "resolved_work": 0,
            "internal_anchors": 0,
            "snapshot_sha256": _hash("references"),
        },
        "formal_canon": {"evidence_count": 0, "snapshot_sha256": _hash("canon")},
        "author_claims": {"count": 0, "strong_count": 0, "snapshot_sha256": _hash("authors")},
        "verdict": verdict or dict.fromkeys(review()),
        "integrity": {
            "available": True,
            "clean": not findings,
            "endpoint": f"/pith/{source['id']}/integrity.json",
            "findings": findings,
            "detectors_run": detectors,
            "summary": {
                **{level: severities.count(level) for level in ("critical", "advisory", "informational")},
                "by_detector": {"doi_check": len(findings)} if findings else {},
            },
            "snapshot_sha256": digest({"payload": {"findings": findings, "detectors": detectors}}),
        },
    }


def _listed_key(key, key_id):
    public = bytes(key.verify_key)
    return {
        "key_id": key_id,
        "algorithm": "ed25519",
        "format": "raw",
        "public_key_b64": b64encode(public).decode(),
        "public_key_hex": public.hex(),
        "fingerprint_sha256_hex": sha256(public).hexdigest()[:32],
        "fingerprint_sha256_b32_first128bits": _base32(sha256(public).hexdigest()),
        "rotates_at": None,
        "url": "https://example.org/key.json",
        "notes": "A key for tests.",
    }


def bundle(
    arxiv_id="2401.00001",
    title="A Paper for Tests",
    *,
    version=1,
    submitted="2024-01-02T03:04:05Z",
    built_at="2026-08-04T00:00:00Z",
    category="cs.DC",
    cross_categories=("cs.PF",),
    license=LICENSE,
    claims=(),
    findings=(),
    detectors=(),
    verdict=None,
    events=(),
    **unseen,
):
    """A bundle that verifies with `TEST_KEY`. `events` follow its two; `unseen` fills `UNSEEN_LISTS`."""
    lists = {name: list(unseen.pop(name, ())) for name in UNSEEN_LISTS}
    assert not unseen, f"no such list: {unseen}"
    source = {"kind": "arxiv", "id": arxiv_id, "version": version}
    metadata = {
        "license": license,
        "primary_cat": category,
        "cross_cats_sorted": sorted(cross_categories),
        "submitted_at": submitted,
        "title_canon_sha256": _hash(title.lower()),
        "abstract_canon_sha256": _hash("abstract"),
    }
    canonical = {"source": source, "metadata": metadata, "schema_version": "1.0"}
    suffix = _base32(digest(canonical))
    number, page = f"pith:{submitted[:4]}:{suffix}", f"https://pith.science/pith/{suffix}"
    files = {
        "bundle": f"{page}/bundle.json",
        "state": f"{page}/state.json",
        "well_known_bundle": f"https://pith.science/.well-known/pith/{suffix}/bundle.json",
    }
    aliases = {
        "arxiv": arxiv_id,
        "arxiv_version": f"{arxiv_id}v{version}",
        "doi": f"10.48550/arxiv.{arxiv_id}",
        "pith_short_8": suffix[:8],
    }
    receipt = {"kind": "pith_receipt", "builder_version": "factory-1", "receipt_version": "0.3"}
    created = {
        "canonical_record": canonical,
        "canonical_sha256": digest(canonical),
        "receipt": receipt
        | {"canonical_sha256": digest(canonical), "first_computed_at": MADE, "last_reissued_at": MADE},
        "attestation_state": "computed",
        **{f"source_{key}": value for key, value in source.items()},
    }
    snapshot = _snapshot(
        source, metadata, title, [*claims], [*findings], [*detectors], verdict, lists["sample"]
    )
    taken = {"graph_snapshot": snapshot, "verdict_id": verdict and verdict["id"]}
    every = [
        event("record_created", created),
        event("graph_snapshot", taken, "graph", supersedes=lists["supersedes"]),
        *events,
    ]
    built = {
        "bundle_type": "pith_open_graph_bundle",
        "bundle_version": "1.0",
        "pith_number": number,
        "short_pith_number": f"pith:{suffix[:8]}",
        "built_at": built_at,
        "merge_version": "merge-1",
        "canonical_record": canonical,
        "canonical_sha256": digest(canonical),
        "source": source,
        "source_aliases": [
            {"alias_kind": kind, "alias_value": value, "created_at": MADE} for kind, value in aliases.items()
        ],
        "events": [{"subject_pith_number": number} | one for one in every],
        "timestamp_proofs": lists["timestamp_proofs"],
        "mirror_hints": [
            {
                "mirror_type": "https",
                "name": "A mirror",
                "status": "primary",
                "base_url": "https://example.org",
            }
            | {f"{name}_url": address for name, address in files.items()}
        ],
        "links": {"resolver": page, **files},
        "state": {
            "state_type": "pith_open_graph_state",
            "state_version": "1.0",
            "merge_version": "merge-1",
            "pith_number": number,
            "event_count": len(every),
            "valid_event_count": len(every),
            "invalid_event_count": len(lists["invalid_events"]),
            "equivocation_count": len(lists["equivocations"]),
            "invalid_events": lists["invalid_events"],
            "equivocations": lists["equivocations"],
            "current": {name: lists[name] for name in IN_CURRENT_STATE},
        },
    }
    # Through JSON, so that no two parts share an object and a test can change one alone.
    return seal_bundle(json.loads(json.dumps(built)))


def seal_bundle(changed, key=SIGNING_KEY, key_id="test-key", signed_at=MADE):
    """Renew an edited bundle's signatures, its digests and the state's copies of its parts, in place.

    The Pith Number and each `canonical_sha256` stay, so that parts can be made not to belong together.
    """
    listed = _listed_key(key, key_id)
    signer = {"key_id": key_id, "public_key_fingerprint": listed["fingerprint_sha256_hex"]}

    def signature(hex_digest, message, when=signed_at):
        value = b64encode(key.sign(bytes.fromhex(hex_digest)).signature).decode()
        status = {"signature_status": "signed_v1", "algorithm": "ed25519", "signed_at": when}
        return signer | status | {"signature_b64": value, "signed_message": f"{message}_sha256_bytes"}

    changed["public_keys"] = [listed]
    copies = {"record_created": [], "graph_snapshot": []}
    for one in changed["events"]:
        one["signer"] |= signer
        if one["event_type"] == "record_created":
            one["payload"]["receipt"] |= signature(
                digest(one["payload"]["canonical_record"]), "canonical", MADE
            )
        content = digest(one, "signature", "content_sha256", "event_id")
        one.update(
            content_sha256=content,
            event_id=f"sha256:{content}",
            signature=signature(content, "open_graph_event"),
        )
        copy = {name: one[name] for name in ("event_id", "target", "created_at", "signer", "payload")}
        copies.get(one["event_type"], []).append(copy)
    state = changed["state"]
    state["applied_event_ids"] = [one["event_id"] for one in changed["events"]]
    state["current"] |= deepcopy(
        {
            "canonical_record": changed["canonical_record"],
            "source_aliases": changed["source_aliases"],
            "record_created": next(iter(copies["record_created"]), None),
            "graph_snapshots": copies["graph_snapshot"],
        }
    )
    state["state_sha256"] = digest(state, "state_sha256")
    whole = digest(changed, "bundle_signature")
    changed["bundle_signature"] = signature(whole, "bundle") | {"bundle_sha256": whole}
    return changed


def full_bundle(**changes):
    """A bundle with something in every list."""
    lists = {name: [{"of": name}] for name in UNSEEN_LISTS}
    parts = {"claims": [claim()], "findings": [finding()], "detectors": [detector_run()], "verdict": review()}
    endorsement = event("endorsement", {"by": "a reader"}, prev_event="sha256:earlier")
    return bundle(**lists | parts | {"events": [endorsement]} | changes)


def citing(title="A Cited Work", *, arxiv_id_of_paper="2401.00001", as_of="2026-08-19T00:00:00Z", **fields):
    """A record with one reference. `fields` are those of `examples.builder.observation`."""
    about = paper(arxiv_id_of_paper, "A Paper for Tests")
    return record(about, [observation(about, 1, title, **fields)], as_of=as_of)


def write(path, *documents):
    """One document a line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path
