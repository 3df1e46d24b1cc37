import json

from examples import build
from pith2rdf import verify


def test_the_committed_examples_are_what_the_builder_writes():
    committed = {path.name: path.read_bytes() for path in build.RECORDS.iterdir()}
    assert committed == build.files(), "run python -m examples.build"


def test_the_examples_verify_without_warnings():
    assert [(found.outcome, found.warnings) for found in verify(build.RECORDS)] == [("digests_only", [])] * 3


def _facts(record):
    yield json.dumps([record["paper"][key] for key in ("title", "submitted_at", "primary_category")])
    for seen in record["outbound"] + record["inbound"]:
        citation = seen["citation"]
        facts = [citation["reference_index"], seen["resolution"]["status"], seen["standing_notice"]["state"]]
        facts += [
            citation["cited_work"][key] for key in ("title", "year", "doi", "arxiv_id", "pith_arxiv_id")
        ]
        for end in filter(None, (citation["citing_paper"], citation["cited_paper"])):
            facts += [end[key] for key in ("arxiv_id", "title", "submitted_at", "last_updated", "version")]
        yield json.dumps(facts)


def test_the_examples_state_only_facts_of_the_real_files(shared):
    for name, content in build.files().items():
        real = json.loads((shared / "pith" / name).read_bytes())
        assert set(_facts(json.loads(content))) <= set(_facts(real))
