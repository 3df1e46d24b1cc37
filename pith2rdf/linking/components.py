"""Clustering one component: works that ties, equal keys and near keys connect. This runs on the workers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from pith2rdf.linking.chains import best_chains
from pith2rdf.linking.groups import IDENTIFIERS, MOST_RIVALS, Basis, Candidates, Group, Groups, Spelling, Step
from pith2rdf.linking.matching import is_plain, reach_of, title_matches, titles_of
from pith2rdf.linking.rows import Row
from pith2rdf.linking.votes import outweighs, prevails


class Tie(IntEnum):
    """What ties works together, other than their titles."""

    SAME = 0
    DIFFERENT = 1
    DEBRIS = 2
    MEANT = 3
    DOI = 4
    WORK_ID = 5
    ENDS = 6
    ENTRY = 7
    """A catalogue gives an arXiv id and a DOI together."""


NEAR = len(Tie)
"""In place of a tie's kind, this marks a pair of near keys."""
_IN_DATA = ("reference", "paper", "meant")
_LOOKED_UP = ("bare entry", "notice")


def cluster_components(components: list[tuple[list[Row], list[Row]]]) -> tuple[list[Row], ...]:
    """From the spellings and the ties of each, to the links, the fits and the strays of all."""
    links: list[Row] = []
    fits: list[Row] = []
    strays: list[Row] = []
    for spellings, ties in components:
        component = Component(list(map(Spelling._make, spellings)), ties)
        links += component.links()
        fits += component.fits()
        strays += component.strays
    return links, fits, strays


class Component:
    """The data is joined first, from the strongest evidence to the weakest. Catalogues only add to that."""

    def __init__(self, spellings: list[Spelling], ties: Sequence[Row]) -> None:
        self._spellings = spellings
        self._ties: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
        self._near = sorted((row[1:] for row in ties if row[0] == NEAR), key=lambda row: -row[2])
        for kind, tie, work, _ in ties:
            self._ties[kind].setdefault(tie, []).append(work)
        by_work = defaultdict(list)
        for one in spellings:
            # At first, an entry says no more of its work than its identifier.
            blank = Spelling(one.work, one.identifier, one.source) if one.source == "entry" else one
            by_work[one.work].append(blank)
        self._groups = groups = Groups(by_work)
        self.strays: list[Row] = []
        """Each work that one paper cites against a majority, with what is wrong."""

        for work, other in self._ties[Tie.SAME].values():
            groups.impose(work, other, Basis.by_override)
        for work, other in self._ties[Tie.DIFFERENT].values():
            groups.keep_apart(work, other)
        for work, other in self._ties[Tie.DEBRIS].values():
            groups.impose(work, other, Basis.by_identifier)
        self._join_ties(Tie.MEANT, Tie.DOI, Tie.WORK_ID)
        self._join_titles(_by_key(one for one in spellings if one.entry is None))
        self._join_ties(Tie.ENDS)
        if entries := [one for one in spellings if one.source == "entry"]:
            for entry in entries:
                groups.learn(entry)
            self._join_ties(Tie.ENTRY)
            by_key = _by_key(one for one in spellings if one.source not in _LOOKED_UP)
            self._join_titles(by_key, entries)

    def _join_ties(self, *kinds: Tie) -> None:
        if matches := [
            Candidates(dict.fromkeys(works)) for kind in kinds for works in self._ties[kind].values()
        ]:
            self._groups.join(matches, Basis.by_identifier)

    def _join_titles(self, by_key: dict[int, list[Spelling]], entries: Sequence[Spelling] = ()) -> None:
        groups, anchors = self._groups, {entry.work for entry in entries}
        keys = {entry.key for entry in entries} if entries else by_key.keys()
        matches = [match for key, some in by_key.items() if key in keys for match in title_matches(some)]
        near = [pair for pair in self._near if pair[0] in keys or pair[1] in keys]
        if near and not entries:
            groups.follow_majorities([*matches, *self._near_matches(near, by_key, anchors)])
        groups.join(matches, Basis.by_title, anchors)
        if not entries:
            self.strays = [
                stray for match in matches if len(match.titles) > 1 for stray in self._strays(match)
            ]
        if near:
            groups.join(self._near_matches(near, by_key, anchors), Basis.by_near_title, anchors)

    def _near_matches(
        self, pairs: list[Row], by_key: dict[int, list[Spelling]], anchors: set[int]
    ) -> list[Candidates]:
        """One work speaks for each group with a key, or a much-cited work would come with every typo."""
        groups, speakers, reach = self._groups, {}, {}
        for key, some in by_key.items():
            if not is_plain(some):
                titles = titles_of(some)
                ranked = sorted(groups.best_first(titles), key=lambda work: work not in anchors)
                firsts = {groups.of[work]: work for work in reversed(ranked)}
                speakers[key] = {
                    work: titles[work] for work in groups.best_first(firsts.values())[:MOST_RIVALS]
                }
                reach[key] = reach_of(some[0])
        return [
            Candidates(speakers[other] | speakers[key], min(reach[key], reach[other]), similarity)
            for key, other, similarity in pairs
            if key in speakers and other in speakers
        ]

    def _strays(self, match: Candidates) -> Iterator[Row]:
        groups = self._groups.of
        leader = max(map(groups.__getitem__, match.titles), key=lambda group: group.papers)
        for work in match.titles:
            if groups[work].papers == 1 and outweighs(leader.papers, 1) and not leader.is_undecided:
                kind = groups[work].objection(leader, match.reach)
                if kind in IDENTIFIERS and not groups[work].is_undecided:
                    yield work, "unusual identifier for its title"
                elif kind == "year" and not groups[work].is_undecided:
                    yield work, "wrong year"

    def _groups_in_data(self) -> set[Group]:
        return {self._groups.of[one.work] for one in self._spellings if one.source in _IN_DATA}

    def links(self) -> Iterator[Row]:
        groups, steps = self._groups, defaultdict(list)
        for step in groups.steps:
            steps[groups.of[step.work]].append(step)
        originals = {one.work: one.title for one in self._spellings if one.has_copies}
        for group in self._groups_in_data():
            first = min(group.works)
            if first in originals and (first in groups.matched or steps[group]):
                yield first, *Step(first, first, Basis.by_title, None, originals[first], 100)
            if steps[group]:
                yield from ((first, *step) for step in best_chains(first, steps[group]))

    def fits(self) -> Iterator[Row]:
        """The works that have the title of an entry without an identifier, or of a notice, and no veto.

        These join nothing. A notice may be about any work that it fits, but an entry describes only one.
        """
        sought = [one for one in self._spellings if one.source in _LOOKED_UP and one.key]
        if not sought:
            return
        groups, in_data = self._groups.of, self._groups_in_data()
        by_key = _by_key(one for one in self._spellings if one.source not in _LOOKED_UP)
        near = defaultdict(list)
        for key, other, _ in self._near:
            near[key].append(other)
            near[other].append(key)
        for one in sought:
            keys = {Basis.by_title: [one.key], Basis.by_near_title: near[one.key] * (one.source != "notice")}
            for basis, some in keys.items():
                fitting = {
                    groups[other.work]: other.work
                    for other in (other for key in some for other in by_key.get(key, ()))
                    if groups[other.work] in in_data
                    and _fits(one, groups[one.work], other, groups[other.work])
                }
                ranked = sorted(fitting, key=lambda group: -group.papers)
                if ranked and one.source != "notice":
                    ranked = ranked[: prevails(ranked[0].papers, [group.papers for group in ranked[1:]])]
                yield from ((fitting[group], one.entry, basis) for group in ranked)
                if fitting:
                    break


def _by_key(spellings: Iterable[Spelling]) -> dict[int, list[Spelling]]:
    found = defaultdict(list)
    for one in spellings:
        if one.key:
            found[one.key].append(one)
    return found


def _fits(sought: Spelling, its_group: Group, spelling: Spelling, group: Group) -> bool:
    if is_plain([sought]) and not (sought.year and sought.year == spelling.year):
        return False
    return not its_group.objection(group, reach_of(sought), is_lenient=True)
