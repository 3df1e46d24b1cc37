"""Keeping SERVICE from making a request. pyoxigraph follows it, with no switch and no parse tree to check."""

import ctypes
import errno
import platform
import re
import secrets
import struct
import sys
from collections.abc import Mapping

import pyoxigraph

from pith2rdf.web.replies import Refusal


def _spellings(letters: str) -> str:
    return "".join(rf"(?:{c}|\\u(?:0000)?00(?:{ord(c):x}|{ord(c.upper()):x}))" for c in letters)


# pyoxigraph 0.5 reads \u escapes only in strings and IRIs, but SPARQL 1.1 allows them anywhere.
_FIRST_HALF = re.compile(f"{_spellings('serv')}(?={_spellings('ice')})", re.IGNORECASE)

# By machine: the kernel's name for the architecture, and the number of the `socket` call.
_SOCKET_CALL = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000 | errno.EACCES
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """Let the parser that will run the query say whether the word is a keyword in it.

    Letters put into the middle of the word leave a string, an IRI, a comment or a name what it was, and
    turn the keyword into a syntax error. They are random, so that they cannot make two names one.
    """
    probe, found = _FIRST_HALF.subn(rf"\g<0>z{secrets.token_hex(8)}", query)
    if not found:
        return
    try:
        pyoxigraph.Store().query(probe, prefixes=dict(prefixes))
    except SyntaxError as error:
        raise Refusal(
            400,
            "SERVICE is refused: this endpoint makes no requests. Federate with `pith2rdf query` instead. "
            "If the query has no SERVICE clause, it is not valid SPARQL.",
        ) from error


def deny_sockets() -> bool:
    """Have Linux fail every `socket` call of this thread, and of those it starts. False where it cannot."""
    if sys.platform != "linux" or platform.machine() not in _SOCKET_CALL or sys.maxsize < 2**32:
        return False
    architecture, socket_call = _SOCKET_CALL[platform.machine()]
    # See seccomp(2). A step is an operation, the steps to skip if true and if false, and an operand.
    steps = (
        (_LOAD, 0, 0, 4),
        (_JUMP_IF_EQUAL, 0, 2, architecture),
        (_LOAD, 0, 0, 0),
        (_JUMP_IF_EQUAL, 0, 1, socket_call),
        (_RETURN, 0, 0, _FAIL),
        (_RETURN, 0, 0, _ALLOW),
    )
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
    return not (
        prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        or prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0)
    )
