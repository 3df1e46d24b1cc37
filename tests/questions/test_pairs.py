"""The top pairs, against counting every pair."""

from itertools import combinations
from random import Random

import pytest

from pith2rdf.questions.pairs import top_pairs


def _backwards(item):
    return item[::-1]


@pytest.mark.parametrize("seed", range(60))
def test_the_top_pairs_are_the_first_of_all_pairs(seed):
    chance = Random(seed)
    groups = [str(number) for number in range(chance.randint(1, 30))]
    weights = [1 / rank for rank in range(1, len(groups) + 1)]
    sets = {f"{n:02}": set(chance.choices(groups, weights, k=chance.randint(1, 14))) for n in range(25)}
    least, limit = chance.choice([1, 1, 2, 4]), chance.choice([None, 0, 1, 5, 40, 1000])
    every = [(a, b, shared) for a, b in combinations(sets, 2) if (shared := len(sets[a] & sets[b])) >= least]
    every.sort(key=lambda pair: (-pair[2], _backwards(pair[0]), _backwards(pair[1])))
    memberships = [(item, group) for item in sets for group in sets[item]] * 2
    assert top_pairs(memberships, _backwards, least, limit) == every[:limit]
