"""Compare: which keys are near each other. A pair of keys is compared once, however often they are cited."""

from itertools import chain

from pith2rdf.batches import batched
from pith2rdf.linking.matching import near_among
from pith2rdf.linking.workspace import Run, Workspace
from pith2rdf.titles.near import candidate_pairs

_PAIRS_IN_A_TASK = 500
_IN_ORDER = r"""
SELECT unnest(string_split(sort_keys, chr(10))) AS sort_key, key FROM titles
WHERE title = key AND key IN (SELECT key FROM spellings WHERE source != 'notice') ORDER BY ALL
"""


def compare_keys(space: Workspace, run: Run) -> None:
    space.fill("candidates", candidate_pairs(space.rows(_IN_ORDER)), key="INTEGER", other="INTEGER")
    texts = ("text", "titles ON title = t.key"), ("titles.text AS other_text", "titles ON title = other")
    pairs = space.joined("candidates", "SELECT DISTINCT * FROM candidates", *texts)
    tasks = batched(space.rows(f"FROM {pairs} ORDER BY key, other"), _PAIRS_IN_A_TASK)
    space.fill("near_keys", chain.from_iterable(run(near_among, tasks)))
