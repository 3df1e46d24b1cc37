"""Seeded damage to a graph. A triple is three strings, spelled as in N-Triples."""

from tests.conversion.parsers import iri

TYPE = iri("rdf:type")
_ODD = [
    '""',
    '"7"@en',
    f'"{"Z" * 64}"',
    "<urn:unknown>",
    iri("p2r:by_title"),
    iri("p2r:signed"),
    f'"-1"^^{iri("xsd:integer")}',
    f'"2021-02-30T00:00:00Z"^^{iri("xsd:dateTime")}',
]


def ntriples(triples):
    return "".join(f"{s} {p} {o} .\n" for s, p, o in sorted(triples)).encode()


def mutated(triples, random, changes):
    ordered, damaged = sorted(triples), set(triples)
    for number in range(changes):
        s, p, o = random.choice(ordered)
        other = random.choice(ordered)
        peer = random.choice([triple for triple in ordered if triple[1] == p])
        blank = f"_:b{number}"
        gone, added = random.choice(
            [
                ({(s, p, o)}, set()),
                (set(), {(s, p, peer[2])}),
                (set(), {(s, *other[1:])}),
                ({(s, p, o)}, {(s, p, other[0])}),
                ({(s, p, o)}, {(s, p, random.choice(_ODD))}),
                ({(s, p, o)}, {(s, p, blank)} | {(blank, *rest) for one, *rest in ordered if one == o}),
                ({triple for triple in ordered if triple[:2] == (s, TYPE)}, set()),
            ]
        )
        damaged = damaged - gone | added
    return damaged
