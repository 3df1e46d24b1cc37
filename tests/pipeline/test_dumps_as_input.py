"""Every command takes a dump as it takes the documents that the dump was made from."""

import gzip
import io
import shutil

import pytest
from hypothesis import given
from pyoxigraph import RdfFormat, parse

import pith2rdf
from examples.build import RECORDS
from pith2rdf.dumps.checksums import sha256_of, spell_checksums
from pith2rdf.linking.evidence import EVIDENCE_PROPERTIES, evidence_of
from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.writers import WRITERS
from tests import factory, strategies
from tests.conftest import run
from tests.stores.test_loading import NEW, OLD, SECOND

BASE = "https://example.org/id/"
DOCUMENTS = [RECORDS, strategies.full_record(), factory.full_bundle()]
KEYS = {"trust_keys": [factory.TEST_KEY]}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return pith2rdf.dump(DOCUMENTS, tmp_path_factory.mktemp("dump"), base=BASE, shard_size=0.1, **KEYS).folder


def written(write, inputs, **options):
    write(inputs, stream := io.BytesIO(), **options)
    return stream.getvalue()


@pytest.mark.parametrize("format", WRITERS)
def test_convert_gives_the_same_bytes(release, format):
    expected = written(pith2rdf.convert, DOCUMENTS, format=format, links=True, base=BASE, **KEYS)
    assert written(pith2rdf.convert, release, format=format, links=True, validate=True) == expected


def test_link_gives_the_same_sheet(release):
    expected = written(pith2rdf.link, DOCUMENTS, format="csv", **KEYS)
    assert written(pith2rdf.link, release, format="csv") == expected


def test_a_dump_of_a_dump_is_that_dump(release, tmp_path):
    pith2rdf.dump(release, tmp_path, shard_size=0.1)
    assert (tmp_path / "SHA256SUMS").read_text() == (release / "SHA256SUMS").read_text()


def test_diff_gives_the_same_rows(release, tmp_path):
    assert not pith2rdf.diff(release, DOCUMENTS, **KEYS).rows
    pith2rdf.dump([OLD, SECOND], tmp_path, base=BASE)
    assert pith2rdf.diff(tmp_path, NEW).rows == pith2rdf.diff([OLD, SECOND], NEW).rows != []


@pytest.mark.parametrize(("dumped", "named"), [(OLD, NEW), (NEW, OLD)])
def test_the_newer_of_a_dump_and_a_document_wins(tmp_path, dumped, named):
    pith2rdf.dump([dumped, SECOND], tmp_path)
    assert pith2rdf.ask("most-cited", data=[tmp_path, named]) == pith2rdf.ask(
        "most-cited", data=[NEW, SECOND]
    )
    assert written(pith2rdf.convert, [named, tmp_path]) == written(pith2rdf.convert, [NEW, SECOND])


def test_a_dump_cannot_be_given_another_base(release):
    with pytest.raises(pith2rdf.StoreError, match="keeps the base"):
        pith2rdf.convert(release, io.BytesIO(), base="urn:other:")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (b'<urn:s> <urn:p> "foreign"', "would not write"),
        (b'<urn:s> <http://purl.org/dc/terms/title> "tagged"@en', "would not write"),
        (b"<urn:s> <urn:p> nonsense", "not valid N-Quads"),
    ],
)
def test_what_nodes_cannot_hold_is_refused_and_not_dropped(release, tmp_path, statement, cause):
    shard = shutil.copytree(release, tmp_path / "r") / "data/pith-00001.nq.gz"
    text = gzip.decompress(shard.read_bytes())
    shard.write_bytes(gzip.compress(text + statement + text[text.rindex(b" <") :]))
    (tmp_path / "r/SHA256SUMS").unlink()
    files = (path for path in (tmp_path / "r").rglob("*") if path.is_file())
    digests = {path.relative_to(tmp_path / "r").as_posix(): sha256_of(path) for path in files}
    (tmp_path / "r/SHA256SUMS").write_bytes(spell_checksums(digests))
    with pytest.raises(pith2rdf.InputError, match=f"pith-00001.nq.gz:.*{cause}"):
        pith2rdf.load(tmp_path / "r", store=tmp_path / "store")


def test_an_empty_rdf_file_is_warned_of(tmp_path):
    (tmp_path / "empty.ttl").write_text("# nothing\n")
    assert "empty.ttl holds no triples" in run("query", "ASK {}", "-d", tmp_path / "empty.ttl").stderr


@given(strategies.records())
def test_a_store_needs_to_give_back_only_the_properties_of_evidence(document):
    text = written(pith2rdf.convert, document, format="ntriples")
    nodes = nodes_of(statements_of(parse(text, RdfFormat.N_TRIPLES)))
    fetched = [{name: node[name] for name in ("id", *EVIDENCE_PROPERTIES) if name in node} for node in nodes]
    assert evidence_of(fetched) == evidence_of(nodes)


@given(strategies.records())
def test_the_mapping_for_linking_alone_gives_the_same_links(document):
    links = set(written(pith2rdf.link, document, format="ntriples").splitlines())
    with_documents = set(written(pith2rdf.convert, document, format="ntriples", links=True).splitlines())
    assert (
        links
        and with_documents - set(written(pith2rdf.convert, document, format="ntriples").splitlines())
        <= links
        <= with_documents
    )
