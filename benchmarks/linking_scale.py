"""CPU time and peak memory of the linker alone, on the references of the benchmark corpus.

python -m benchmarks.linking_scale 100000
"""

import resource
import sys
import time
from datetime import UTC, datetime
from random import Random
from tempfile import TemporaryFile

import msgspec

from benchmarks.corpus import Corpus, _noisy, arxiv_id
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
        title = _noisy(title, year, Random(f"{number} {index}"))
        references.append(Reference(paper, cited, index, False, "unresolved", title=title, year=year))
    return Evidence(paper, paper, datetime(2026, 1, 1, tzinfo=UTC), True, [], references)


def main():
    corpus, references = Corpus(int(sys.argv[1]) // REFERENCES_A_RECORD), 0
    with TemporaryFile() as file:
        for number in range(corpus.size):
            document = evidence(corpus, number)
            references += len(document.references)
            file.write(msgspec.json.encode(document) + b"\n")
        del corpus
        file.seek(0)
        start = time.process_time()
        with find_links(map(msgspec.json.Decoder(Evidence).decode, file), IRIS) as links:
            seconds, joined = time.process_time() - start, sum(links.counts.values())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{references:,} references, {joined:,} links, {seconds:.1f} s, {megabytes} MB")


if __name__ == "__main__":
    main()
