"""How each work in a group is tied to its representative."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from pith2rdf.linking.groups import Basis, Step


def best_chains(representative: int, steps: Iterable[Step]) -> Iterator[Step]:
    """Each work's first step on its strongest chain, with the chain's weakest basis and similarity."""
    arriving: defaultdict[int, list[Step]] = defaultdict(list)
    for step in steps:
        arriving[step.other].append(step)
        arriving[step.work].append(
            Step(step.other, step.work, step.basis, step.other_title, step.title, step.similarity)
        )

    reached: set[int] = set()
    start = Step(representative, representative, Basis.by_identifier)
    queue = [(start.basis, 0, 0, start)]
    queued = 0
    while queue:
        basis, length, _, chain = heappop(queue)
        if chain.work in reached:
            continue
        reached.add(chain.work)
        if length:
            yield chain
        for step in arriving.pop(chain.work, ()):
            if step.work not in reached:
                weakest = max(basis, step.basis)
                lowest = min(filter(None, (chain.similarity, step.similarity)), default=None)
                queued += 1
                longer = Step(step.work, step.other, weakest, step.title, step.other_title, lowest)
                heappush(queue, (weakest, length + 1, queued, longer))
