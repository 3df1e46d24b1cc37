"""Cluster: matches to groups, and then the entries of catalogues and lists to those groups.

Works that no chain of ties, equal keys and near keys connects cannot bear on each other. So the corpus is cut
into such components, and Python holds a few at a time.
"""

import mmap
from collections.abc import Iterator

from pith2rdf.batches import batched
from pith2rdf.linking.components import NEAR, cluster_components
from pith2rdf.linking.groups import Step
from pith2rdf.linking.workspace import Row, Run, Workspace
from pith2rdf.scratch import needing_room

_COMPONENTS_IN_A_TASK = 500

_EDGES = """
CREATE TABLE first_works AS SELECT key, min(work) AS first FROM spellings WHERE key IS NOT NULL GROUP BY key;

CREATE TABLE edges AS
SELECT work, first FROM spellings JOIN first_works USING (key) WHERE work != first OR has_copies
UNION SELECT work, min(work) OVER (PARTITION BY kind, tie) FROM ties
UNION SELECT one.first, another.first FROM near_keys JOIN first_works AS one USING (key)
      JOIN first_works AS another ON another.key = other;
"""
_SPELLINGS = """
SELECT component, spellings.* FROM spellings JOIN components USING (work)
ORDER BY component, papers DESC, work, title, year, entry, source
"""
_TIES = f"""
SELECT component, kind, tie, work, NULL FROM ties JOIN components USING (work)
UNION ALL SELECT component, {NEAR}, key, other, similarity
FROM near_keys JOIN first_works USING (key) JOIN components ON work = first
ORDER BY ALL
"""

# The row of a representative is there for its copies.
_LINKS = """
INSERT INTO links BY NAME FROM placed WHERE work != representative;
INSERT INTO links BY NAME SELECT copies.work, placed.* EXCLUDE (work) REPLACE (copies.title AS title)
FROM copies JOIN placed ON placed.work = original;

INSERT INTO members SELECT work, coalesce(representative, work), coalesce(basis + 1, 0)
FROM works LEFT JOIN links USING (work);

INSERT INTO matches
SELECT target, entry, min(doubt) FROM (
    SELECT target, entry, greatest(doubt, 1) AS doubt FROM mentions JOIN members USING (work)
    WHERE source = 'entry'
      AND target IN (SELECT target FROM members JOIN works USING (work) WHERE source < 'named'::source)
    UNION ALL SELECT target, entry, basis + 1 FROM (
        FROM fitting
        UNION ALL SELECT copies.work, entry, basis FROM fitting JOIN copies ON original = fitting.work
    ) JOIN members USING (work)
) GROUP BY ALL;

INSERT INTO problems SELECT observation, problem FROM strays JOIN mentions USING (work);
"""


def cluster(space: Workspace, run: Run) -> None:
    space.run(_EDGES)
    space.fill("components", _components(space), work="INTEGER", component="INTEGER")
    ties_of = space.beside(_TIES)
    with (
        space.filling("placed", **dict.fromkeys(("representative", *Step._fields), "INTEGER")) as place,
        space.filling("fitting", work="INTEGER", entry="INTEGER", basis="INTEGER") as fit,
        space.filling("strays", work="INTEGER", problem="VARCHAR") as doubt,
    ):
        components = ((spellings, ties_of(number)) for number, spellings in space.groups(_SPELLINGS))
        for tables in run(cluster_components, batched(components, _COMPONENTS_IN_A_TASK)):
            for add, rows in zip((place, fit, doubt), tables, strict=True):
                for row in rows:
                    add(row)
    space.run(_LINKS)


def _components(space: Workspace) -> Iterator[Row]:
    """Each work on an edge, with its component. The union-find lies in a file, where 0 means no edge."""
    ((size,),) = space.rows("SELECT count(*) + 1 FROM works")
    with needing_room(space.folder), (space.folder / "parents").open("w+b") as file:
        # Written out, as a full disk under a sparse file would end the process.
        file.writelines(bytes(4096) for _ in range(4 * size // 4096 + 1))
        file.flush()
        with mmap.mmap(file.fileno(), 0) as mapped, memoryview(mapped).cast("i") as parents:

            def find(work: int) -> int:
                while (parent := parents[work] or work) != work:
                    parents[work] = work = parents[parent]
                return work

            for edge in space.rows("FROM edges"):
                one, other = map(find, edge)
                parents[one] = parents[other] = min(one, other)
            yield from ((work, find(work)) for work in range(size) if parents[work])
