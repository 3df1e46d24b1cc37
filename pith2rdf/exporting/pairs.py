"""Counting the pairs of items that share sets, in DuckDB and within its memory limit.

Pairs grow with the square of a set, so they are counted for some items at a time. Whenever too many have been
found, the least weight that is kept rises, and later items are compared through fewer of their sets.
"""

from pith2rdf.linking.workspace import Workspace

_LEAST_ROUND = 2_000_000
"""How many comparisons a round makes. Each round reads all memberships, so it makes at least as many."""

# `place` ranks the sets of an item, with the largest first.
_NUMBER = """
CREATE TABLE items AS SELECT item AS iri, row_number() OVER (ORDER BY item) AS item
FROM (SELECT DISTINCT item FROM ({memberships}));

CREATE TABLE sets AS SELECT set AS iri, row_number() OVER () AS set, size
FROM (SELECT set, count(*) AS size FROM ({memberships}) GROUP BY set);

CREATE TABLE memberships AS
SELECT items.item, sets.set, size, row_number() OVER (PARTITION BY items.item ORDER BY size DESC) AS place
FROM ({memberships}) AS given JOIN items ON items.iri = given.item JOIN sets ON sets.iri = given.set;

CREATE TABLE pairs (one BIGINT, other BIGINT, weight BIGINT)
"""
_END_OF_ROUND = """
SELECT max(item) FROM (
    SELECT item, sum(cost) OVER (ORDER BY item) - cost AS before
    FROM (
        SELECT item, sum(size) AS cost FROM memberships WHERE item > {done} AND place >= {least} GROUP BY item
    )
) WHERE before < {comparisons}
"""
# An item that shares `least` sets with another shares one outside its `least - 1` largest.
_ROUND = """
CREATE OR REPLACE TABLE met_pairs AS
SELECT own.item AS one, its.item AS other, count(*) AS weight
FROM memberships AS own JOIN memberships AS its ON own.set = its.set AND own.item < its.item
WHERE own.item > {done} AND own.item <= {end} AND own.place >= {least} GROUP BY ALL;

INSERT INTO pairs SELECT one, other, sum(weight) FROM (
    FROM met_pairs UNION ALL
    SELECT one, other, 1 FROM met_pairs JOIN memberships AS own ON own.item = one AND own.place < {least}
    SEMI JOIN memberships AS its ON its.item = other AND its.set = own.set
) GROUP BY one, other HAVING sum(weight) >= {least}
"""
_WEIGHT_THAT_OVERFLOWS = """
SELECT max(weight) FROM (
    SELECT weight, sum(count(*)) OVER (ORDER BY weight DESC) AS heavier FROM pairs GROUP BY weight
) WHERE heavier > {most}
"""
_EDGES = """
CREATE TABLE edges AS SELECT first.iri AS source, second.iri AS target, weight AS value
FROM pairs JOIN items AS first ON first.item = one JOIN items AS second ON second.item = other
"""


def count_pairs(space: Workspace, memberships: str, least: int, most: int) -> int:
    """Make the table `edges` of the pairs that share `least` sets, and return `least`.

    If they are over `most`, use and return the lowest weight that fits.
    `memberships` is a query for distinct rows of an `item` and a `set`.
    """

    def value(sql: str) -> int | None:
        ((found,),) = space.rows(sql)
        return None if found is None else int(found)

    space.run(_NUMBER.format(memberships=memberships))
    done, comparisons = 0, max(_LEAST_ROUND, value("SELECT count(*) FROM memberships") or 0)
    while end := value(_END_OF_ROUND.format(done=done, least=least, comparisons=comparisons)):
        space.run(_ROUND.format(done=done, end=end, least=least))
        done = end
        if too_light := value(_WEIGHT_THAT_OVERFLOWS.format(most=most)):
            least = too_light + 1
            space.run(f"CREATE OR REPLACE TABLE pairs AS FROM pairs WHERE weight >= {least}")
    space.run(_EDGES)
    return least
