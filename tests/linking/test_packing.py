from datetime import UTC, datetime

from pith2rdf.linking.evidence import Evidence, Reference, pack_evidence
from pith2rdf.linking.reading import title_line
from pith2rdf.mapping.iris import Iris


def citing(*titles):
    paper = Iris().paper("2505.21661")
    references = [
        Reference(paper, f"{paper}/ref/{index}", index, False, "unresolved", title=title)
        for index, title in enumerate(titles)
    ]
    return Evidence(f"{paper}/record", paper, datetime(2026, 1, 1, tzinfo=UTC), True, [], references)


def test_only_titles_that_an_earlier_snapshot_lacks_are_read():
    kept = 'A "quoted"\ttitle\r\nover two lines\u2028\x1f'
    earlier = pack_evidence(citing("A title that was dropped", kept))
    later = citing(kept, "A title that was added")
    afresh = pack_evidence(later)
    title_line.cache_clear()

    assert pack_evidence(later, earlier) == afresh
    assert title_line.cache_info().misses == 1
