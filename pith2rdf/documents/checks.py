"""What checking a document finds, and the checks of a citation record."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from pith2rdf.documents.parsing import Caution, ParsedRecord, plain_arxiv_id

Outcome = Literal["digests_only", "signed", "failed"]


class Failure(NamedTuple):
    path: str
    message: str


class Checks(Struct):
    """`proved` and `not_proved` describe a document without failures; a failed one has nothing proved."""

    proved: list[str] = []
    not_proved: list[str] = []
    failures: list[Failure] = []
    cautions: list[Caution] = []
    signers: dict[str, str] = {}
    """The fingerprint of the trusted key behind each good signature, by the path of what it signs."""

    def failures_within(self, path: str) -> list[Failure]:
        return [failure for failure in self.failures if failure.path.startswith(f"{path}.")]

    def outcome(self, path: str = "$") -> Outcome:
        if self.failures_within(path):
            return "failed"
        return "signed" if path in self.signers else "digests_only"

    def fail(self, path: str, message: str) -> None:
        self.failures.append(Failure(path, message))

    def expect_digest(self, path: str, stated: str | None, actual: str, what: str) -> None:
        if stated != actual:
            self.fail(path, f"{what} has changed: it states {stated} and hashes to {actual}")

    def doubt_future(self, path: str, moment: datetime | None) -> None:
        if moment and moment > datetime.now(UTC):
            self.cautions.append(Caution("a date that no digest covers lies in the future", path))


def check_record(document: ParsedRecord) -> Checks:
    record, checks, own_id = document.record, Checks(), document.arxiv_id
    for direction, observations in (("outbound", record.outbound), ("inbound", record.inbound)):
        for position, digest in enumerate(document.observation_digests[direction]):
            seen = observations[position]
            if seen.observation_digest != f"sha256:{digest}":
                path = f"$.{direction}[{position}].observation_digest"
                checks.expect_digest(path, seen.observation_digest, f"sha256:{digest}", "the observation")
            end = seen.citation.citing_paper if direction == "outbound" else seen.citation.cited_paper
            if end and end.arxiv_id != own_id and plain_arxiv_id(end.arxiv_id) != own_id:
                path = f"$.{direction}[{position}].citation"
                checks.cautions.append(Caution("an observation is not about its record's paper", path))

    what = "the record"
    listed, displayed = len(record.outbound), record.reference_resolution.displayed
    if listed != displayed:
        what = f"the record, whose $.outbound lists {listed} of the {displayed} observations it counts,"
    checks.expect_digest("$.context_digest", record.context_digest, f"sha256:{document.digest}", what)
    checks.doubt_future("$.as_of", record.as_of)

    total = listed + len(record.inbound)
    checks.proved.append(f"the context digest and {total} observation digests match the content")
    checks.not_proved.append("origin: citation records are not signed, so digests show damage, not forgery")
    checks.not_proved.append("as_of: no digest covers it")
    return checks
