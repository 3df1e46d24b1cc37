"""A seeded corpus of citation records: valid digests, a skewed citation graph, noisy titles.

The mix follows the real files: about 46 references a record; 16% verified_exact, 42% verified_fuzzy and
42% unresolved; a quarter with an arXiv id; six in ten checked for retraction. Files are
canonical JSON, as Pith serves them.

    python -m benchmarks.corpus 1000 corpus/
"""

import json
import sys
from collections import defaultdict
from functools import lru_cache
from itertools import product
from pathlib import Path
from random import Random

from examples import builder

CAP = 100
_SYLLABLES = [c + v for c, v in product("bcdfghklmnprstvz", "aeiou")]
_VOCABULARY = ["".join(Random(rank).choices(_SYLLABLES, k=2 + rank % 3)) for rank in range(20_000)]
_JOINTS = ("for", "of", "with", "and", "in")


def arxiv_id(number):
    return f"{18 + number % 8}{1 + number // 8 % 12:02}.{number // 96 + 1:05}"


class Corpus:
    """Works are numbered. The even ones are arXiv papers, and the first `size` of those have records."""

    def __init__(self, size, seed=0, week=0):
        """In a later `week` Pith has looked again, so every clock and every digest differs."""
        self.size, self.seed, self.week = size, seed, week
        self.work = lru_cache(50_000)(self._work)
        self.inbound = defaultdict(list)
        for citer in range(size):
            for index, work, style in self._references(citer)[:CAP]:
                if style in ("exact", "linked") and work // 2 < size:
                    self.inbound[work // 2].append((citer, index, work, style))

    def _work(self, work):
        chance = Random(f"{self.seed} work {work}")
        words = [
            _VOCABULARY[int(len(_VOCABULARY) ** chance.random()) - 1] for _ in range(chance.randint(6, 11))
        ]
        words.insert(chance.randint(2, 4), chance.choice(_JOINTS))
        title = " ".join(words).capitalize() + (" à la Erdős" if chance.random() < 0.02 else "")
        if work % 2:
            return title, chance.randint(1985, 2025), None
        name = arxiv_id(work // 2)
        return (
            title,
            2000 + int(name[:2]),
            builder.paper(name, title, f"20{name[:2]}-{name[2:4]}-15T12:00:00Z"),
        )

    def _references(self, citer):
        chance = Random(f"{self.seed} references {citer}")
        listed = []
        for index in range(1, 2 + min(int(chance.lognormvariate(3.72, 0.5)), 250)):
            # The fourth power gives a few classics and a long tail of works that are cited once.
            work = int(40 * self.size * chance.random() ** 4)
            weights = (30, 15, 28, 27) if work % 2 == 0 else (0, 0, 55, 45)
            listed.append((index, work, chance.choices(("exact", "linked", "fuzzy", "raw"), weights)[0]))
        return listed

    def _observation(self, citer, index, work, style):
        chance = Random(f"{self.seed} observation {citer} {index}")
        title, year, paper = self.work(work)
        fields = {"year": year if chance.random() < 0.82 else None}
        if style in ("exact", "fuzzy"):
            fields |= {
                "status": f"verified_{style}",
                "checked": True,
                "work_id": builder.uuid_for("work", citer, index),
                "resolver": "arxiv_id" if paper and style == "exact" else "raw_fallback",
                "metadata_source": "arxiv_reference" if style == "exact" else "raw_reference",
            }
        if style == "exact":
            fields |= {
                "arxiv_id": paper["arxiv_id"],
                "doi": f"10.48550/arxiv.{paper['arxiv_id']}" if index % 3 == 0 else None,
            }
        if style in ("exact", "linked"):
            fields["cited_paper"] = paper
        day = 1 + citer % 15 + 7 * self.week
        seen = f"2026-08-{day:02}T{citer % 24:02}:{index % 60:02}:00.{chance.randrange(10**6):06}Z"
        return builder.observation(
            self.work(2 * citer)[2], index, noisy(title, year, chance), seen=seen, **fields
        )

    def record(self, number):
        listed, citers = self._references(number), self.inbound[number]
        return builder.record(
            self.work(2 * number)[2],
            [self._observation(number, *reference) for reference in listed[:CAP]],
            [self._observation(*reference) for reference in citers[:CAP]],
            as_of=f"2026-08-{19 + 7 * self.week}T00:00:00Z",
            total=len(listed),
            total_inbound=len(citers),
        )

    def write(self, folder, shares=1, share=0):
        """Write the records, or one of several shares of them. Returns how many references they list."""
        folder.mkdir(parents=True, exist_ok=True)
        references = 0
        for number in range(share, self.size, shares):
            record = self.record(number)
            references += len(record["outbound"])
            text = json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            (folder / f"{arxiv_id(number)}.citation-record.json").write_text(text, "utf-8")
        return references


def noisy(title, year, chance, typos=True):
    """What extraction from a PDF does to a title."""
    at, roll = chance.randrange(8, len(title) - 4), chance.random()
    if roll < 0.15:
        return f"{title[:at]}- {title[at:]}"
    if roll < 0.22:
        return f"{title}, {year}"
    if roll < 0.27:
        return f"{title}.In Proceedings of the International Conference on Systems"
    if roll < 0.30 and typos:
        return title[:at] + title[at + 1 :]
    if roll < 0.32:
        return None
    return title.title() if roll < 0.6 and "\\" not in title else title


if __name__ == "__main__":
    Corpus(int(sys.argv[1])).write(Path(sys.argv[2]))
