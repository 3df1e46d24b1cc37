"""When the papers on one side of a question are so many more that those on the other must have slipped."""

from collections.abc import Collection

MAJORITY = 3
"""Evidence counts against up to this many times as much. A paper's own word counts as this many papers."""


def outweighs(papers: int, rival: int) -> bool:
    return papers >= MAJORITY * max(rival, 1)


def prevails(papers: int, rivals: Collection[int]) -> bool:
    """Whether it is unopposed, or outweighs each rival and is more than all of them together.

    >>> prevails(1, []), prevails(10, [1, 2]), prevails(10, [4]), prevails(3, [1, 1, 1])
    (True, True, False, False)
    """
    return not rivals or (outweighs(papers, max(rivals)) and papers > sum(rivals))
