"""Joining numbered works into groups, under the vetoes and a person's decisions."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from pith2rdf.linking.vetoes import (
    Profile,
    anything_clashes,
    combined,
    combined_by_identifier,
    details_clash,
    identifiers_clash,
    years_clash,
)
from pith2rdf.titles.rules import Cited, rule

MOST_RIVALS = 8
"""A title or identifier that more identified works than this share is generic, and joins none."""
MOST_PROFILES = 200
MOST_ANCHORS = 32

_TITLE = "Tidal heating of icy moons"


class Basis(IntEnum):
    """From strong to weak. The names are those of the ontology's concepts."""

    by_identifier = 0
    by_override = 1
    by_title = 2
    by_near_title = 3


class Member(NamedTuple):
    """A work in a match: a set of works that share an identifier, a title or a pair of near titles."""

    work: int
    title: int | None = None
    similarity: int | None = None


class Step(NamedTuple):
    """One direct join."""

    work: int
    other: int
    basis: int
    title: int | None = None
    other_title: int | None = None
    similarity: int | None = None


class Groups:
    """A union-find in which a group is named by its lowest work. It holds numbers only, never text."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._profiles = list(profiles)
        self._parents = array("i", range(len(self._profiles)))
        self._torn = bytearray(len(self._profiles))
        self._kept_from: dict[int, set[int]] = {}

    def find(self, work: int) -> int:
        parents = self._parents
        while (parent := parents[work]) != work:
            parents[work] = parents[parent]
            work = parents[work]
        return work

    def memberships(self) -> Iterator[tuple[int, int, bool]]:
        """Work, group and whether that is torn, but not for the work that names an untorn group."""
        for work in range(len(self._parents)):
            group = self.find(work)
            if group != work or self._torn[group]:
                yield work, group, bool(self._torn[group])

    def declare_same(self, work: int, other: int) -> Step:
        self._merge(self.find(work), self.find(other), combined)
        return Step(work, other, Basis.by_override)

    def declare_different(self, work: int, other: int) -> None:
        group, other_group = self.find(work), self.find(other)
        self._kept_from.setdefault(group, set()).add(other_group)
        self._kept_from.setdefault(other_group, set()).add(group)

    def join_spellings(self, pairs: Iterable[tuple[int, int]]) -> Iterator[Step]:
        """Without debris each pair would have been one work, so only a person's word keeps it apart."""
        for work, meant in pairs:
            group, other = self.find(work), self.find(meant)
            if other not in self._kept_from.get(group, ()):
                self._merge(group, other, combined_by_identifier)
                yield Step(work, meant, Basis.by_identifier)

    def join(self, matches: Callable[[], Iterable[list[Member]]], basis: Basis) -> Iterator[Step]:
        """Make the joins that `matches` suggests. It is read twice, and must come in a fixed order."""
        by_identifier = basis is Basis.by_identifier
        clashes = identifiers_clash if by_identifier else anything_clashes
        combine = combined_by_identifier if by_identifier else combined
        if by_identifier:
            self._mend_torn()
        self._find_torn(matches(), clashes, basis)
        for members in matches():
            anchors: list[Member] = []
            for member in self._surest_first(members):
                anchor = self._anchor_for(member, anchors, clashes)
                if anchor is None:
                    if len(anchors) < MOST_ANCHORS:
                        anchors.append(member)
                elif anchor.work != member.work:
                    self._merge(self.find(anchor.work), self.find(member.work), combine)
                    yield Step(member.work, anchor.work, basis, member.title, anchor.title, member.similarity)
        if by_identifier:
            # A title may yet settle what the identifiers left open.
            self._mend_torn()

    def _mend_torn(self) -> None:
        self._torn = bytearray(len(self._torn))

    @rule(
        "Coin toss",
        "A work that fits two others which veto each other joins neither. A title or identifier that more "
        f"than {MOST_RIVALS} identified works share joins nothing.",
        different=[
            (_TITLE, Cited(_TITLE, doi="10.5555/1"), Cited(_TITLE, doi="10.5555/2")),
            (_TITLE, Cited(_TITLE, 2010), Cited(_TITLE, 2020)),
        ],
    )
    def _find_torn(
        self, matches: Iterable[list[Member]], clashes: Callable[[Profile, Profile], bool], basis: Basis
    ) -> None:
        """Mark each group that fits two others which cannot both be right: joining either is a coin toss."""
        suitors: list[Profile | None] = [None] * len(self._profiles)
        for members in matches:
            groups = {self.find(member.work) for member in members}
            profiles = sorted({self._profiles[group] for group in groups})
            if len(profiles) == 1:
                continue
            identified = sum(bool(profile.arxiv or profile.doi) for profile in profiles)
            if identified > MOST_RIVALS or len(profiles) > MOST_PROFILES:
                for group in groups:
                    self._torn[group] = True
                continue
            heed_years = basis is not Basis.by_identifier
            # An identified or much-cited work has versions, and citers give the month of any.
            is_obscure = not identified and len(groups) <= MOST_RIVALS
            heed_details = basis is Basis.by_near_title or (heed_years and is_obscure)
            fitting = {
                own: [other for other in profiles if other != own and not clashes(own, other)]
                for own in profiles
            }
            for group in groups:
                own = self._profiles[group]
                for suitor in fitting[own]:
                    earlier = suitors[group] or suitor
                    if earlier != suitor and (
                        identifiers_clash(earlier, suitor)
                        or (heed_years and not own.years and years_clash(earlier, suitor))
                        or (heed_details and details_clash(earlier, suitor))
                    ):
                        self._torn[group] = True
                        break
                    suitors[group] = suitor if earlier == suitor else combined(earlier, suitor)

    def _surest_first(self, members: list[Member]) -> list[Member]:
        """Identified works, then the most cited year, so that one stray year cannot claim a group."""
        found = [
            (self._profiles[group], member)
            for member in members
            if not self._torn[group := self.find(member.work)]
        ]
        votes = Counter(profile.years for profile, _ in found)

        def doubt(entry: tuple[Profile, Member]) -> tuple[object, ...]:
            profile, member = entry
            return not profile.arxiv, not profile.doi, not profile.years, -votes[profile.years], member.work

        return [member for _, member in sorted(found, key=doubt)]

    def _anchor_for(
        self, member: Member, anchors: list[Member], clashes: Callable[[Profile, Profile], bool]
    ) -> Member | None:
        group = self.find(member.work)
        for anchor in anchors:
            other = self.find(anchor.work)
            if other == group or not (
                other in self._kept_from.get(group, ())
                or clashes(self._profiles[group], self._profiles[other])
            ):
                return anchor
        return None

    def _merge(self, group: int, other: int, combine: Callable[[Profile, Profile], Profile]) -> None:
        if group == other:
            return
        kept, gone = sorted((group, other))
        self._parents[gone] = kept
        self._profiles[kept] = combine(self._profiles[kept], self._profiles[gone])
        for stranger in self._kept_from.pop(gone, ()):
            self._kept_from[stranger].remove(gone)
            self.declare_different(kept, stranger)
