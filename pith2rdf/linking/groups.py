"""Joining works into groups, best-attested first, under the vetoes and a person's decisions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from pith2rdf.documents.identifiers import year_in_arxiv_id
from pith2rdf.linking.votes import MAJORITY, outweighs, prevails

MOST_RIVALS = 32
"""Of the groups in one match, only this many of the best-attested are compared with the rest."""
WELL_ATTESTED = 5
"""A year that this many papers give a group is one of its years, so that titles a year further on fit too."""

IDENTIFIERS = frozenset({"arXiv", "doi"})
_YEAR, _EDITION = "year", "title's year"
_UNDECIDED: frozenset[int] = frozenset()

Values = frozenset[Any]
"""Years are numbers, and the rest is text."""


class Basis(IntEnum):
    """From strong to weak. The names are those of the ontology's concepts."""

    by_identifier = 0
    by_override = 1
    by_title = 2
    by_near_title = 3


class Spelling(NamedTuple):
    """One way in which a work is cited. What is in doubt has been left out."""

    work: int
    identifier: str | None
    """The work's own, if it is clean."""
    source: str
    entry: int | None = None
    papers: int = 0
    with_venue: int = 0
    """How many give a venue beside the title."""
    has_copies: bool = False
    arxiv: str | None = None
    doi: str | None = None
    year: int | None = None
    key: int | None = None
    title: int | None = None
    strength: int = 0
    size: int = 0
    """Of the title, in words."""
    edition: int | None = None
    details: str | None = None


class Candidates(NamedTuple):
    """Works that share an identifier, a title or two near titles, each with the title by which it does."""

    titles: dict[int, int | None]
    reach: int | None = None
    """How many years apart they may be. Works that share an identifier heed only other identifiers."""
    similarity: int | None = None
    is_plain: bool = False
    """The title could be anyone's, so works that fit two rivals do not join each other either."""


class Step(NamedTuple):
    """One direct join."""

    work: int
    other: int
    basis: int
    title: int | None = None
    other_title: int | None = None
    similarity: int | None = None


class Group:
    """Works that are one, and their traits: identifiers, years and details, each kind with its values.

    A kind without values is undecided: rivals with different ones fit the group, and none prevails.
    """

    __slots__ = ("kept_from", "papers", "rival", "traits", "works")

    def __init__(self, work: int, spellings: Sequence[Spelling]) -> None:
        self.works = [work]
        self.papers = sum(spelling.papers for spelling in spellings)
        self.traits = _traits(spellings, self.papers)
        self.rival = 0
        """The papers behind the strongest of the rivals that left it undecided."""
        self.kept_from: set[Group] = set()

    @property
    def is_undecided(self) -> bool:
        return bool(self.rival) and _UNDECIDED in self.traits.values()

    def objection(self, other: "Group", reach: int | None, is_lenient: bool = False) -> str | None:
        """The kind of trait that vetoes joining the two, if any. A lenient one passes over the undecided."""
        if other in self.kept_from:
            return "decision"
        for kind, values in self.traits.items():
            theirs = other.traits.get(kind)
            if theirs is None or (reach is None and kind not in IDENTIFIERS):
                continue
            if (is_lenient or reach is None) and not (values and theirs):
                continue
            if _differ(kind, values, theirs, reach or 0):
                return kind
        return None


def _differ(kind: str, values: Values, others: Values, reach: int) -> bool:
    if not (values and others):
        return values != others
    if kind in IDENTIFIERS:
        return len(values | others) > 1
    if kind == _YEAR:
        return all(abs(year - other) > reach for year in values for other in others)
    return values.isdisjoint(others)


def _traits(spellings: Sequence[Spelling], papers: int) -> dict[str, Values]:
    """A work's own identifier and date stand. Its references can outvote whatever else is said of it."""
    traits: dict[str, Values] = {}
    details: defaultdict[str, int] = defaultdict(int)
    years: defaultdict[int, int] = defaultdict(int)
    own_years, editions = set(), set()
    for one in spellings:
        for identifier in filter(None, (one.identifier, one.arxiv, one.doi)):
            _add(traits, identifier)
        if one.year and one.source == "paper":
            own_years.add(one.year)
        elif one.year:
            years[one.year] += one.papers
        if one.key and one.edition:
            editions.add(one.edition)
            details[f"{_EDITION}:{one.edition}"] += one.papers
        for detail in one.details.split("\n") if one.details else ():
            details[detail] += one.papers
    for detail, count in details.items():
        if not outweighs(papers - count, count):
            _add(traits, detail)
    kept = own_years or {year_in_arxiv_id(arxiv[len("arXiv:") :]) for arxiv in traits.get("arXiv", ())}
    # A year that one paper gives, where others give none, may be its slip.
    if years and not sum(years.values()) == 1 < papers:
        most = max(MAJORITY * bool(own_years), *years.values())
        kept.update(year for year, count in years.items() if not outweighs(most, count))
    if kept or _EDITION in traits:
        traits[_YEAR] = frozenset(kept or editions)
    return traits


def _add(traits: dict[str, Values], trait: str) -> None:
    kind = trait.partition(":")[0]
    traits[kind] = traits.get(kind, _UNDECIDED) | {trait}


class _Verdict(NamedTuple):
    group: Group
    kind: str
    values: Values
    """Those of the rival that prevails, if one does."""
    rival: int
    """If none does, the papers behind the strongest."""


class Groups:
    """The works of one component, which nothing ties to any other."""

    def __init__(self, spellings: dict[int, list[Spelling]]) -> None:
        self.of = {work: Group(work, some) for work, some in spellings.items()}
        self.steps: list[Step] = []
        self.matched: set[int] = set()
        """The works whose titles were good enough to join on, so that their copies are joined too."""

    def keep_apart(self, work: int, other: int) -> None:
        self.of[work].kept_from.add(self.of[other])
        self.of[other].kept_from.add(self.of[work])

    def impose(self, work: int, other: int, basis: Basis) -> None:
        """Join two works whatever their traits, unless a person keeps them apart."""
        if self.of[other] not in self.of[work].kept_from:
            self._merge(self.of[other], self.of[work], keeps_years=True)
            self.steps.append(Step(work, other, basis))

    def learn(self, entry: Spelling) -> None:
        """An entry's year may be a preprint's or an article's, so it replaces no other."""
        group = self.of[entry.work]
        group.papers += 1
        for kind, values in _traits([entry._replace(doi=None)], entry.papers).items():
            group.traits[kind] = _united(kind, group.traits.get(kind, _UNDECIDED), values)

    def join(self, matches: Sequence[Candidates], basis: Basis, anchors: set[int] | None = None) -> None:
        """Make the joins that the matches suggest and nothing vetoes, to any work or only to `anchors`."""
        if len(self.of) == 1 and not anchors:
            # Most components are one work and its copies, with nothing to vote on or to join.
            self.matched.update(*(match.titles for match in matches))
            return
        lined_up = [(match, self.best_first(match.titles)) for match in matches]
        sitting_out = set()
        for group, kind, values, rival in self._vote(lined_up, basis):
            if values or basis is not Basis.by_identifier:
                group.traits[kind], group.rival = values, max(group.rival, rival)
            else:
                # A title may yet settle what the identifiers leave open.
                sitting_out.add(group)
        absent = {work for group in sitting_out for work in group.works}
        for match, works in lined_up:
            works = self._without_undecided(match, [work for work in works if work not in absent])
            joinable = [work for work in works if work in anchors][:MOST_RIVALS] if anchors else []
            if not anchors:
                self.matched.update(works)
            for work in works:
                group = self.of[work]
                fitting = [
                    anchor
                    for anchor in joinable
                    if self.of[anchor] is group or not group.objection(self.of[anchor], match.reach)
                ]
                if fitting:
                    best = max(fitting, key=lambda anchor: (self.of[anchor] is group, self.of[anchor].papers))
                    self._take(match, basis, work, best)
                elif not anchors and len(joinable) < MOST_RIVALS:
                    joinable.append(work)

    def follow_majorities(self, matches: Sequence[Candidates]) -> None:
        """Vote ahead of joining, so that a rare spelling is not lost to a stray that happens to share it."""
        lined_up = [(match, self.best_first(match.titles)) for match in matches]
        for group, kind, values, _ in self._vote(lined_up, Basis.by_title):
            if values:
                group.traits[kind] = values

    def best_first(self, works: Iterable[int]) -> list[int]:
        def rank(work: int) -> tuple[bool, int, bool, int]:
            group = self.of[work]
            return IDENTIFIERS.isdisjoint(group.traits), -group.papers, _YEAR not in group.traits, work

        return sorted(works, key=rank)

    def _take(self, match: Candidates, basis: Basis, work: int, anchor: int) -> None:
        group, other = self.of[work], self.of[anchor]
        # Within a group, only a shared identifier can be better evidence than what joined it.
        if group is not other or (basis is Basis.by_identifier and work != anchor):
            is_attested = group.papers > other.papers or group.papers >= WELL_ATTESTED
            self._merge(other, group, keeps_years=match.reach is None or is_attested)
            titles = match.titles[work], match.titles[anchor]
            self.steps.append(Step(work, anchor, basis, *titles, match.similarity))

    def _without_undecided(self, match: Candidates, works: list[int]) -> list[int]:
        """Those that fit rivals stay together only if they are far more than either."""
        undecided = {group for group in map(self.of.__getitem__, works) if group.is_undecided}
        if not undecided or match.reach is None:
            return works
        if not match.is_plain and outweighs(
            sum(g.papers for g in undecided), max(g.rival for g in undecided)
        ):
            return works
        return [work for work in works if self.of[work] not in undecided]

    def _vote(self, lined_up: list[tuple[Candidates, list[int]]], basis: Basis) -> list[_Verdict]:
        """On each trait that a group lacks, and on which the groups that it fits disagree."""
        seen: dict[str, Values] = {}
        disputed = set()
        for group in {self.of[work] for _, works in lined_up for work in works}:
            for kind, values in group.traits.items():
                if values and seen.setdefault(kind, values) != values:
                    disputed.add(kind)
        if basis is Basis.by_identifier:
            disputed &= IDENTIFIERS
        if not disputed:
            return []
        ballots: defaultdict[tuple[Group, str], dict[Group, int]] = defaultdict(dict)
        for match, works in lined_up:
            groups = list(dict.fromkeys(map(self.of.__getitem__, works)))
            kinds = disputed
            # An identified or much-cited work has versions, and citers give the month or the pages of any.
            if basis is Basis.by_title and (
                not IDENTIFIERS.isdisjoint(groups[0].traits)
                or sum(g.papers for g in groups) >= WELL_ATTESTED * 2
            ):
                kinds = disputed & {*IDENTIFIERS, _YEAR, _EDITION}
            for group in groups:
                if lacking := kinds.difference(group.traits):
                    for other in groups[:MOST_RIVALS]:
                        if other is not group and not group.objection(other, match.reach):
                            for kind in filter(other.traits.get, lacking):
                                ballots[group, kind][other] = match.reach or 0
        outcomes = ((ballot, _outcome(ballot[1], voters)) for ballot, voters in ballots.items())
        return [_Verdict(*ballot, *outcome) for ballot, outcome in outcomes if outcome]

    def _merge(self, group: Group, newcomer: Group, keeps_years: bool) -> None:
        if group is newcomer:
            return
        traits = group.traits
        for kind, values in newcomer.traits.items():
            if kind not in traits:
                traits[kind] = values
            elif traits[kind] != values and (kind != _YEAR or keeps_years):
                traits[kind] = _united(kind, traits[kind], values)
        # The larger of the two goes on, so that no work is moved often.
        if len(group.works) + len(group.kept_from) < len(newcomer.works) + len(newcomer.kept_from):
            group, newcomer = newcomer, group
        group.traits, group.rival = traits, max(group.rival, newcomer.rival)
        group.papers += newcomer.papers
        group.works += newcomer.works
        for work in newcomer.works:
            self.of[work] = group
        for stranger in newcomer.kept_from:
            stranger.kept_from.remove(newcomer)
            stranger.kept_from.add(group)
        group.kept_from |= newcomer.kept_from


def _united(kind: str, values: Values, others: Values) -> Values:
    """Two identifiers of a kind veto as much as any more, so no more are kept."""
    united = sorted(values | others)
    return frozenset(united[:2] if kind in IDENTIFIERS else united)


def _outcome(kind: str, voters: dict[Group, int]) -> tuple[Values, int] | None:
    """A verdict's values and rival, or None if the voters agree."""
    votes, reach = Counter[Values](), min(voters.values())
    for voter in voters:
        votes[voter.traits[kind]] += max(voter.papers, 1)
    if len(votes) == 1:
        return None
    ranked = sorted(votes, key=lambda values: (-votes[values], sorted(values)))
    camps: dict[Values, int] = {}
    for values in ranked[:MOST_RIVALS]:
        camp = next((camp for camp in camps if not _differ(kind, camp, values, reach)), values)
        camps[camp] = camps.get(camp, 0) + votes[values]
    leader, *rivals = sorted(camps, key=camps.__getitem__, reverse=True)
    if not rivals and kind != _YEAR:
        return None
    if prevails(camps[leader], [camps[rival] for rival in rivals]):
        return leader, 0
    return _UNDECIDED, camps[leader]
