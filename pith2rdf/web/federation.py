"""Keeping SERVICE from making a request. pyoxigraph follows it, with no switch and no parse tree to check."""

import ctypes
import errno
import platform
import struct
import sys
from collections.abc import Mapping

from pith2rdf.stores.sparql_text import has_keyword
from pith2rdf.web.replies import Refusal

# By machine: the kernel's name for the architecture, and the number of the `socket` call.
_SOCKET_CALL = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000 | errno.EACCES
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


def refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """For a valid query: an invalid one is refused if it has the word at all."""
    if has_keyword(query, "service", prefixes):
        raise Refusal(
            400,
            "SERVICE is refused: this endpoint makes no requests. Federate with `pith2rdf query` instead.",
        )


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
