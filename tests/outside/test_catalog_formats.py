"""Each format of catalogue, as its tools write it and as people damage it."""

import gzip
import hashlib
import json
from random import Random

import pytest

from pith2rdf import InputError
from pith2rdf.compression import zstd
from pith2rdf.outside import files
from pith2rdf.outside.authors import OTHERS, Author, authors_in
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.entries import identifiers_in
from tests.fuzz import is_read, outside_seeds
from tests.outside.files import MOONS, QUEUES, WATCH
from tests.outside.samples import CSL, DESCRIBED, SAMPLES, lines

BOTH = [(MOONS, 2020, "10.5555/a_1", None), (QUEUES, 2019, None, "1901.00002")]


def _read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    catalog = Catalog(path)
    return [(one.title, one.year, one.doi, one.arxiv_id) for one in catalog.entries()], catalog.file


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("suffix, pack", [("", bytes), (".gz", gzip.compress), (".zst", zstd.compress)])
def test_every_format_gives_the_same_entries(tmp_path, name, suffix, pack):
    entries, file = _read(tmp_path / (name + suffix), pack(SAMPLES[name].encode()))
    assert (entries, file.entries, file.broken) == (BOTH, 2, 0)


def test_a_folder_is_one_catalogue_of_its_parts(tmp_path, caplog):
    parts = {
        "b/part_000.gz": gzip.compress(lines(CSL[1:]).encode()),
        "a.csv": f"title,year,doi\n{MOONS},2020,10.5555/a_1\n,,x".encode(),
        "c.json": b'{"results": []}',
        "d.csv": b"",
    }
    (tmp_path / "b").mkdir()
    for name, content in (
        parts | dict.fromkeys(["manifest", "_SUCCESS", ".a.crc", "paper.pdf"], b"x")
    ).items():
        (tmp_path / name).write_bytes(content)
    catalog = Catalog(tmp_path)
    assert [(one.title, one.part, one.line) for one in catalog.entries()] == [
        (MOONS, "a.csv", 2),
        (QUEUES, "b/part_000.gz", 1),
    ]
    assert (catalog.file.entries, catalog.file.broken) == (3, 1)
    assert (
        "a.csv:3: skipped" in caplog.text
        and "did not read 1 file of another format: paper.pdf" in caplog.text
    )
    sums = "".join(f"{hashlib.sha256(parts[name]).hexdigest()}  {name}\n" for name in sorted(parts))
    assert catalog.file.credit() == files.Credit(tmp_path.name, hashlib.sha256(sums.encode()).hexdigest())


def _entry(path, text):
    path.write_text(text, "utf-8")
    (entry,) = Catalog(path).entries()
    return entry


@pytest.mark.parametrize("name", DESCRIBED)
def test_every_format_gives_what_a_citation_needs(tmp_path, name):
    entry = _entry(tmp_path / name, DESCRIBED[name])
    assert (entry.key, entry.title, entry.authors) == (
        "k",
        "Gull: Wings",
        (Author("Roy", "Ann"), Author("van Dam", "Jan")),
    )
    assert (entry.venue, entry.type, entry.volume, entry.pages) == ("Birds", "article-journal", "7", "1-9")


@pytest.mark.parametrize(
    "text, authors",
    [
        ("A. Roy, B. C. Dam and D. Lee", [("Roy", "A."), ("Dam", "B. C."), ("Lee", "D.")]),
        ("Roy A, van Dam BC.", [("Roy", "A"), ("van Dam", "BC.")]),
        ("Roy, A., Dam, B.C.", [("Roy", "A."), ("Dam", "B.C.")]),
        ("García Márquez, Gabriel José", [("García Márquez", "Gabriel José")]),
        ("Ann Roy|Wei Li|王伟", [("Roy", "Ann"), ("Li", "Wei"), ("王伟",)]),
        (r"Fran\c cois~Nu\~nez and Roy, Jr., A.", [(r"Nu\~nez", r"Fran\c cois"), ("Roy Jr.", "A.")]),
        (
            "{Moss and Sons, Inc.} and The Gull Team et al.",
            [
                (None, None, "Moss and Sons, Inc."),
                (None, None, "The Gull Team"),
                (None, None, OTHERS.literal),
            ],
        ),
    ],
)
def test_authors_in_one_text(text, authors):
    assert authors_in(text) == tuple(Author(*names) for names in authors)


@pytest.mark.parametrize(
    "name, text, is_retracted",
    [
        ("a.json", '{"title": "A", "doi": null, "is_retracted": true}', True),
        ("a.json", '{"title": "A", "doi": null, "is_retracted": false}', False),
        ("a.csv", "title,doi,is_retracted\nA,,TRUE", True),
        ("a.csv", "title;doi;is_retracted\nA;;WAHR", True),
        ("a.csv", "title;doi;is_retracted\nA;;FALSCH", False),
        ("a.csv", "title,doi,is_retracted\nA,,False", False),
        ("a.txt", "TI\tDI\tDT\nA\t\tArticle; Retracted Publication", True),
    ],
)
def test_a_catalogue_may_say_that_a_work_is_retracted(tmp_path, name, text, is_retracted):
    assert _entry(tmp_path / name, text).is_retracted is is_retracted


@pytest.mark.parametrize(
    "comments, is_withdrawn",
    [
        ("This paper has been withdrawn by the author", True),
        ("Error in Lemma 2. Withdrawn", True),
        ("We withdraw this version", True),
        ("arXiv admin note: this submission has been removed by arXiv administrators", True),
        ("v3 withdrawn, error in the main proof", True),
        ("v2 was withdrawn; this is the full proof", False),
        ("Our data on retracted papers is online", False),
        ("12 pages, 3 figures", False),
        ("Replaces the withdrawn arXiv:1901.00003", False),
        ("The previous version was withdrawn; this one has a full proof", False),
    ],
)
def test_a_withdrawal_in_arxivs_comments_is_kept_with_its_text(tmp_path, comments, is_withdrawn):
    entry = _entry(tmp_path / "a.json", json.dumps({"id": "1901.00002", "title": "A", "comments": comments}))
    assert entry.withdrawal == (comments if is_withdrawn else None)


def test_a_name_that_json_does_not_split_stays_whole(tmp_path):
    names = [["ATLAS Collaboration", "", ""], ["García Márquez", "", ""], ["de Wit", "Jan", ""]]
    entry = _entry(
        tmp_path / "a.json", json.dumps({"id": "1901.00002", "title": "A", "authors_parsed": names})
    )
    whole = [Author(literal=name) for name, *_ in names[:2]]
    assert entry.authors == (*whole, Author("de Wit", "Jan"))


def test_a_control_character_in_a_title_loses_no_entry(tmp_path):
    assert _entry(tmp_path / "a.csv", "title,doi\nGull\x02wings,10.5555/a1").title == "Gull\ufffdwings"


def test_a_title_may_open_with_a_quote_where_nothing_is_quoted(tmp_path):
    assert _entry(tmp_path / "a.txt", 'TI\tDI\n"Smart" gulls\t10.5555/a1').title == '"Smart" gulls'


def test_a_damaged_doi_is_named(tmp_path, caplog):
    assert _entry(tmp_path / "a.csv", "title,doi\nA,0.5555/a1").doi is None
    assert "a.csv:2: '0.5555/a1' is no DOI" in caplog.text


def test_rows_between_two_stray_quotes_are_not_swallowed(tmp_path, caplog):
    text = 'doi,title\n10.5555/a1,"One\n10.5555/a2,Two\n10.5555/a3,Three"\n'
    text += '10.5555/a4,"Four, in\ntwo, or 10.5555/b"'
    assert [doi[-2:] for _, _, doi, _ in _read(tmp_path / "a.csv", text)[0]] == ["a2", "a3", "a4"]
    assert "a.csv:2: skipped: a quote that opens here swallows" in caplog.text


def test_arxivs_snapshot_gives_both_identifiers_and_the_first_versions_year(tmp_path):
    versions = [{"created": "Mon, 2 Apr 2007 19:18:42 GMT"}, {"created": "Tue, 24 Jul 2009 20:10:27 GMT"}]
    line = {"id": "0704.0001", "title": "Icy\n  moons", "doi": "10.5555/A 10.5555/err", "versions": versions}
    old = {"id": "hep-th/9901001", "title": "Strings", "doi": None, "versions": []}
    assert _read(tmp_path / "snapshot.json", lines([line, old]))[0] == [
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
    "ris": ("", "TY  - JOUR\nTI  - Work {0}\nDO  - 10.5555/{0}1\nER  - \n", "", 4),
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
        ("bib", "  title = {Its first line is lost},\n doi = {10.5555/x1}}\n"),
        ("ris", "AU  - Nobody\nER  - \n"),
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
        ("a.csv.gz", gzip.compress(zstd.compress(b"title,doi\n"), mtime=0), "is compressed twice"),
        ("a.csv", gzip.compress(b"title,doi\n", mtime=0), "its name must end in .gz"),
        ("a.json", '```json\n[{"title": "A",\n"DOI": "10.5555/1"}]', "opens with '```json"),
        ("a.xlsx", b"PK\x03\x04\x14", "is a workbook"),
        ("a.json", '[{"title": "A", "DOI": "10.5555/1"}]\n<html>', "a.json:2: not valid JSON"),
        ("a.csv", "title,doi" + ",x" * 2000, "over 2,000 columns"),
        ("a.csv", "title,doi\n" + "x\n" * 10_001, "most of its entries are broken"),
        ("a.csv", "title,doi\n" + '"A,10.5555/1\n' * 1002, "over 1,000 rows leave a quote open"),
        ("a.jsonl", '{"title": "' + "a" * 2**25, "over 16 MiB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_catalogue_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=name) as refusal:
        _read(tmp_path / name, content)
    assert message in str(refusal.value)


def test_a_damaged_file_is_read_or_refused(tmp_path):
    random, seeds = Random(1), outside_seeds()
    assert all(is_read(seed, tmp_path) for seed in seeds)
    for seed in seeds * 5:
        at = random.randrange(1, len(seed))
        is_read(
            seed[:at] + random.choice([b"", b'"', b"{", b"\n", b"\xff"]) + seed[at + random.randrange(9) :],
            tmp_path,
        )
