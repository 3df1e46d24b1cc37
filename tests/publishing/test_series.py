"""A dump that follows another, and its citation file and lean graph."""

import gzip
import json
from urllib.parse import urlparse

import pytest
from cffconvert import Citation
from lxml import html
from rdflib import DCAT, DCTERMS, VOID, URIRef

import pith2rdf
from examples import builder
from examples.build import RECORDS
from pith2rdf.publishing.citation_file import citation_file
from pith2rdf.publishing.details import Details
from tests.conftest import run
from tests.factory import write
from tests.publishing.dumps import BASE, OPTIONS, description_of, snapshot, triples_in

ONE, TWO = (builder.paper(f"2401.0000{number}", f"Citing paper {number}") for number in (1, 2))
TITLES = ["Lunar Cheese as a Substrate for Compilers", "Scheduling Kernels by the Phases of the Moon"]
PREVIOUS = URIRef(f"{DCAT}previousVersion")


def week(day, *references, about=ONE):
    """Each reference is a title and its fields."""
    listed = [
        builder.observation(about, at, title, **fields) for at, (title, fields) in enumerate(references, day)
    ]
    return builder.record(about, listed, as_of=f"2026-08-{day:02}T00:00:00Z")


def replacements(folder):
    triples = triples_in(folder / "replaced.nt.gz")
    assert {triple.predicate.value for triple in triples} <= {str(DCTERMS.isReplacedBy)}
    return {tuple(end.value.removeprefix(BASE) for end in (one.subject, one.object)) for one in triples}


def test_a_series_lists_its_changes_and_leads_from_every_old_iri(tmp_path):
    kept = ("An Unchanged Reference to Some Other Work", {"work_id": "kept"})
    weeks = [
        [
            week(
                1,
                kept,
                (TITLES[0], {"work_id": "cheese"}),
                (TITLES[1], {"work_id": "moon"}),
                ("Gone", {"doi": "10.5555/gone"}),
            )
        ],
        # Pith resolves one reference, and a new paper gives the other a DOI.
        [
            week(8, (TITLES[0], {"doi": "10.5555/cheese"}), kept, (TITLES[1], {"work_id": "moon"})),
            week(8, (TITLES[1], {"doi": "10.5555/moon"}), about=TWO),
        ],
        [week(15, (TITLES[0], {"doi": "10.5555/cheese", "arxiv_id": "2301.00001"}), kept)],
    ]
    first = pith2rdf.dump(weeks[0], tmp_path / "1", base=BASE)
    second = pith2rdf.dump(weeks[1], tmp_path / "2", previous=first.folder)
    assert description_of(second.folder).value(URIRef(second.iri), PREVIOUS) == URIRef(first.iri)
    assert replacements(second.folder) == {
        ("work/cheese", "doi/10.5555/cheese"),
        ("work/moon", "doi/10.5555/moon"),
    }
    changes = (second.folder / "changes.csv").read_bytes().decode()
    assert changes == run("diff", first.folder, second.folder, "-f", "csv").stdout.replace("\r\n", "\n")
    page = html.parse(second.folder / "index.html")
    summary = {row[0].text: row[1].text for row in page.xpath("//h2[@id='changes']/following::table[1]/tr")}
    assert summary == {"Record added": "1", "Reference removed": "1", "Reference reresolved": "1"}
    assert pith2rdf.validate(second.folder).conforms and pith2rdf.verify(second.folder)[0].ok

    doi = "https://doi.org/10.5555/release.2"
    pith2rdf.dump(weeks[2], second.folder, previous=second.folder, previous_version=doi, force=True)
    assert replacements(second.folder) == {
        (old, "arxiv/2301.00001") for old in ("work/cheese", "doi/10.5555/cheese")
    }
    assert set(description_of(second.folder).objects(None, PREVIOUS)) == {URIRef(doi)}


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """The command for a dump under a new base, with a corrected reference and a file to skip."""
    folder = tmp_path_factory.mktemp("moved")
    old, new = (week(day, (TITLES[0], {"arxiv_id": f"2301.0000{day}"})) for day in (1, 2))
    pith2rdf.dump(old, folder / "old", base="https://old.example/it's/")
    (folder / "broken.json").write_text("{")
    inputs = write(folder / "new.json", new), folder / "broken.json"
    words = "dump", *inputs, "--skip-bad", "--base", BASE, "--previous", folder / "old", "-o"
    run(*words, folder / "new")
    return words, folder / "new"


def test_a_corrected_reference_replaces_no_paper_but_a_new_base_does(moved):
    assert replacements(moved[1]) == {("https://old.example/it's/arxiv/2401.00001", "arxiv/2401.00001")}


def test_a_following_dump_warns_once_and_has_the_same_bytes_each_time(moved, tmp_path):
    words, first = moved
    assert run(*words, tmp_path / "again").stderr.count("skipped") == 1
    assert snapshot(tmp_path / "again") == snapshot(first)


def test_the_previous_dump_must_be_whole_and_of_another_version(copy, tmp_path):
    # No input is read before these refusals.
    words = "dump", tmp_path / "absent.json", "-o", tmp_path / "next", "--previous"
    assert "is no dump" in run(*words, RECORDS, expect=1).stderr
    assert "another --version" in run(*words, copy, "--version", OPTIONS["version"], expect=2).stderr
    (copy / "sources.csv").unlink()
    assert "is missing" in run(*words, copy, expect=1).stderr and not (tmp_path / "next").exists()


def test_the_lean_graph_is_that_of_export_and_is_described(release, tmp_path):
    pith2rdf.export(release.folder, tmp_path / "lean.nt")
    lines = gzip.decompress((release.folder / "lean.nt.gz").read_bytes())
    assert lines == (tmp_path / "lean.nt").read_bytes()
    (lean,) = description_of(release.folder).resource(URIRef(release.iri))[DCTERMS.hasPart]
    assert urlparse(lean.value(VOID.dataDump).identifier).path.endswith("/lean.nt.gz")
    assert int(lean.value(VOID.triples)) == len(triples_in(release.folder / "lean.nt.gz"))


def citation_in(folder):
    citation = Citation((folder / "CITATION.cff").read_text("utf-8"))
    citation.validate()
    said = citation._implementation.cffobj
    assert (said.pop("cff-version"), said.pop("type"), bool(said.pop("message"))) == (
        "1.2.0",
        "dataset",
        True,
    )
    return said


def test_the_citation_file_says_what_the_publisher_gave(release):
    assert citation_in(release.folder) == {
        "title": OPTIONS["title"],
        "abstract": OPTIONS["description"],
        "version": OPTIONS["version"],
        "date-released": OPTIONS["issued"],
        "license": "CC-BY-4.0",
        "license-url": OPTIONS["license"],
        "authors": [{"name": OPTIONS["publisher"], "website": OPTIONS["publisher_url"]}],
    }


def test_the_citation_file_guesses_nothing(tmp_path):
    title = "No: # 1.10\x85\u2028\x7f 😀"
    pith2rdf.dump(week(1), tmp_path / "bare", title=title, version="1.10", license="urn:licence:1")
    assert citation_in(tmp_path / "bare") == {
        "title": title,
        "version": "1.10",
        "authors": [{"name": "anonymous"}],
    }
    assert pith2rdf.validate(tmp_path / "bare").conforms


def test_the_description_carries_over_unless_it_is_given(release, tmp_path, caplog):
    def said(name, previous, **options):
        citation = citation_in(pith2rdf.dump(week(1), tmp_path / name, previous=previous, **options).folder)
        return citation | {"version": None}

    expected = citation_in(release.folder) | {"version": None}
    del expected["date-released"]
    assert said("1", release.folder, doi="https://doi.org/10.5281/zenodo.1") == expected | {
        "doi": "10.5281/zenodo.1"
    }
    assert "is signed and this one is not" in caplog.text
    assert said("2", tmp_path / "1") == expected and "has the DOI https://doi.org/10.5281/" in caplog.text
    title = "Pith citation observations as linked data"
    del expected["abstract"]
    changed = said("3", tmp_path / "2", title=title, description="", publisher="Others")
    assert changed == expected | {"title": title, "authors": [{"name": "Others"}]}


def test_a_dump_may_follow_itself_in_its_own_place_again_and_again(tmp_path):
    versions = {pith2rdf.dump(week(1), tmp_path / "r", url="https://example.org/r/").version}
    versions |= {
        pith2rdf.dump(week(1), tmp_path / "r", previous=tmp_path / "r", force=True).version for _ in "ab"
    }
    assert len(versions) == 3 and citation_in(tmp_path / "r")["url"] == "https://example.org/r/"


@pytest.mark.parametrize(
    ("license", "spdx_id"),
    [
        ("http://creativecommons.org/licenses/by-nc-sa/3.0/legalcode.en", "CC-BY-NC-SA-3.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0-1.0"),
        ("https://www.opendatacommons.org/licenses/odbl/1-0/", "ODbL-1.0"),
        ("https://spdx.org/licenses/MIT.html", "MIT"),
        ("https://creativecommons.org/licenses/by/3.0/de/", None),
        ("https://example.org/creativecommons.org/licenses/by/4.0/", None),
    ],
)
def test_a_licence_is_named_by_its_spdx_id_where_it_has_one(license, spdx_id):
    citation = Citation(citation_file(Details(license=license), "1"))
    citation.validate()
    assert citation._implementation.cffobj.get("license") == spdx_id


def test_the_markup_has_a_creator_the_doi_and_no_more_words_than_google_takes(tmp_path):
    pith2rdf.dump(week(1), tmp_path, description="Long. " * 1000, publisher="Lab", doi="10.5281/zenodo.1")
    markup = json.loads(html.parse(tmp_path / "index.html").xpath("//script/text()")[0])
    assert len(markup["description"]) == 5000 and markup["description"].endswith("citations are missing.")
    assert markup["creator"]["name"] == "Lab" and markup["identifier"].lower().endswith("10.5281/zenodo.1")
    assert markup["identifier"] in map(str, description_of(tmp_path).objects(None, DCTERMS.identifier))
