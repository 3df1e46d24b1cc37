"""What the writers share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from json.encoder import encode_basestring
from typing import Any, BinaryIO, ClassVar

from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

# JSON's escapes are a subset of those of N-Triples and Turtle (ECHAR and UCHAR), and leave no raw line break.
quoted = encode_basestring
spell_boolean = {True: "true", False: "false"}.__getitem__

# A plain tuple: a named one is slower to unpack.
Spelling = tuple[str, Callable[[Any], str] | None, str, bool]
"""What goes before a value, how to spell it, what goes after, and whether each member makes a statement."""


def statements(node: Node, spellings: Mapping[str, Spelling]) -> list[str]:
    """Each without its subject."""
    found = []
    for name, value in node.items():
        if value is not None and name != "id":
            before, spell, after, repeats = spellings[name]
            if repeats:
                for member in value:
                    found.append(f"{before}{spell(member) if spell else member}{after}")
            else:
                found.append(f"{before}{spell(value) if spell else value}{after}")
    return found


class Writer(ABC):
    """A file is `header`, the graphs with `separator` between them, then `footer`.

    A graph's bytes depend on nothing else in the file, so graphs can be written in separate processes.
    """

    suffix: ClassVar[str]
    media_type: ClassVar[str]
    header = separator = footer = b""

    def __init__(self, iris: Iris, links: bool = False) -> None:
        """With `links`, the file may hold the links graph, so its header declares that graph's terms."""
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
