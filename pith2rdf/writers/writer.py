"""What the writers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from json.encoder import encode_basestring
from typing import BinaryIO, ClassVar

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

# JSON's escapes are a subset of those of N-Triples and Turtle (ECHAR and UCHAR), and leave no raw line break.
quoted = encode_basestring
spell_boolean = {True: "true", False: "false"}.__getitem__


class Writer(ABC):
    """A file is `header`, the graphs with `separator` between them, then `footer`.

    A graph's bytes depend on nothing else in the file, so graphs can be written in separate processes.
    """

    suffix: ClassVar[str]
    media_type: ClassVar[str]
    header = separator = footer = b""

    def __init__(self, iris: Iris) -> None:
        self.iris = iris

    @abstractmethod
    def graph(self, nodes: list[Node], name: str) -> bytes: ...

    def write(self, stream: BinaryIO, chunks: Iterable[bytes]) -> None:
        """Nothing is written before the first chunk, so input that is refused leaves the stream empty."""
        started = False
        for chunk in chunks:
            if chunk:
                stream.write(self.separator if started else self.header)
                stream.write(chunk)
                started = True
        stream.write(self.footer if started else self.header + self.footer)
