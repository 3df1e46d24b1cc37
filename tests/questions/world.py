"""A small seeded corpus whose truth is known, and every question counted on it in plain Python."""

import json
from collections import Counter, defaultdict
from itertools import combinations
from random import Random
from typing import NamedTuple

from examples import builder

BASE = "https://w3id.org/pith2rdf/id/"
PAPERS, RECORDS, WORKS = 22, 14, 40
OLD, NEW = "2026-07-01T00:00:00Z", "2026-08-19T00:00:00.25Z"
_FLOURISHES = ["", "", " à la Erdős", ' with "quotes" and \\u0041 \\alpha', " 数据 😀", " a|b"]


def _title(number):
    chance = Random(number)
    words = ["".join(chance.choices("abcdefghiklmnoprstuvw", k=7)) for _ in range(5)]
    return " ".join(words).capitalize() + _FLOURISHES[number % len(_FLOURISHES)]


def paper(number):
    name = "hep-th/0205002" if number == 3 else f"{20 + number % 5}01.{number + 1:05}"
    return builder.paper(name, _title(number), f"{2020 + number % 5}-01-15T00:00:00Z")


def documents():
    """Records, some capped, some in two snapshots, whose inbound lists are the other ends' observations."""
    chance, outbound = Random(7), {}
    for citer in range(PAPERS):
        targets = chance.sample(range(WORKS), 7) + [chance.randrange(WORKS)] + ([citer] if citer == 2 else [])
        outbound[citer] = [_observation(chance, citer, 2 * at + 1, work) for at, work in enumerate(targets)]
    outbound[0].append(builder.observation(paper(0), 90, None))
    outbound[1].append(
        builder.observation(paper(1), 91, "Mixed up", cited_paper=paper(20), arxiv_id="1901.00001")
    )
    outbound[5].append(builder.observation(paper(5), 92, "Something new", status="brand_new", year=202))
    outbound[6].append(builder.observation(paper(6), 93, "From the future", year=2031))
    outbound[7].append(builder.observation(paper(7), 94, _title(21), cited_paper=paper(21), year=2005))
    withdrawn = builder.observation(paper(8), 95, _title(9), cited_paper=paper(9))
    outbound[8] = [
        seen for seen in outbound[8] if seen["citation"]["cited_work"]["title"].lower() != _title(9).lower()
    ]

    built = []
    for number in range(RECORDS):
        name = paper(number)["arxiv_id"]
        inbound = [
            s
            for listed in outbound.values()
            for s in listed
            if (s["citation"]["cited_paper"] or {}).get("arxiv_id") == name
        ]
        listed, capped = outbound[number], number % 5 == 4
        shown = listed[:4] if capped else listed
        extra = [withdrawn] if number == 9 else []
        as_of = "2026-08-01T00:00:00Z" if number == 9 else NEW
        built.append(
            builder.record(
                paper(number),
                shown,
                inbound + extra,
                as_of=as_of,
                total=len(listed),
                total_inbound=500 if number == 1 else None,
            )
        )
        if number % 4 == 0:
            gone = builder.observation(paper(number), 77, "A reference that a later snapshot no longer has")
            built.append(builder.record(paper(number), [*listed[:2], gone], as_of=OLD))
    return built


def _observation(chance, citer, index, work):
    title = chance.choice([str, str.lower, str])(_title(work))
    fields = {"checked": chance.random() < 0.6, "status": chance.choice(builder.STATES[:3])}
    if chance.random() < 0.05:
        fields["events"] = [{"type": "retraction", "note": f"é {citer}"}]
    if work == citer or chance.random() < 0.5:
        if work < PAPERS:
            fields["cited_paper"] = paper(work)
        elif work % 2:
            fields["doi"] = f"10.1000/w{work}"
    elif chance.random() < 0.5:
        fields["work_id"] = builder.uuid_for("work", citer, index)
    return builder.observation(paper(citer), index, title, **fields)


class Reference(NamedTuple):
    paper: str
    index: int
    named: str
    title: str | None
    status: str
    year: int | None
    standing: str
    events: tuple
    disagrees: bool


def _iri(work):
    return work if work.startswith(BASE) else f"{BASE}arxiv/{work}"


def _reason(reference):
    if reference.standing == "unavailable":
        return "unavailable"
    return "no_identifier" if "/work/" in reference.named or "/unidentified/" in reference.named else None


class Oracle:
    def __init__(self, records, links):
        self.records, self.links = {}, links
        for record in sorted(records, key=lambda record: record["as_of"]):
            self.records[record["paper"]["arxiv_id"]] = record
        self.papers, self.lists = {name: record["paper"] for name, record in self.records.items()}, []
        for record in self.records.values():
            self.lists.append([self._reference(seen) for seen in record["outbound"] + record["inbound"]])
        references = {one for listed in self.lists for one in listed}

        groups = defaultdict(set)
        for work, title in [(r.named, r.title) for r in references if not r.disagrees] + [
            (name, about["title"]) for name, about in self.papers.items()
        ]:
            groups[title.lower() if title and links else work].add(work)
        first = {r.named: (self.papers[r.paper]["submitted_at"], r.paper, r.index) for r in references}
        self.same = {
            work: min(group, key=lambda one: (one.startswith(BASE), "/doi/" not in one, first.get(one, ())))
            for group in groups.values()
            for work in group
        }
        self.all_references = references
        self.references = {one for one in references if not (links and one.index == 95)}
        self.cites, self.citers = defaultdict(set), defaultdict(set)
        for one in self.references:
            self.cites[one.paper].add(self.work(one))
            self.citers[self.work(one)].add(one.paper)

    def _reference(self, seen):
        citation, standing = seen["citation"], seen["standing_notice"]
        work, linked = citation["cited_work"], citation["cited_paper"]
        self.papers |= {end["arxiv_id"]: end for end in (citation["citing_paper"], linked) if end}
        unnamed = f"work/{work['work_id']}" if work["work_id"] else f"unidentified/{seen['observation_id']}"
        named = linked["arxiv_id"] if linked else BASE + (f"doi/{work['doi']}" if work["doi"] else unnamed)
        events = tuple(
            json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            for event in standing["events"]
        )
        return Reference(
            citation["citing_paper"]["arxiv_id"],
            citation["reference_index"],
            named,
            work["title"],
            seen["resolution"]["status"],
            work["year"],
            standing["state"],
            events,
            bool(work["arxiv_id"]),
        )

    def work(self, reference):
        return self.same.get(reference.named, reference.named)

    def own_title(self, work):
        return self.papers.get(work, {}).get("title")

    def title(self, work):
        """The corpus cites a title as it is or in lower case, and the first of these is the cleaner."""
        cited = [one.title for one in self.all_references if self.work(one) == work and one.title]
        return self.own_title(work) or min(cited, default=None)

    def shown_title(self, reference):
        return self.title(self.work(reference))

    def year(self, reference):
        about = self.papers.get(self.work(reference))
        is_plausible = (reference.year or 0) >= 1000
        return int(about["submitted_at"][:4]) if about else reference.year if is_plausible else None

    def standing_of_work(self, work):
        seen = [one for one in self.all_references if self.work(one) == work]
        if any(one.events for one in seen):
            return "has a notice"
        return "not checked" if all(map(_reason, seen)) else "checked"

    def standing_of(self, reference):
        of_work = self.standing_of_work(self.work(reference))
        if of_work == "checked" and _reason(reference):
            return "not checked" if reference.disagrees else "checked through another reference"
        return of_work

    def basis(self, reference):
        return "stated" if reference.named == self.work(reference) else "title"

    def citation(self, citer, named):
        """The reference that names this work, else another to its group."""
        work = self.same.get(named, named)
        mine = [one for one in self.references if one.paper == citer and self.work(one) == work]
        return min(mine, key=lambda one: (one.named != named, one.index))

    def who_cites(self, named):
        rows = []
        for citer in self.citers[self.same.get(named, named)]:
            best = self.citation(citer, named)
            basis = "stated" if best.named == named else "title"
            rows.append((citer, self.own_title(citer), best.index, best.status, basis))
        return sorted(rows)

    def references_of(self, name):
        return sorted(
            (
                one.index,
                self.work(one),
                self.shown_title(one),
                one.status,
                self.basis(one),
                self.standing_of(one),
            )
            for one in self.references
            if one.paper == name
        )

    def shared_references(self, one, other):
        return sorted((work, self.title(work)) for work in self.cites[one] & self.cites[other])

    def most_cited(self):
        return sorted(
            (
                (work, self.title(work), len(by), self.standing_of_work(work), *self.year_and_doi(work))
                for work, by in self.citers.items()
                if by
            ),
            key=lambda row: (-row[2], row[0]),
        )

    def year_and_doi(self, work):
        (year, *_) = (self.year(one) for one in self.all_references if self.work(one) == work)
        if not work.startswith(BASE):
            return year, f"10.48550/arxiv.{work}"
        return year, work.partition("/doi/")[2] or None

    def _pairs(self, groups, only):
        counts = Counter(pair for group in groups for pair in combinations(sorted(group, key=_iri), 2))
        rows = [(b, a, n) if b == only else (a, b, n) for (a, b), n in counts.items() if only in (None, a, b)]
        return sorted(rows, key=lambda row: (-row[2], row[:2]))

    def coupling(self, name=None):
        return self._pairs(self.citers.values(), name)

    def co_citation(self, work=None):
        titles = {one: self.title(one) for one in self.citers}
        return [(*row, titles[row[0]], titles[row[1]]) for row in self._pairs(self.cites.values(), work)]

    def path(self, start, end):
        chains = [[start]]
        for length in range(1, 5):
            chains = [[*chain, step] for chain in chains for step in self.cites.get(chain[-1], ())]
            if found := sorted((length, " > ".join(chain)) for chain in chains if chain[-1] == end):
                return found
        return []

    def by_year(self, work):
        return sorted(
            Counter(int(self.papers[citer]["submitted_at"][:4]) for citer in self.citers[work]).items()
        )

    def resolution(self):
        rows = []
        for name, record in sorted(self.records.items()):
            states = Counter(seen["resolution"]["status"] for seen in record["outbound"])
            known, total = (
                [states.pop(state, 0) for state in builder.STATES],
                record["reference_resolution"]["total_outbound_references"],
            )
            rows.append((name, *known, states.total(), total, total > len(record["outbound"])))
        return rows

    def standing(self, only=None):
        words = (
            "has a notice",
            "possible notice",
            "checked",
            "checked through another reference",
            "not checked",
        )
        rows = []
        for name in [only] if only else sorted(self.records):
            counts = Counter(self.standing_of(one) for one in self.references if one.paper == name)
            unseen = self.records[name]["reference_resolution"]["total_outbound_references"] - counts.total()
            rows.append(
                (
                    name,
                    self.own_title(name),
                    self.standing_of_work(name),
                    *(counts[word] for word in words),
                    max(unseen, 0),
                )
            )
        return rows

    def unchecked(self, only=None):
        return sorted(
            (one.paper, one.index, self.shown_title(one), _reason(one), self.work(one), self.year(one))
            for one in self.references
            if _reason(one) and only in (None, one.paper)
        )

    def flagged(self, only=None):
        ways = defaultdict(list)
        for one in self.references:
            for event in one.events:
                ways[self.work(one), event] += self._ways_from(one)
        order, rows = ["own notice", "flagged", "cites the work", "cites the paper"], []
        for (work, event), found in ways.items():
            nearest = {
                way[0]: way
                for way in sorted(found, key=lambda way: (order.index(way[1]), way[2] or ""), reverse=True)
            }
            rows += [(*way[:4], work, self.title(work), event, *way[4:]) for way in nearest.values()]
        rows = [row for row in rows if only in (None, row[0])]
        return sorted(rows, key=lambda row: (order.index(row[1]), row[0], row[2] or "", row[3] or 0, row[4:]))

    def _ways_from(self, one):
        """Each a paper, its relation, the paper between, the flagged index, the basis and the own index."""
        work = self.work(one)
        yield from [] if work.startswith(BASE) else [(work, "own notice", None, None, "stated", None)]
        yield one.paper, "flagged", None, one.index, "stated", one.index
        for other in self.citers[work]:
            own = self.citation(other, work)
            basis = "stated" if own.named == one.named else "title"
            yield other, "cites the work", one.paper, one.index, basis, own.index
        for other in self.citers.get(one.paper, ()):
            own = self.citation(other, one.paper)
            yield other, "cites the paper", one.paper, one.index, self.basis(own), own.index

    def suspect(self, only=None):
        rows = set()
        for listed in self.lists:
            for one in set(listed) & self.references:
                problems = {
                    "wrong year": one.year in (202, 2031, 2005),
                    "cited twice": any(
                        o.paper == one.paper and o.index != one.index and self.work(o) == self.work(one)
                        for o in listed
                    ),
                    "no title": not one.title,
                    "self-citation": self.work(one) == one.paper,
                    "identifiers disagree": one.disagrees,
                }
                rows |= {
                    (one.paper, one.index, problem, one.title) for problem, holds in problems.items() if holds
                }
        return sorted(row for row in rows if only in (None, row[0]))

    def frontier(self):
        cited = [
            work
            for work, by in self.citers.items()
            if by and not work.startswith(BASE) and work not in self.records
        ]
        return sorted(
            ((work, len(self.citers[work]), self.own_title(work)) for work in cited),
            key=lambda row: (-row[1], row[0]),
        )
