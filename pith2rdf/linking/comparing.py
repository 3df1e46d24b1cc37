"""Compare: which keys are near each other. A pair of keys is compared once, however often they are cited."""

from pith2rdf.linking.workspace import Workspace
from pith2rdf.titles.near import candidate_pairs, near_similarity

_IN_ORDER = r"""
SELECT unnest(string_split(sort_keys, chr(10))) AS sort_key, key FROM titles
WHERE title = key AND key IN (SELECT key FROM spellings WHERE source != 'notice') ORDER BY ALL
"""
_CANDIDATES = """
SELECT pairs.*, one.text, another.text FROM (SELECT DISTINCT * FROM candidates) AS pairs
JOIN titles AS one ON one.title = pairs.key JOIN titles AS another ON another.title = other ORDER BY 1, 2
"""


def compare_keys(space: Workspace) -> None:
    space.fill("candidates", candidate_pairs(space.rows(_IN_ORDER)), key="INTEGER", other="INTEGER")
    compared = ((key, other, near_similarity(*texts)) for key, other, *texts in space.rows(_CANDIDATES))
    space.fill("near_keys", (pair for pair in compared if pair[2] is not None))
