"""Memory, and the paths that only a large corpus takes."""

import pytest

from benchmarks.corpus import Corpus
from benchmarks.linking_scale import IRIS, evidence
from pith2rdf import Pith2RdfError, UsageError
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking import workspace
from pith2rdf.linking.workspace import memory_setting, open_workspace


@pytest.mark.parametrize(
    ("text", "size"), [("800MB", 800e6), (" 1.5 gb", 1.5e9), ("4G", 4e9), ("1GiB", 2**30)]
)
def test_the_setting_is_a_size(monkeypatch, text, size):
    monkeypatch.setenv("PITH2RDF_MEMORY", text)
    assert memory_setting() == size


@pytest.mark.parametrize("text", ["4000", "much", "10MB", "-1GB"])
def test_any_other_setting_is_refused(monkeypatch, text):
    monkeypatch.setenv("PITH2RDF_MEMORY", text)
    with pytest.raises(UsageError, match="PITH2RDF_MEMORY must be a size"):
        memory_setting()


def test_running_out_of_memory_names_the_setting():
    with pytest.raises(Pith2RdfError, match=r"out of memory.* PITH2RDF_MEMORY"), open_workspace() as space:
        space.run("SET memory_limit = '20MB'; SELECT list(md5(range::VARCHAR)) FROM range(1000000)")


def test_running_out_of_room_to_spill_names_the_disk():
    with pytest.raises(Pith2RdfError, match="TMPDIR"), open_workspace() as space:
        space.run("SET max_temp_directory_size = '1MB'; SET memory_limit = '20MB'")
        space.run("CREATE TABLE large AS SELECT md5(range::VARCHAR) FROM range(2000000)")


def test_a_corpus_links_the_same_when_it_is_taken_for_large(monkeypatch):
    def linked():
        corpus = Corpus(30)
        with find_links((evidence(corpus, number) for number in range(30)), IRIS, jobs=2) as links:
            return (
                list(map(list, links.derived_nodes())),
                list(links.sheet_rows()),
                sorted(links.facts().links()),
            )

    small = linked()
    monkeypatch.setattr(workspace, "_BYTES_OF_A_LARGE_INPUT", 0)
    monkeypatch.setattr(workspace, "_BYTES_WORTH_THREADS", 0)
    assert all(small) and linked() == small
