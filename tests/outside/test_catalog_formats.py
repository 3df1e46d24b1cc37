"""Each format of catalogue, as its tools write it and as people damage it."""

import gzip
import json

import pytest

from pith2rdf import InputError
from pith2rdf.compression import zstd
from pith2rdf.outside import files
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import identifiers_in
from tests.outside.files import MOONS, QUEUES, WATCH

BOTH = [(MOONS, 2020, "10.5555/a_1", None), (QUEUES, 2019, None, "1901.00002")]
CSL = [
    {"id": 1, "title": MOONS, "issued": {"date-parts": [["2020", 3]]}, "DOI": "10.5555/A_1"},
    {"id": "b", "title": QUEUES, "issued": {"raw": "May 2019"}, "number": "arXiv:1901.00002"},
]
OPENALEX = [
    {
        "id": "https://openalex.org/W1",
        "title": MOONS,
        "publication_year": 2020,
        "doi": "https://doi.org/10.5555/a_1",
        "locations": [{"landing_page_url": None}],
    },
    {
        "id": "https://openalex.org/W2",
        "title": None,
        "display_name": QUEUES,
        "publication_year": 2019,
        "doi": None,
        "locations": [{"landing_page_url": "http://arxiv.org/abs/1901.00002v2"}],
    },
]


def _lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


SAMPLES = {
    "plain.bib": f"""% Two works
@string{{moons = "{MOONS}"}}
@Article{{a, TITLE = moons, Year = 2020, DOI = {{10.5555/a\\_1}}}}
@misc{{a, title = "{QUEUES}", date = {{2019-01-05}}, eprint = {{1901.00002}}, eprinttype = {{arXiv}}}}""",
    "dblp.bib": f"""@article{{a, title = {{{MOONS}}}, year = {{2020}}, url = {{https://doi.org/10.5555/a\\_1}}}}
@article{{b, title = {{{QUEUES.replace(" with", chr(10) + "    with")}}}, year = {{2019}},
  journal = {{CoRR}}, volume = {{abs/1901.00002}}}}""",
    "misc.bib": f"""@misc{{a, title = {{{MOONS}}}, year = 2020,
  note = {{\\url{{https://a.org/doi/10.5555/a_1}}}}}}
@misc{{b, title = {{{QUEUES}}}, year = 2019, eprint = {{1901.00002}},
  note = {{Erratum: https://doi.org/10.5555/e1}}}}""",
    "csl.json": json.dumps(CSL, indent=2),
    "csl.jsonl": _lines(CSL),
    "openalex.jsonl": "\ufeff" + _lines(OPENALEX).replace("\n", "\r\n\r\n"),
    "page.json": json.dumps({"meta": {"count": 2, "of": [1]}, "results": OPENALEX}),
    "zotero.csv": f'''\ufeff"Key","Publication Year","Title","DOI","Url","Extra"
"A","2020","{MOONS}","10.5555/a_1","",""
"B","2019","{QUEUES}","","","Citation Key: b\narXiv:1901.00002 [cs]"''',
    "openalex.csv": f"""id,display_name,publication_year,doi,locations.landing_page_url
https://openalex.org/W1,{MOONS},2020,https://doi.org/10.5555/a_1,https://example.org/1
https://openalex.org/W2,{QUEUES},2019,,https://example.org/2|https://arxiv.org/abs/1901.00002
""",
    "sheet.txt": f"My reading\r\n\r\nYear; Paper title; DOI\r\n2020; {MOONS}; doi:10.5555/A_1\r\n;;\r\n"
    f"2019; {QUEUES}; 10.48550/arXiv.1901.00002\r\n",
}


def _read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    catalog = Catalog(path)
    return [(one.title, one.year, one.doi, one.arxiv_id) for one in catalog.entries()], catalog.file


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("suffix, pack", [("", bytes), (".gz", gzip.compress), (".zst", zstd.compress)])
def test_every_format_gives_the_same_entries(tmp_path, name, suffix, pack):
    entries, file = _read(tmp_path / (name + suffix), pack(SAMPLES[name].encode()))
    assert (entries, file.entries, file.broken) == (BOTH, 2, 0)


def test_arxivs_snapshot_gives_both_identifiers_and_the_first_versions_year(tmp_path):
    versions = [{"created": "Mon, 2 Apr 2007 19:18:42 GMT"}, {"created": "Tue, 24 Jul 2009 20:10:27 GMT"}]
    line = {"id": "0704.0001", "title": "Icy\n  moons", "doi": "10.5555/A 10.5555/err", "versions": versions}
    old = {"id": "hep-th/9901001", "title": "Strings", "doi": None, "versions": []}
    assert _read(tmp_path / "snapshot.json", _lines([line, old]))[0] == [
        ("Icy moons", 2007, "10.5555/a", "0704.0001"),
        ("Strings", None, None, "hep-th/9901001"),
    ]


@pytest.mark.parametrize(
    "text, found",
    [
        ("arXiv preprint arXiv:1901.00002", "1901.00002"),
        ("https://arxiv.org/pdf/math.GT/0309136v1.pdf", "math/0309136"),
        ("10 pages\narXiv: 1901.00002", "1901.00002"),
        ("_eprint: 1901.00002", "1901.00002"),
        ("arXiv admin note: text overlap with arXiv:1901.00002", None),
        ("arXiv:1901.00002 and arXiv:1901.00003", None),
        ("Report 2019.1234", None),
    ],
)
def test_an_arxiv_id_is_taken_from_a_note_only_if_it_is_the_works_own(text, found):
    assert identifiers_in("", "", [text]) == (None, found)


FORMS = {
    "csv": ("title,doi\n", '"Work {0},\nin two lines",10.5555/{0}1\n', "", 2),
    "jsonl": ("", '{{"title": "Work {0}", "doi": "10.5555/{0}1"}}\n', "", 1),
    "json": ("[\n", '{{"title": "Work {0}",\n"DOI": "10.5555/{0}1"}},\n', "]", 2),
    "bib": ("", "@misc{{w{0},\n title = {{Work {0}}}, doi = {{10.5555/{0}1}}}}\n", "", 2),
}


@pytest.mark.parametrize(
    "form, broken",
    [
        ("csv", '"An open quote,10.5555/x1\n'),
        ("csv", "Too, many, cells\n"),
        ("csv", "Too few\n"),
        ("csv", "Caf\udce9 tables,10.5555/x1\n"),
        ("jsonl", '{"title": "Cut off\n'),
        ("jsonl", "[1]\n"),
        ("jsonl", '{"title": 5}\n'),
        ("jsonl", '{"year": 2020}\n'),
        ("jsonl", "[" * 100_000 + "\n"),
        ("json", '"text",\n'),
        ("bib", "@misc{x, title = {An open brace, doi = {10.5555/x1}\n"),
        ("bib", "@misc{x, title = {A}, doi = {10.5555/x1}, doi = {10.5555/x2}}\n"),
    ],
    ids=lambda value: value[:20].encode(errors="replace").decode(),
)
def test_a_broken_entry_is_skipped_with_its_line_and_takes_no_other(
    tmp_path, monkeypatch, caplog, form, broken
):
    monkeypatch.setattr(files, "BLOCK", 150)
    head, entry, tail, height = FORMS[form]
    before, after = ("".join(map(entry.format, numbers)) for numbers in (range(20), range(20, 30)))
    text = head + before + broken + after + tail
    entries, file = _read(tmp_path / f"a.{form}", text.encode(errors="surrogateescape"))
    assert [doi for _, _, doi, _ in entries] == [f"10.5555/{number}1" for number in range(30)]
    assert (file.entries, file.broken) == (31, 1)
    assert f"a.{form}:{len(head.splitlines()) + 20 * height + 1}: skipped: " in caplog.text
    assert "skipped 1 broken entry" in caplog.text


@pytest.mark.parametrize("form", FORMS)
def test_entries_keep_their_lines_across_blocks(tmp_path, form):
    head, entry, tail, height = FORMS[form]
    (path := tmp_path / f"a.{form}").write_text(head + "".join(map(entry.format, range(2500))) + tail)
    assert path.stat().st_size > files.BLOCK
    first = len(head.splitlines()) + 1
    assert [one.line for one in Catalog(path).entries()] == [*range(first, first + 2500 * height, height)]


def test_an_id_that_a_spreadsheet_made_a_number_is_not_believed(tmp_path, caplog):
    assert _read(tmp_path / "a.csv", "title,arxiv\nA,2505.2166\n")[0] == []
    assert "a.csv:2: skipped: '2505.2166' looks like an arXiv id that was turned into a number" in caplog.text


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "Title,Author,Year\nA,B,2020\n", "the columns found are: Title, Author, Year"),
        ("a.csv", WATCH + "\n", "the columns found are: Record ID, Title, Subject"),
        ("a.bib", "name;price\nA;1\n", "the columns found are: name, price"),
        ("a.jsonl", '{"name": "A", "price": 1}\n', "the keys found are: name, price"),
        (
            "a.json",
            '{\n"schema": "x",\n"outbound": [{"title": "A"}]\n}',
            "the keys found are: schema, outbound",
        ),
        ("a.json", '[{"title": "A", "DOI": "10.5555/1"},\n{"title": ', "a.json:2: not valid JSON"),
        ("a.csv", " \n", "is empty"),
        ("a.csv", "title,doi\n".encode("utf-16"), "is not UTF-8 text"),
        ("a.csv.gz", gzip.compress(b"title,doi\n", mtime=0)[:-9], "cannot be decompressed"),
        ("a.jsonl", '{"title": "' + "a" * 2**25, "over 16 MiB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_catalogue_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=name) as refusal:
        _read(tmp_path / name, content)
    assert message in str(refusal.value)
