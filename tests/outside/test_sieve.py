"""The sieve loses nothing that has an identifier or a title of the corpus, or one slip from such a title."""

import csv
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pith2rdf.linking.sieve import MOST_ENTRIES, Sieve, outline, outlines
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import Block, identifiers_in
from pith2rdf.titles.reading import read_title
from tests.outside.files import MOONS, catalog

PIECES = [
    *["tidal", "Heating", "of", "ICY", "moons", "porous", "2", "Gödel", "系统", "β", "and", "to"],
    *(r"$\beta$", r"{G\"o}", "<i>", "</i>", "&amp;", "&", "K*", "W+", "+/-", "->", "z>6", "Z'", "x_2", "\0"),
    *(
        "RETRACTED:",
        "[Withdrawn]",
        "(Retracted article. See vol. 2)",
        "-",
        "- ",
        ":",
        ",",
        "{",
        "}",
        "\n",
        "^",
    ),
]
titles = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])).map("".join), max_size=14
)
cells = st.tuples(
    st.sampled_from(["", " ", "doi:", "https://doi.org/", "arXiv:", "http://arxiv.org/abs/", "see ", "abs/"]),
    st.sampled_from(
        [
            *("10.5555/A1", "10.5555/b/c-x", r"10.5555/a\_1", "10.5555/a–1", "10.5555/abc", "10.5555/a(1)"),
            *(
                "10.1101/2020.01.02.123456",
                "10.1093/mnras/stz123/5301234",
                "10.5555/s1--2",
                "10.48550/arXiv.1901.00002",
                "1901.00002",
                "1412.00123",
                "math.GT/0309136",
            ),
        ]
    ),
    st.sampled_from(["", "", ".", ")", "v2", "/abstract", ".pdf", "/figures/1", "?a=1", " 10.5555/e1", "\0"]),
).map("".join)


@settings(max_examples=100)
@given(st.lists(titles.map("".join), max_size=4))
def test_the_quick_outlines_are_the_linkers(some):
    assert outlines(some) == list(map(outline, some))


@settings(max_examples=400)
@given(cells, st.integers(0, 2))
def test_no_cell_is_passed_over_whose_identifier_is_wanted(cell, place):
    fields = [cell if at == place else "" for at in range(3)]
    for wanted in filter(None, identifiers_in(fields[0], fields[1], fields[2:])):
        block = Block([""] * 3, [["", "10.5555/other1", cell]], None)
        assert list(Sieve([wanted], []).choose(block)) == [2]


@settings(max_examples=100)
@given(titles.map("".join), st.sampled_from(["{}", "{}, 2020", "{}. In Proc. OSDI", "Roy et al. {}"]))
def test_an_entry_passes_whose_key_the_corpus_has(start, glued):
    text = glued.format(f"{start} with porous cores at night")
    assume(title := read_title(text))
    assert Sieve([], [title.key]).resembling([text]) == [0]


@pytest.mark.parametrize(
    "title", [MOONS, "Tidal heating of icy moons", "Tidal heating of the many icy moons at night"]
)
def test_an_entry_passes_with_a_slip_anywhere(title):
    slips = [
        title[:at] + new + title[at + 1 :] for at in range(len(title)) for new in ("", "x", title[at] * 2)
    ]
    assert len(Sieve([], [read_title(title).key]).resembling(slips)) == len(slips)


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_sifting_in_bulk_gives_what_the_rule_gives_for_each_entry(tmp_path, form):
    texts = [MOONS, f"{MOONS}: a reply", f"On {MOONS.upper()}", "Tidal heating of icy drinks", "Other"]
    dois = ["10.5555/a1", "https://doi.org/10.5555/A1.", "10.5555/b1"]
    rows = [{"title": f"{text}{'!' * at}", "doi": doi} for text in texts for at, doi in enumerate(dois)]
    with (path := tmp_path / f"a.{form}").open("w", newline="") as file:
        if form == "csv":
            csv.writer(file).writerows([("title", "doi"), *map(dict.values, rows)])
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    sieve = Sieve(["10.5555/a1"], [read_title(MOONS).key])
    sifted = sieve.sift(Catalog(path).entries(sieve.choose))
    assert set(sifted) == set(filter(sieve.place_of, Catalog(path).entries()))
    assert len(sifted) == len(rows) - 2


def test_a_title_that_very_many_entries_have_keeps_none(tmp_path):
    many = [(MOONS, 2020, f"10.5555/a{number}") for number in range(MOST_ENTRIES + 1)]
    sieve = Sieve([], [read_title(MOONS).key])
    assert sieve.sift(Catalog(catalog(tmp_path / "a.jsonl", *many)).entries()) == []
    assert len(sieve.sift(Catalog(catalog(tmp_path / "a.jsonl", *many[:2] * MOST_ENTRIES)).entries())) == 2
