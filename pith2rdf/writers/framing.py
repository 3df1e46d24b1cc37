"""JSON-LD framing through PyLD, offline."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from pith2rdf.errors import InputError, Problem
from pith2rdf.reporting import log


class Frame:
    """A frame without a context uses ours; a file that holds only a context compacts to it."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.name = str(path)
        try:
            self.frame = json.loads(Path(path).read_text("utf-8-sig"))
        except (OSError, ValueError, RecursionError) as error:
            raise self._refusal(str(error)) from error
        if not isinstance(self.frame, dict):
            raise self._refusal("it must be a JSON object")

    def apply(self, jsonld_text: bytes) -> bytes:
        from pyld import jsonld

        remote = []

        def refuse(url: str, options: Any = None) -> None:
            remote.append(url)
            raise LookupError(url)

        document, options = json.loads(jsonld_text), {"documentLoader": refuse}
        self.frame.setdefault("@context", document["@context"])
        try:
            if self.frame.keys() == {"@context"}:
                framed = jsonld.compact(document, self.frame["@context"], options)
            else:
                framed = jsonld.frame(document, self.frame, options)
            text = json.dumps(framed, indent=2, ensure_ascii=False).encode()
        except MemoryError:
            raise
        # On a malformed frame, PyLD raises whatever its code happens to run into.
        except Exception as error:
            if remote:
                raise self._refusal(
                    f"it needs the context {remote[0]}, and nothing is fetched; put it inline"
                ) from error
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            raise self._refusal(str(cause.args[0] if cause.args else cause)) from error
        if not any(value for key, value in framed.items() if key != "@context"):
            log.warning("%s matches no node; check its types and its context", self.name)
        return text + b"\n"

    def _refusal(self, cause: str) -> InputError:
        return InputError([Problem(self.name, f"cannot be used as a JSON-LD frame: {cause}")])
