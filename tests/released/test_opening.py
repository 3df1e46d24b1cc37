"""What each release wrote, opened by this one."""

import gzip
import re
import tarfile

import pytest

import pith2rdf
from examples.build import RECORDS
from tests.released.make import BASE, KEPT_APART, LINKED, RELEASED

_MACHINE_PATH = re.compile(rb"(?<![\w.:/-])/(?:home|Users|root|tmp|var|private|work)/[\w.-]+/|[A-Z]:\\Users")


def _releases_with(archive):
    return sorted(path.parent.name for path in RELEASED.glob(f"*/{archive}.tar.xz"))


@pytest.fixture(params=_releases_with("store"))
def release(request, tmp_path, monkeypatch):
    """The release's folder, with its stores and dump unpacked in the current one."""
    monkeypatch.chdir(tmp_path)
    for path in (RELEASED / request.param).glob("*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(filter="data")
    return RELEASED / request.param


def _citers(work, **source):
    return {row["paper"] for row in pith2rdf.ask("who-cites", work, **source)}


def _is_linked(work, **source):
    reference = f"cito:hasCitingEntity arxiv:2505.21661 ; cito:hasCitedEntity/p2r:sameWorkAs arxiv:{work}"
    return pith2rdf.query(f"ASK {{ ?seen {reference} }}", **source)


def _assert_is_linked_as_the_sheet_says(**source):
    assert _citers(LINKED, **source) >= {"2505.21661", "2608.00029"}
    assert _is_linked(LINKED, **source) and not _is_linked(KEPT_APART, **source)


def test_this_release_has_fixtures():
    assert (RELEASED / pith2rdf.__version__ / "store.tar.xz").is_file(), "run python -m tests.released.make"


def test_the_store_answers_and_takes_more(release):
    _assert_is_linked_as_the_sheet_says(store="store")
    assert "2603.23566" not in _citers(LINKED, store="store")
    done = pith2rdf.load(RECORDS, store="store")
    assert (done.added, len(done.unchanged)) == ([f"{BASE}graph/record/2603.23566"], 2)
    _assert_is_linked_as_the_sheet_says(store="store")
    assert "2603.23566" in _citers(LINKED, store="store")


@pytest.mark.parametrize("release", _releases_with("checked"), indirect=True)
def test_the_store_keeps_what_its_catalogue_and_list_found(release):
    def flagged():
        return [(row["reference_index"], row["basis"]) for row in pith2rdf.ask("flagged", store="checked")]

    found = [(1, "title"), (1, "title"), (2, "doi"), (4, "title")]
    assert flagged() == found
    assert pith2rdf.load(RECORDS, store="checked").relinked
    assert flagged() == found


def test_the_dump_verifies_validates_answers_and_loads(release):
    (verdict,) = pith2rdf.verify("dump", public_key=release / "publisher.pub")
    assert verdict.outcome == "signed"
    assert pith2rdf.validate("dump").conforms
    _assert_is_linked_as_the_sheet_says(data="dump")
    assert len(pith2rdf.load("dump", store="new").added) == 2
    _assert_is_linked_as_the_sheet_says(store="new")


def test_the_key_and_the_sheet_make_a_new_dump_over_the_old(release):
    sheet, secret = release / "overrides.csv", release / "publisher.key"
    assert _is_linked(KEPT_APART, data=RECORDS)
    assert pith2rdf.dump(RECORDS, "dump", overrides=sheet, sign=secret, force=True).records == 3
    assert pith2rdf.verify("dump", public_key=release / "publisher.pub")[0].outcome == "signed"
    _assert_is_linked_as_the_sheet_says(data="dump")


def test_the_fixtures_hold_no_path_of_the_machine_that_made_them(release, tmp_path):
    for path in filter(lambda path: path.is_file(), [*tmp_path.rglob("*"), *release.iterdir()]):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert not _MACHINE_PATH.search(content), path
