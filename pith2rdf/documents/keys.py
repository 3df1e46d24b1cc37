"""The Ed25519 keys that signatures are checked against."""

from base64 import b64decode
from collections.abc import Iterable
from hashlib import sha256
from os import PathLike
from pathlib import Path

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from pith2rdf.errors import InputError, Problem, UsageError

PITH_KEY_ID = "pith-v1-2026-05"
# Pinned: a key that a bundle brings along proves nothing, as anyone can re-sign with their own.
PITH_KEY = b64decode("stVStoiQhXFxp4s2pdzPNoqVNBMojDU/fJ2db5S3CbM=")


def decode_key(text: str) -> bytes | None:
    try:
        key = b64decode(text.strip(), validate=True)
    except ValueError:
        return None
    return key if len(key) == 32 else None


def trusted_keys(others: Iterable[str] = ()) -> tuple[bytes, ...]:
    """Pith's key, then the user's."""
    keys = [PITH_KEY]
    for text in [others] if isinstance(others, str) else others:
        if (key := decode_key(text)) is None:
            raise UsageError(f"{text!r} is not a key: give the 32 bytes of an Ed25519 public key in base64")
        keys.append(key)
    return tuple(keys)


def read_key_file(path: str | PathLike[str]) -> str:
    """The base64 Ed25519 key that a file holds."""
    try:
        text = Path(path).read_text("utf-8-sig", "replace")
    except OSError as error:
        raise InputError([Problem(str(path), f"cannot be read: {error.strerror}")]) from error
    if decode_key(text) is None:
        wanted = "Pith's documents are checked with a file that holds one Ed25519 public key in base64"
        raise InputError([Problem(str(path), f"is not such a key: {wanted}")])
    return text.strip()


def fingerprint(key: bytes) -> str:
    return sha256(key).hexdigest()[:32]


def has_signed(key: bytes, digest: str, signature_b64: str) -> bool:
    try:
        VerifyKey(key).verify(bytes.fromhex(digest), b64decode(signature_b64, validate=True))
    except (BadSignatureError, ValueError):
        return False
    return True
