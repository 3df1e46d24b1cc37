from random import Random
from urllib.parse import quote

import pytest

from pith2rdf.brought.decisions import Decision, WorkKey
from pith2rdf.brought.overrides import read_overrides
from pith2rdf.documents.identifiers import clean_arxiv_id, clean_doi, parse_doi
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import KnownPaper
from tests.linking.corpora import (
    IRIS,
    TITLE,
    TYPO,
    Cited,
    cite,
    graph,
    groups,
    links_by_work,
    record,
    works_of,
)

DOIS = [
    "10.1103/physrevd.98.030001",
    "10.1016/0370-2693(82)91219-9",
    "10.1007/978-3-030-58452-8_13",
    "10.1093/mnras/stab123",
    "10.1002/(sici)1097-0258(19980430)17:8<857::aid-sim777>3.0.co;2-e",
    "10.1002/1234-5678(200001)41:2<224::aid-x70>3.0.co;2-#",
    "10.1890/0012-9658(2002)083[1421:abc]2.0.co;2",
    "10.1061/(asce)0733-9399(1999)125:4(443)",
    "10.17605/osf.io/abcde",
    "10.1101/2020.03.01.972935",
    "10.1000/50%x",
    "10.1000/a#b?c",
]
ENDINGS = [*".,;:)]}>\"'”。", ").", "/", "/abstract", "/full", "/epdf", ".pdf", ".full.pdf", "/meta"]
ENDINGS += [*"」】।،↩†", "</a>", "[doi]", ".PMID:123", ".arXiv:1602.03837", ".URL", "/5301234/paper.pdf"]
QUERIES = ["?via=ihub", "?casa_token=a-1&b=2", "#sec2", "?via%3Dihub"]


def with_debris(doi, chance):
    place = chance.randrange(1, len(doi))
    inside = [
        doi,
        doi.upper(),
        doi.replace("-", chance.choice("‐‑–—−")),
        doi[:place] + chance.choice("\u200b\u00ad\ufeff\u2060\u200e") + doi[place:],
        doi.replace("_", chance.choice(["\\_", "{\\_}", "\\textunderscore "])).replace("%", "\\%"),
        doi.replace("<", "{\\textless}").replace(">", "$>$"),
        doi.replace("<", "¡").replace(">", "¿"),
        doi.replace("<", "&lt;").replace(">", "&gt;"),
        quote(doi, safe=chance.choice(["", "/"])),
    ]
    front = chance.choice(["", "", "doi:", "https://doi.org/", "DOI "])
    return front + chance.choice(inside) + chance.choice(["", *ENDINGS, *QUERIES]) + chance.choice(["", "."])


def test_debris_never_changes_a_dois_group():
    chance = Random(12)
    spellings = [(doi, with_debris(doi, chance)) for doi in DOIS for _ in range(200)]
    assert [text for doi, text in spellings if clean_doi(text) != doi] == []
    some = spellings[::10]
    works = works_of([Cited(year=chance.randint(1990, 2020), doi=text) for _, text in some])
    assert [IRIS.base + work for work in works] == [IRIS.doi(doi) for doi, _ in some]


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("10.1093/mnras/stz123/5301234", "10.1093/mnras/stz123"),
        ("10.1063/5.0012345/2871234", "10.1063/5.0012345"),
        ("10.1007/s00222--020--01000--1", "10.1007/s00222-020-01000-1"),
        ("10.5194/acp-20-1-2020,2020.", "10.5194/acp-20-1-2020"),
        ("10.18260/1-2--12345", "10.18260/1-2--12345"),
        ("10.1051/0004-6361/201833910", "10.1051/0004-6361/201833910"),
        ("10.1093/oso/9780198520115.001.0001", "10.1093/oso/9780198520115.001.0001"),
    ],
)
def test_debris_that_only_a_publishers_habits_show(text, doi):
    assert clean_doi(text) == doi


def test_debris_is_joined_by_identifier_even_where_papers_dispute_the_doi():
    claims = [cite(f"arxiv/2001.0000{number}", None, doi="10.1000/d1") for number in (1, 2)]
    spoiled = cite("doi/10.1000/d1.", None, state="malformed_identifier")
    links = links_by_work(graph(record(*claims, cite("doi/10.1000/d1", None), spoiled)))
    assert {work: (link["representative"], link["basis"]) for work, link in links.items()} == {
        "doi/10.1000/d1.": (IRIS.doi("10.1000/d1"), "by_identifier")
    }


def test_a_person_can_keep_a_doi_that_ends_in_a_full_stop_apart():
    decision = Decision("different", WorkKey("doi:10.1000/d1."), WorkKey("doi:10.1000/d1"))
    assert groups(record(cite("doi/10.1000/d1."), cite("doi/10.1000/d1")), decisions=[decision]) == {}


@pytest.mark.parametrize(
    ("text", "arxiv_id"),
    [
        ("abs/2001.00789", "2001.00789"),
        ("CoRR, abs/1412.6980v9.", "1412.6980"),
        ("arXiv preprint arXiv:1802.04799,", "1802.04799"),
        ("0704.00001", "0704.0001"),
        ("1501.00001", "1501.00001"),
        ("abs/hep–th/9711200)", "hep-th/9711200"),
        ("https://doi.org/10.48550/arXiv.math/0211159.", "math/0211159"),
        ("10.48550/ARXIV.1412.06980", "1412.6980"),
        ("arXiv preprint arXiv:2001.00456 (2020).", "2001.00456"),
        ("arXiv:astro-ph.CO/2001.00456, 2020", "2001.00456"),
        ("oai:arXiv.org:2001. 00456", "2001.00456"),
        ("http://xxx.lanl.gov/abs/hep-th/9711200", "hep-th/9711200"),
        ("1412.2020", "1412.2020"),
        ("2001.007", None),
    ],
)
def test_spellings_of_an_arxiv_id(text, arxiv_id):
    assert clean_arxiv_id(text) == arxiv_id


def test_a_paper_cited_only_in_other_spellings_represents_them():
    cited = [
        Cited(arxiv_id="abs/1412.0123"),
        Cited(arxiv_id="1412.00123"),
        Cited(doi="10.48550/arXiv.1412.0123,"),
    ]
    cited += [Cited(arxiv_id="abs/1412.0123", doi="10.5555/1."), Cited(doi="10.5555/1")]
    assert set(works_of(cited)) == {"arxiv/1412.0123"}


@pytest.mark.parametrize(
    "text",
    [
        "10.1145/XXXXXXX.XXXXXXX",
        "https://doi.org/10.1145/nnnnnnn.nnnnnnn.",
        "10.1145/1122445.1122456",
        "10.1109/ACCESS.2017.DOI",
        "10.1017/jfm.2020.xxx",
        "10.1093/mnras/xxxxx",
        "10.0000/0000",
        "10.1007/978-3-",
        "10.1007/s",
        "10.1038/s41586-020-",
        "10.1016/j.physletb.",
        "10.1103/PhysRevLett",
        "10.1371/journal.pone.",
        "10.5281/zenodo.",
        "10.48550/arXiv.",
        "10.18653/v1/",
        "10.4321/...",
        "10.4230/LIPIcs.CVIT.2016.23",
        "10.14778/XX.XX/XXX.XX",
    ],
)
def test_a_placeholder_is_no_doi(text):
    assert parse_doi(text) is clean_doi(text) is None


@pytest.mark.parametrize(
    "doi",
    [
        *DOIS,
        "10.5555/real.1.",
        "10.1103/kpmz-bqrs",
        "10.1000/a%20b",
        "10.7910/dvn/xxxab",
        "10.1515/crll.1988.xxx.12",
    ],
)
def test_a_real_doi_names_its_work(doi):
    assert parse_doi(doi) == doi


def test_a_decision_about_a_placeholder_is_stale_and_no_error(tmp_path, caplog):
    sheet = tmp_path / "review.csv"
    sheet.write_text("decision,work,other_work\nsame,doi:10.1145/nnnnnnn.nnnnnnn,doi:10.1000/d\n")
    assert groups(record(cite("doi/10.1000/d")), decisions=read_overrides(sheet)) == {}
    assert "no longer applies" in caplog.text


def test_which_dois_stand_on_different_titles():
    different = [
        ("Gene editing in wheat", "Gene editing in maize"),
        ("Ovid in exile", "Virgil's shepherds"),
        ("Sheaves on curves and their moduli, part I", "Sheaves on curves and their moduli, part II"),
        ("高温条件下小麦产量的变化", "城市交通网络的优化设计"),
    ]
    alike = [
        (TITLE, TYPO),
        (TITLE, "Ansor"),
        (TITLE, f"RETRACTED: {TITLE}. Some Unknown Venue"),
        (TITLE, "Monthly Notices of the Royal Astronomical Society"),
        (TITLE, TITLE.replace(" ", "")),
        ("Changes of wheat yield in heat", "高温条件下小麦产量的变化"),
    ]
    cited = [
        cite(f"doi/10.1000/{n}", title, observation=f"10.1000/{n}")
        for n, pair in enumerate(different + alike)
        for title in pair
    ]
    cut = ["10.1007/jhep01", "10.1016/s0140-6736(20)", "10.1051/0004-6361", "10.1111/j.1365-2966"]
    cited += [cite(f"work/{doi}", None, doi=doi, observation=doi) for doi in cut + DOIS]
    with find_links([record(*cited)], IRIS) as links:
        nodes = [node for batch in links.derived_nodes() for node in batch]
    shared = {node["id"] for node in nodes if "DOI on different titles" in node.get("problem", ())}
    assert shared == {f"10.1000/{n}" for n in range(len(different))} | set(cut)


def test_a_volumes_doi_neither_joins_nor_vetoes_its_chapters_preprints():
    chapter = "Verifying lock-free queues with separation logic"
    preprint = Cited(chapter, 2020, "10.5555/volume1", "2001.00001")
    works = works_of(
        [preprint, Cited(chapter, 2020, "10.5555/chapter1"), Cited(TITLE, 2020, "10.5555/volume1")]
    )
    assert works == ["arxiv/2001.00001", "arxiv/2001.00001", "doi/10.5555/volume1"]


def test_a_papers_own_title_is_neither_a_venue_nor_a_column():
    title, paper = "Dispatches from the field station", "arxiv/2001.00001"
    cited = [cite(f"work/{year}", title, year, venue=title) for year in range(2000, 2021, 4)]
    assert groups(record(*cited, known=[KnownPaper(IRIS.base + paper, title, 2020)])) == {
        paper: {"work/2020"}
    }


def test_the_work_that_an_earlier_release_made_of_a_placeholder_draws_in_nothing():
    assert groups(record(cite("doi/10.1145/nnnnnnn.nnnnnnn"), cite("work/a"))) == {}
