"""The publisher's keys and signatures, in minisign's formats (https://jedisct1.github.io/minisign/)."""

import os
from base64 import b64decode, b64encode
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from secrets import token_bytes
from typing import NamedTuple

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from pith2rdf.dumps.checksums import CHECKSUMS, SIGNATURE
from pith2rdf.errors import InputError, OutputError, Problem

_ED25519, _PREHASHED, _NO_PASSWORD, _BLAKE2 = b"Ed", b"ED", b"\0\0", b"B2"
_UNTRUSTED, _TRUSTED = b"untrusted comment: ", b"trusted comment: "
_PUBLIC_KEY_BYTES, _SECRET_KEY_BYTES, _SIGNATURE_BYTES = 42, 158, 74
_PASSWORD_SETTINGS = bytes(48)
_MOST_BYTES = 2**14


def _spell_id(key_id: bytes) -> str:
    return key_id[::-1].hex().upper()


class PublicKey(NamedTuple):
    key_id: bytes
    key: VerifyKey

    def __str__(self) -> str:
        return _spell_id(self.key_id)

    def check(self, message: bytes, signature_file: Path) -> None:
        lines = _lines(signature_file)
        head, tail = (_decoded(lines[1]), _decoded(lines[3])) if len(lines) == 4 else (b"", b"")
        algorithm, key_id, signature = head[:2], head[2:10], head[10:]
        if (
            len(head) != _SIGNATURE_BYTES
            or algorithm not in (_ED25519, _PREHASHED)
            or not (lines[0].startswith(_UNTRUSTED) and lines[2].startswith(_TRUSTED))
        ):
            raise _refusal(signature_file, "is not a minisign signature")
        if key_id != self.key_id:
            raise _refusal(signature_file, f"was made with key {_spell_id(key_id)}, not with key {self}")
        try:
            self.key.verify(blake2b(message).digest() if algorithm == _PREHASHED else message, signature)
            self.key.verify(signature + lines[2].removeprefix(_TRUSTED), tail)
        except (BadSignatureError, ValueError) as error:
            raise _refusal(signature_file, f"does not hold: it or {CHECKSUMS} has changed") from error


class SecretKey(NamedTuple):
    key_id: bytes
    key: SigningKey

    def has_signed(self, dump: Path) -> bool:
        try:
            PublicKey(self.key_id, self.key.verify_key).check(
                (dump / CHECKSUMS).read_bytes(), dump / SIGNATURE
            )
        except InputError:
            return False
        return True

    def sign(self, message: bytes) -> bytes:
        """minisign would put the time in the comment; without it, equal dumps have equal signatures."""
        signature = self.key.sign(blake2b(message).digest()).signature
        comment = f"file:{CHECKSUMS}\thashed".encode()
        head = _spell("signature of the dump's publisher, not of Pith", _PREHASHED + self.key_id + signature)
        return head + b"%b%b\n%b\n" % (
            _TRUSTED,
            comment,
            b64encode(self.key.sign(signature + comment).signature),
        )


def write_key_pair(secret_file: Path, public_file: Path) -> None:
    """Neither file may exist: a key that is overwritten cannot be made again."""
    key_id, key = token_bytes(8), SigningKey.generate()
    pair = key_id + bytes(key) + bytes(key.verify_key)
    checksum = blake2b(_ED25519 + pair, digest_size=32).digest()
    secret = _ED25519 + _NO_PASSWORD + _BLAKE2 + _PASSWORD_SETTINGS + pair + checksum
    public = _ED25519 + key_id + bytes(key.verify_key)
    made = []
    try:
        for path, mode, content in (
            (secret_file, 0o600, _spell("minisign secret key, with no password", secret)),
            (public_file, 0o666, _spell(f"minisign public key {_spell_id(key_id)}", public)),
        ):
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                made.append(path)
                file.write(content)
    except OSError as error:
        for one in made:
            one.unlink()
        raise OutputError(
            f"{path}: cannot be written: {error.strerror}; nothing was changed. Give the key another name"
        ) from error


def read_public_key(path: str | PathLike[str]) -> PublicKey:
    raw = _key_in(Path(path))
    if len(raw) != _PUBLIC_KEY_BYTES:
        raise _refusal(path, "is not a minisign public key; give the publisher's .pub file")
    return PublicKey(raw[2:10], VerifyKey(raw[10:]))


def read_secret_key(path: str | PathLike[str]) -> SecretKey:
    raw = _key_in(Path(path))
    if len(raw) != _SECRET_KEY_BYTES:
        raise _refusal(path, "is not a minisign secret key; give the .key file that `pith2rdf keygen` wrote")
    if raw[2:4] != _NO_PASSWORD:
        remedy = f"dump without --sign, then run: minisign -S -s {path} -m DUMP/{CHECKSUMS}"
        raise _refusal(path, f"has a password, which pith2rdf does not ask for; {remedy}")
    key_id, key, public = raw[54:62], SigningKey(raw[62:94]), raw[94:126]
    # `minisign -G -W` leaves the checksum empty, so the two halves are compared instead.
    if bytes(key.verify_key) != public:
        raise _refusal(path, "is damaged; restore it, or make another with `pith2rdf keygen`")
    return SecretKey(key_id, key)


def _spell(comment: str, content: bytes) -> bytes:
    return b"%b%b\n%b\n" % (_UNTRUSTED, comment.encode(), b64encode(content))


def _key_in(path: Path) -> bytes:
    raw = _decoded(b"".join(_lines(path)[-1:]))
    return raw if raw.startswith(_ED25519) else b""


def _lines(path: Path) -> list[bytes]:
    try:
        with path.open("rb") as file:
            return file.read(_MOST_BYTES).strip().splitlines()
    except OSError as error:
        raise _refusal(path, f"cannot be read: {error.strerror}") from error


def _decoded(line: bytes) -> bytes:
    try:
        return b64decode(line)
    except ValueError:
        return b""


def _refusal(path: str | PathLike[str], message: str) -> InputError:
    return InputError([Problem(str(path), message)])
