"""CPU time and peak memory of linking and of working out the facts, on the benchmark corpus.

python -m benchmarks.linking_scale 100000
"""

import pickle
import resource
import sys
import time
from datetime import UTC, datetime
from random import Random
from tempfile import TemporaryFile

from benchmarks.corpus import Corpus, arxiv_id, noisy
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import Evidence, Reference
from pith2rdf.mapping.iris import Iris

IRIS = Iris()
REFERENCES_A_RECORD = 46


def evidence(corpus, number):
    paper, references = IRIS.paper(arxiv_id(number)), []
    for index, work, style in corpus._references(number):
        title, year, linked = corpus.work(work)
        named = style in ("exact", "linked")
        cited = IRIS.paper(linked["arxiv_id"]) if named else IRIS.unidentified(f"{number}-{index}")
        title = noisy(title, year, Random(f"{number} {index}"))
        said = {"title": title, "year": year, "observation": IRIS.observation(f"{number:032}{index:032}")}
        references.append(Reference(paper, cited, index, False, "unresolved", **said))
    return Evidence(paper, paper, datetime(2026, 1, 1, tzinfo=UTC), True, [], references)


def main():
    corpus, references = Corpus(int(sys.argv[1]) // REFERENCES_A_RECORD), 0
    with TemporaryFile() as file:
        for number in range(corpus.size):
            document = evidence(corpus, number)
            references += len(document.references)
            pickle.dump(document, file)
        size = corpus.size
        del corpus
        file.seek(0)
        start = time.process_time()
        with find_links((pickle.load(file) for _ in range(size)), IRIS) as links:
            linked, joined = time.process_time(), sum(links.counts.values())
            nodes = sum(1 for batch in links.derived_nodes() for _ in batch)
        described = time.process_time()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"{references:,} references, {joined:,} links, {linked - start:.1f} s, "
        f"then {nodes:,} nodes in {described - linked:.1f} s, {megabytes} MB"
    )


if __name__ == "__main__":
    main()
