"""RDF as input: telling it from Pith's documents, and parsing it strictly and offline."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from itertools import accumulate, takewhile
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pyoxigraph import Quad, RdfFormat, parse

from pith2rdf.compression import DAMAGE, content_suffix, decompressing
from pith2rdf.documents.decoding import MAX_DEPTH, Unreadable, check_depth, decode
from pith2rdf.documents.files import DOCUMENT_SUFFIXES, InputFile
from pith2rdf.errors import InputError, Problem

RDF_SUFFIXES = (".ttl", ".trig", ".nt", ".nq", ".jsonld")
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_JSON_LD = re.compile(rb'"@(?:context|graph|id)"\s*:')
_PITH = re.compile(rb'"(?:schema|bundle_type|context_digest)"\s*:\s*"(?:pith|sha256)')
_TURTLE = re.compile(rb"(?:\s*#[^\n]*\n)*\s*(?:@prefix|@base|prefix\s|base\s|<\w+:|_:)", re.IGNORECASE)
_QUAD = re.compile(rb'\s*(?:<\S*>|_:\S+) <\S*> (?:<\S*>|_:\S+|"(?:[^"\\\n]|\\.)*"\S*) <\S*> ?\.')
# Strings, IRIs, escapes and comments are matched only to be passed over.
_NESTING = re.compile(
    rb"""(<<)|(>>)|<[^<>\s]*+>|("{3}|'{3})(?:\\.|.)*?\3|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|\\.|#[^\r\n]*""",
    re.DOTALL,
)


def check_nesting(turtle: bytes, name: str) -> None:
    """Triple terms that are nested very deeply overflow the parser's stack, which ends the process."""
    if turtle.count(b"<<") > MAX_DEPTH:
        steps = (bool(token[1]) - bool(token[2]) for token in _NESTING.finditer(turtle))
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise InputError([Problem(name, f"nests triple terms over {MAX_DEPTH} deep, which is the limit")])


class RdfFile(NamedTuple):
    file: InputFile
    suffix: str
    """One of `RDF_SUFFIXES`."""

    def quads(self, keeps_line: Callable[[bytes], bool] | None = None) -> Iterator[Quad]:
        """With `keeps_line`, the file is read only up to the first line that it refuses."""
        name, path, compression = self.file
        try:
            with Path(path).open("rb") as packed, decompressing(packed, compression) as whole:
                stream = _opening(whole, keeps_line) if keeps_line else whole
                start = len(BOM_UTF8) * (stream.read(3) == BOM_UTF8)
                if self.suffix == ".jsonld":
                    # The parser's memory grows with the square of the depth.
                    stream.seek(start)
                    check_depth(decode(stream.read()))
                elif sum(part.count(b"<<") for part in iter(partial(stream.read, 2**20), b"")) > MAX_DEPTH:
                    stream.seek(start)
                    check_nesting(stream.read(), name)
                stream.seek(start)
                format = RdfFormat.from_extension(self.suffix[1:])
                yield from parse(
                    stream, format, base_iri=Path(path).absolute().as_uri(), rename_blank_nodes=True
                )
        except Unreadable as error:
            raise InputError([Problem(name, error.message, error.line, error.path)]) from error
        except MemoryError as error:
            if "buffer" not in str(error):
                raise
            raise InputError([Problem(name, "holds a term over the limit of 16 MiB")]) from error
        except SyntaxError as error:
            message = f"is not valid {format}: {error.msg}"
            if "LoadDocumentCallback" in message or "remote" in message.lower():
                message = "needs a remote @context, and nothing is fetched; put the context inline"
            raise InputError([Problem(name, message, error.lineno)]) from error
        except (OSError, *DAMAGE) as error:
            raise InputError([Problem(name, f"cannot be read: {error}")]) from error


def _opening(stream: BinaryIO, keeps_line: Callable[[bytes], bool]) -> BinaryIO:
    lines: Iterator[bytes] = takewhile(keeps_line, stream)
    return BytesIO(b"".join(lines))


def as_rdf(file: InputFile) -> RdfFile | None:
    """The content decides between Pith and RDF, as a document may have any extension; the name, which RDF."""
    suffix = content_suffix(Path(file.name))
    try:
        with Path(file.path).open("rb") as packed, decompressing(packed, file.compression) as stream:
            head = stream.read(2**16).removeprefix(BOM_UTF8)
    except (OSError, *DAMAGE):
        head = b""
    if _JSON.match(head):
        is_linked = not _PITH.search(head) and (_JSON_LD.search(head) or suffix == ".jsonld")
        return RdfFile(file, ".jsonld") if is_linked else None
    if suffix in RDF_SUFFIXES:
        return RdfFile(file, suffix)
    if suffix not in DOCUMENT_SUFFIXES[:3] and _TURTLE.match(head):
        # TriG includes Turtle and N-Triples.
        return RdfFile(file, ".nq" if _QUAD.match(head) else ".trig")
    return None
