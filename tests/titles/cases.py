"""Many small cases through the real linker, in one run. In a line of cases, "|" parts two titles."""

from itertools import islice

from tests.linking.corpora import works_of

TITLE = "Coastal wetlands buffer § winter storm surges"
FRAME = "New measurements of {} samples from § northern surveys"


def cases(text):
    return [tuple(side.strip() for side in line.split("|")) for line in text.strip().splitlines()]


def entries(text):
    return [entry for case in cases(text) for entry in case]


def framed(some):
    return [tuple(FRAME.format(side) for side in case) for case in some]


def joined(some):
    """The cases whose first two titles become one work. Any further titles stand beside them in the corpus.

    @ stands for `TITLE`, and § for the case's number, which keeps its titles from those of the others.
    """
    titles = [
        title.replace("@", TITLE).replace("§", str(number))
        for number, case in enumerate(some, 101)
        for title in case
    ]
    works = iter(works_of(titles))
    return [case for case in some if len(set(list(islice(works, len(case)))[:2])) == 1]


def apart(some):
    together = joined(some)
    return [case for case in some if case not in together]
