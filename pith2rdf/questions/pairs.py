"""The top rows of `coupling` and `co-citation`, without counting every pair.

No SPARQL engine stops early, since a query cannot say that a pair is never more frequent than its rarer
half. The rows are exactly those of the two questions' files.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import heappush, heappushpop
from itertools import chain

from pith2rdf.questions.works import name_of, titles_of
from pith2rdf.stores.store import Store
from pith2rdf.writers.tables import Cell

Pair = tuple[str, str, int]


def top_pairs(
    memberships: Iterable[tuple[str, str]], name: Callable[[str], str], least: int, limit: int | None
) -> list[Pair]:
    """The pairs of items that share the most sets, at least `least`. A membership is an item and a set.

    The lesser item of a pair comes first, and ties are in the order of the items' names.

    >>> top_pairs(["a1", "a2", "b1", "b2", "c2"], str, 1, 2)
    [('a', 'b', 2), ('a', 'c', 1)]
    """
    sets_of: defaultdict[str, set[str]] = defaultdict(set)
    for item, group in memberships:
        sets_of[item].add(group)
    items = sorted((item for item, sets in sets_of.items() if len(sets) >= least), key=name)
    members: defaultdict[str, list[int]] = defaultdict(list)
    for rank, item in enumerate(items):
        for group in sets_of[item]:
            members[group].append(rank)

    best: list[tuple[int, int, int]] = []  # a heap, with the worst pair on top
    for rank, item in enumerate(items if limit != 0 else ()):
        # Items come by name, so a later one must beat the worst pair, not only equal it.
        needed = best[0][0] + 1 if len(best) == limit else least
        if len(sets_of[item]) < needed:
            continue
        # An item that shares as many as are needed shares one outside the largest `needed - 1`.
        by_size = sorted(sets_of[item], key=lambda group: -len(members[group]))
        largest, rest = set(by_size[: needed - 1]), by_size[needed - 1 :]
        for other, count in Counter(chain.from_iterable(members[group] for group in rest)).items():
            if item < items[other] and (shared := count + len(largest & sets_of[items[other]])) >= needed:
                (heappushpop if len(best) == limit else heappush)(best, (shared, -rank, -other))
    return [(items[-one], items[-other], shared) for shared, one, other in sorted(best, reverse=True)]


def _citations(store: Store, least_citers: int) -> Iterator[tuple[str, str]]:
    """Each paper and work, but for those works that have fewer citers."""
    often = f"SELECT ?work WHERE {{ ?work p2r:citerCount ?citers FILTER (?citers >= {least_citers}) }}"
    pattern = f"{{ {often} }} ?paper p2r:citesWork ?work"
    rows = store.rows(f"SELECT DISTINCT ?paper ?work WHERE {{ {pattern} }}")
    papers = store.iris.paper("")
    return ((paper, work) for paper, work in rows if paper.startswith(papers))


def coupled_papers(store: Store, least: int, limit: int | None) -> list[tuple[Cell, ...]]:
    pairs = top_pairs(_citations(store, 2), str, least, limit)
    return [(name_of(one, store.iris), name_of(other, store.iris), shared) for one, other, shared in pairs]


def co_cited_works(store: Store, least: int, limit: int | None) -> list[tuple[Cell, ...]]:
    def name(work: str) -> str:
        return name_of(work, store.iris)

    def pairs_from(floor: int) -> list[Pair]:
        return top_pairs(((work, paper) for paper, work in _citations(store, floor)), name, least, limit)

    floor = least
    if limit:
        ranked = "SELECT ?work ?citers WHERE { ?work p2r:citerCount ?citers FILTER (?citers > 1) }"
        most_cited = store.select(f"{ranked} ORDER BY DESC(?citers) ?work", limit + 1)
        floor = max(least, most_cited[-1][1]) if len(most_cited) > limit else least
    pairs = pairs_from(floor)
    # The most cited works give a count that the top pairs reach. No work with fewer citers can be in one.
    if (reached := pairs[-1][2] if pairs and len(pairs) == limit else least) < floor:
        pairs = pairs_from(reached)
    titles = titles_of(store, {work for pair in pairs for work in pair[:2]})
    return [
        (name(one), name(other), count, titles.get(one), titles.get(other)) for one, other, count in pairs
    ]
