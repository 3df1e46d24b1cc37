"""All that was brought to a store, by who brought it."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from pith2rdf.brought.decisions import Decision, canonical, pair_of
from pith2rdf.brought.findings import CatalogFindings, Findings, ListFindings
from pith2rdf.outside.files import Credit

Found = TypeVar("Found", CatalogFindings, ListFindings)


class Origin(Struct, frozen=True):
    """What tells a dump's next release from another dump."""

    graphs: frozenset[str]
    """The slots of its documents."""
    newest: datetime
    """The time of its newest document."""

    def is_in_series_with(self, other: "Origin") -> bool:
        """Whether the later of the two has at least half the documents of the earlier."""
        earlier = other if other.newest < self.newest else self
        return 2 * len(self.graphs & other.graphs) >= len(earlier.graphs)

    def precedes(self, others: Iterable["Origin"]) -> bool:
        """Whether one of the others is a later release of this dump."""
        return any(self.newest < other.newest and self.is_in_series_with(other) for other in others)


class Contribution(Struct, frozen=True):
    """What the store's owner brought, or what came with one dump."""

    decisions: frozenset[Decision] = frozenset()
    catalogs: frozenset[CatalogFindings] = frozenset()
    lists: frozenset[ListFindings] = frozenset()
    origin: Origin | None = None

    def __bool__(self) -> bool:
        return bool(self.decisions or self.catalogs or self.lists)

    def without(self, decided: Iterable[Decision]) -> "Contribution":
        """Less its decisions on the same pairs as these."""
        pairs = set(map(pair_of, decided))
        return structs.replace(
            self, decisions=frozenset(d for d in self.decisions if pair_of(d) not in pairs)
        )

    def deciding(self, decisions: Iterable[Decision]) -> "Contribution":
        new = frozenset(map(canonical, decisions))
        return structs.replace(self, decisions=self.without(new).decisions | new)


class Brought(NamedTuple):
    """It never holds an empty contribution of a dump, so that equal content compares equal."""

    own: Contribution = Contribution()
    dumps: frozenset[Contribution] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.own or self.dumps)

    @property
    def decisions(self) -> list[Decision]:
        """Those in force: on a pair that the owner has decided, no dump has a say."""
        theirs = (one for dump in self.dumps for one in dump.without(self.own.decisions).decisions)
        return sorted({*self.own.decisions, *theirs}, key=repr)

    @property
    def findings(self) -> Findings:
        everyone = self.own, *self.dumps
        return Findings(
            _by_file(found for one in everyone for found in one.catalogs),
            _by_file(found for one in everyone for found in one.lists),
        )

    def as_one(self, origin: Origin | None = None) -> Contribution:
        catalogs, lists = self.findings
        return Contribution(frozenset(self.decisions), frozenset(catalogs), frozenset(lists), origin)

    def without_any(self, *kinds: str) -> "Brought":
        """Less everyone's "decisions", "catalogs" or "lists"."""
        own, *dumps = (
            structs.replace(one, **dict.fromkeys(kinds, frozenset())) for one in (self.own, *self.dumps)
        )
        return Brought(own, frozenset(filter(None, dumps)))

    @property
    def origins(self) -> list[Origin]:
        return [dump.origin for dump in self.dumps if dump.origin]

    def with_dump(self, new: Contribution) -> "Brought":
        """A dump takes the place of any other release of it, and of other dumps' decisions on its pairs."""
        assert new.origin
        others = (old for old in self.dumps if not (old.origin and old.origin.is_in_series_with(new.origin)))
        return self._replace(
            dumps=frozenset(filter(None, (*(old.without(new.decisions) for old in others), new)))
        )


def _by_file(found: Iterable[Found]) -> list[Found]:
    """Two parties may have searched the same file, each for works of its own."""
    merged: dict[Credit, Found] = {}
    for one in found:
        if other := merged.get(one.file):
            sets = {
                name: value for name, value in structs.asdict(one).items() if isinstance(value, frozenset)
            }
            one = structs.replace(one, **{name: value | getattr(other, name) for name, value in sets.items()})
        merged[one.file] = one
    return [merged[file] for file in sorted(merged)]
