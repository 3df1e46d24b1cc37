"""A bundle with its digests, and its checks: those, its signatures, and that its parts belong together."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, Self

from msgspec import convert

from pith2rdf.documents import digests
from pith2rdf.documents.bundles import PAYLOADS, Bundle, Event, RecordCreated, Signature, SnapshotTaken
from pith2rdf.documents.checks import Caution, Checks
from pith2rdf.documents.decoding import JsonPath, check_depth
from pith2rdf.documents.fields import PithNumber
from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, plain_arxiv_id
from pith2rdf.documents.keys import PITH_KEY, PITH_KEY_ID, decode_key, fingerprint, has_signed
from pith2rdf.documents.parsing import Document, build, other_version, replace_forbidden

_VERSION = "1.0"


class ParsedBundle(Document):
    kind = noun = "bundle"
    mark = "bundle_type", "pith_open_graph_bundle"

    bundle: Bundle
    raw: dict[str, Any]
    """The JSON as it came. The typed model differs only in the characters that XML forbids."""
    event_digests: list[str]
    canonical_digests: dict[int | None, str]
    """Of the canonical record in each event that has one, and (None) of the bundle's own."""

    @staticmethod
    def name_in(field: Callable[[str], Any]) -> str:
        return str(convert(field("pith_number"), PithNumber))[-26:]

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> Self:
        check_depth(raw)
        if (version := raw.get("bundle_version")) != _VERSION:
            raise other_version(version, _VERSION, "$.bundle_version")
        unknown: list[tuple[JsonPath, Any]] = []
        cautions: list[Caution] = []
        bundle = build(replace_forbidden(raw, cautions), Bundle, unknown)
        canonical: dict[int | None, str] = {None: digests.digest_of(raw["canonical_record"])}
        for position, event in enumerate(bundle.events):
            if model := PAYLOADS.get(event.event_type):
                event.payload = build(event.payload, model, unknown, ("events", position, "payload"))
            if isinstance(event.payload, RecordCreated):
                canonical[position] = digests.digest_of(
                    raw["events"][position]["payload"]["canonical_record"]
                )
        return cls(
            name=bundle.pith_number[-26:],
            arxiv_id=plain_arxiv_id(bundle.source.id),
            as_of=bundle.built_at,
            digest=digests.bundle_digest(raw),
            uncovered=digests.canonical_json(raw.get("bundle_signature")),
            unknown=unknown,
            cautions=cautions,
            bundle=bundle,
            raw=raw,
            event_digests=[digests.event_digest(event) for event in raw["events"]],
            canonical_digests=canonical,
        )

    def check(self, trusted: Sequence[bytes]) -> Checks:
        return _BundleChecker(self, trusted).run()


class _BundleChecker:
    def __init__(self, document: ParsedBundle, trusted: Sequence[bytes]) -> None:
        self.document, self.bundle, self.trusted = document, document.bundle, trusted
        self.canonical = document.canonical_digests[None]
        self.checks = Checks()

    def run(self) -> Checks:
        bundle, checks = self.bundle, self.checks
        self._check_identity()
        self._check_keys()
        for position, event in enumerate(bundle.events):
            self._check_event(position, event)
        self._check_state()
        signature = bundle.bundle_signature
        if signature:
            path = "$.bundle_signature"
            checks.expect_digest(
                f"{path}.bundle_sha256", signature.bundle_sha256, self.document.digest, "the bundle"
            )
            checks.doubt_future(f"{path}.signed_at", signature.signed_at)
        self._check_signature("$", "bundle_signature", signature, self.document.digest, "bundle_sha256_bytes")

        receipts = len(self.document.canonical_digests) - 1
        keys = " and ".join(
            f"Pith's pinned key {PITH_KEY_ID}"
            if signer == fingerprint(PITH_KEY)
            else f"your trusted key {signer}"
            for signer in sorted(set(checks.signers.values()))
        )
        checks.proved += [
            f"{bundle.pith_number} derives from the canonical record",
            f"the digests of the bundle, its state and its {len(bundle.events)} events match the content",
            f"the bundle, its events and {receipts} receipt(s) are signed by {keys}",
            "the events, aliases and state belong to this Pith Number",
        ]
        checks.not_proved += [
            "signed_at and signature_status of the bundle's signature: no digest covers them",
            "how the state was merged from the events: the rules are not public",
            "the abstract, claim and reference digests: what they cover is not in the bundle, or not known",
        ]
        return checks

    def _expect(self, path: str, stated: object, expected: object) -> None:
        if stated != expected:
            self.checks.fail(path, f"does not belong here: it is {stated!r}, where {expected!r} is due")

    def _doubt(self, path: str, holds: bool, kind: str) -> None:
        """For rules that were found by trial on few files."""
        if not holds:
            self.checks.cautions.append(Caution(kind, path))

    def _check_identity(self) -> None:
        bundle, source = self.bundle, self.bundle.canonical_record.source
        suffix = digests.base32_name(self.canonical)
        self.checks.expect_digest(
            "$.canonical_sha256", bundle.canonical_sha256, self.canonical, "the canonical record"
        )
        self._expect("$.pith_number", bundle.pith_number[-26:], suffix)
        if bundle.short_pith_number:
            self._expect("$.short_pith_number", bundle.short_pith_number, f"pith:{suffix[:8]}")
        self._expect("$.source", bundle.source, source)
        submitted = bundle.canonical_record.metadata.submitted_at
        same_year = submitted is None or submitted.year == int(bundle.pith_number[5:9])
        self._doubt("$.pith_number", same_year, "a Pith Number's year is not that of the submission")
        aliases = {
            "arxiv": source.id,
            "arxiv_version": f"{source.id}v{source.version}",
            **{f"pith_short_{length}": suffix[:length] for length in (8, 12, 16)},
        }
        for position, alias in enumerate(bundle.source_aliases):
            path, value = f"$.source_aliases[{position}].alias_value", alias.alias_value
            if alias.alias_kind in aliases:
                self._expect(path, value, aliases[alias.alias_kind])
            elif value.lower().startswith(ARXIV_DOI_PREFIX):
                self._expect(path, value.lower(), ARXIV_DOI_PREFIX + source.id.lower())

    def _check_keys(self) -> None:
        for position, listed in enumerate(self.bundle.public_keys):
            path = f"$.public_keys[{position}]"
            if (key := decode_key(listed.public_key_b64)) is None:
                self.checks.fail(f"{path}.public_key_b64", "is not an Ed25519 key in base64")
                continue
            for field, expected in (
                ("public_key_hex", key.hex()),
                ("fingerprint_sha256_hex", fingerprint(key)),
                ("fingerprint_sha256_b32_first128bits", digests.base32_name(sha256(key).hexdigest())),
            ):
                if stated := getattr(listed, field):
                    self._expect(f"{path}.{field}", stated, expected)

    def _check_signature(
        self, owner: str, field: str, signature: Signature | None, digest: str, message: str
    ) -> None:
        path = f"{owner}.{field}"
        if signature is None or not signature.signature_b64:
            self.checks.fail(path, "is missing, so nothing shows where this came from")
            return
        key = next((key for key in self.trusted if has_signed(key, digest, signature.signature_b64)), None)
        if key is None:
            self.checks.fail(
                f"{path}.signature_b64", self._explain_untrusted(digest, signature.signature_b64)
            )
            return
        self.checks.signers[owner] = fingerprint(key)
        self._expect(f"{path}.public_key_fingerprint", signature.public_key_fingerprint, fingerprint(key))
        self._expect(f"{path}.algorithm", signature.algorithm, "ed25519")
        self._expect(f"{path}.signed_message", signature.signed_message, message)
        if key == PITH_KEY:
            self._expect(f"{path}.key_id", signature.key_id, PITH_KEY_ID)

    def _explain_untrusted(self, digest: str, signature_b64: str) -> str:
        for listed in self.bundle.public_keys:
            if (key := decode_key(listed.public_key_b64)) and has_signed(key, digest, signature_b64):
                return (
                    f"is made with a key that the bundle brings along as {listed.key_id!r} (fingerprint "
                    f"{fingerprint(key)}), not with Pith's pinned key or one given with --trust-key"
                )
        return "is not a trusted key's signature of this content"

    def _check_event(self, position: int, event: Event) -> None:
        path, digest = f"$.events[{position}]", self.document.event_digests[position]
        self.checks.expect_digest(f"{path}.content_sha256", event.content_sha256, digest, "the event")
        self._expect(f"{path}.event_id", event.event_id, f"sha256:{event.content_sha256}")
        self._expect(f"{path}.subject_pith_number", event.subject_pith_number, self.bundle.pith_number)
        self._check_signature(path, "signature", event.signature, digest, "open_graph_event_sha256_bytes")
        if event.signer and path in self.checks.signers:
            stated = event.signer.public_key_fingerprint
            self._expect(f"{path}.signer.public_key_fingerprint", stated, self.checks.signers[path])
        if isinstance(event.payload, RecordCreated):
            self._check_record_created(
                f"{path}.payload", event.payload, self.document.canonical_digests[position]
            )
        elif isinstance(event.payload, SnapshotTaken):
            self._check_snapshot(position, event.payload)

    def _check_record_created(self, path: str, payload: RecordCreated, digest: str) -> None:
        source = self.bundle.canonical_record.source
        self._expect(f"{path}.canonical_record", digest, self.canonical)
        self._expect(f"{path}.canonical_sha256", payload.canonical_sha256, self.canonical)
        self._expect(f"{path}.receipt.canonical_sha256", payload.receipt.canonical_sha256, self.canonical)
        self._expect(f"{path}.source_kind", payload.source_kind, source.kind)
        self._expect(f"{path}.source_id", payload.source_id, source.id)
        self._expect(f"{path}.source_version", payload.source_version, source.version)
        self._check_signature(path, "receipt", payload.receipt, digest, "canonical_sha256_bytes")

    def _check_snapshot(self, position: int, payload: SnapshotTaken) -> None:
        path, snapshot = f"$.events[{position}].payload.graph_snapshot", payload.graph_snapshot
        self._expect(f"{path}.source", snapshot.source, self.bundle.canonical_record.source)
        title, stated = snapshot.paper.title, self.bundle.canonical_record.metadata.title_canon_sha256
        if title and stated:
            matches = sha256(title.lower().encode()).hexdigest() == stated
            self._doubt(f"{path}.paper.title", matches, "a title does not hash to title_canon_sha256")
        if snapshot.integrity and snapshot.integrity.snapshot_sha256:
            raw = self.document.raw["events"][position]["payload"]["graph_snapshot"]["integrity"]
            content = {"findings": raw.get("findings", []), "detectors": raw.get("detectors_run", [])}
            matches = digests.digest_of({"payload": content}) == snapshot.integrity.snapshot_sha256
            self._doubt(f"{path}.integrity", matches, "integrity findings do not hash to snapshot_sha256")

    def _check_state(self) -> None:
        state, raw = self.bundle.state, self.document.raw["state"]
        self.checks.expect_digest(
            "$.state.state_sha256", state.state_sha256, digests.state_digest(raw), "the state"
        )
        self._expect("$.state.pith_number", state.pith_number, self.bundle.pith_number)
        if (canonical := raw["current"].get("canonical_record")) is not None:
            self._expect("$.state.current.canonical_record", digests.digest_of(canonical), self.canonical)
        events = {f"sha256:{digest}" for digest in self.document.event_digests}
        if odd := sorted(events.symmetric_difference(state.applied_event_ids)):
            self.checks.fail(
                "$.state.applied_event_ids", f"differs from the bundle's events in {', '.join(odd)}"
            )
        counted = state.event_count in (None, len(self.bundle.events))
        self._doubt("$.state.event_count", counted, "a state counts other events than its bundle holds")
