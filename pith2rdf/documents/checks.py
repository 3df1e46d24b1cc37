"""What checking a document finds."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from msgspec import Struct

Outcome = Literal["digests_only", "signed", "failed"]


class Caution(NamedTuple):
    """Something odd that does not stop a document. Each `kind` is reported once a run."""

    kind: str
    path: str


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
