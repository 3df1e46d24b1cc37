import csv
import io
import json
import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.builder import observation, paper, record, seal, uuid_for
from pith2rdf import InputError, UsageError
from pith2rdf.api.changes import diff
from tests.conftest import ROOT, run
from tests.downloads.conftest import A, B, C, D, linked
from tests.factory import TEST_KEY, bundle, write

ABOUT = paper(A, "A paper")
TVM, HALIDE, TRITON = (
    "TVM: An optimizing compiler",
    "Halide: a language for pipelines",
    "Triton: tiles for GPUs",
)
DOI = "10.1000/x"
NOTICE = {"kind": "retraction", "seen": "2026-08-01T00:00:00Z"}
EXAMPLES = ROOT / "examples" / "records"


def listing(*references, **options):
    """Each reference is a title, or the keywords of an observation."""
    fields = [one if isinstance(one, dict) else {"title": one} for one in references]
    return record(ABOUT, [observation(ABOUT, index, **one) for index, one in enumerate(fields)], **options)


def changes(old, new, *columns, **reading):
    return [tuple(row[name] for name in ("change", *columns)) for row in diff(old, new, **reading)]


def a_week_later(document):
    """With new clocks, ids, indexes and digests, and nothing else."""
    later = json.loads(re.sub(r'((?:observed_at|as_of)": ")2026', r"\g<1>2025", json.dumps(document)))
    for seen in later["outbound"] + later["inbound"]:
        seen["observation_id"] = uuid_for(seen["observation_id"])
        seen["citation"]["reference_index"] += 5
        seen["citation"]["cited_work"]["work_id"] = uuid_for(seen["observation_id"], "work")
    later["inbound"].reverse()
    return seal(later | {"as_of": "2026-08-26T00:00:00Z"})


def assert_only_real_changes_show(folder):
    documents = [json.loads(path.read_text()) for path in folder.glob("*.citation-record.json")]
    assert len(documents) == 3
    assert diff(documents, map(a_week_later, documents)).rows == []
    for document in documents:
        later = a_week_later(document)
        gone = later["outbound"].pop(len(later["outbound"]) // 2)["citation"]["cited_work"]["title"]
        later["reference_resolution"]["displayed"] -= 1
        later["reference_resolution"]["total_outbound_references"] -= 1
        assert changes(document, seal(later), "title", "certain") == [("reference_removed", gone, True)]


def test_clocks_ids_and_digests_are_no_difference():
    assert_only_real_changes_show(EXAMPLES)


def test_the_same_on_real_records(shared):
    assert_only_real_changes_show(shared / "pith")


@given(st.sets(st.integers(0, 30)), st.sets(st.integers(0, 30)), st.integers())
def test_any_insertions_removals_and_reordering_give_just_those_rows(old, new, seed):
    def shuffled(numbers):
        works = [{"title": f"A study of things, part {n}", "doi": f"{DOI}{n}" * (n % 2)} for n in numbers]
        return listing(*Random(seed).sample(works, len(works)))

    expected = [("reference_added", f"A study of things, part {n}") for n in new - old]
    expected += [("reference_removed", f"A study of things, part {n}") for n in old - new]
    assert sorted(changes(shuffled(old), shuffled(new), "title")) == sorted(expected)


@pytest.mark.parametrize(
    ("old", "new", "was", "now"),
    [
        ({}, {"doi": f"https://doi.org/{DOI.upper()}"}, "unresolved", f"unresolved {DOI}"),
        ({}, {"status": "verified_fuzzy"}, "unresolved", "verified_fuzzy"),
        ({"title": "{TVM}: an op- timizing compiler,"}, {"arxiv_id": B}, "unresolved", f"unresolved {B}"),
        ({"doi": DOI}, {"doi": DOI + "y"}, f"unresolved {DOI}", f"unresolved {DOI}y"),
        (
            {"doi": DOI, "title": None},
            {"doi": DOI, "arxiv_id": B},
            f"unresolved {DOI}",
            f"unresolved {B} {DOI}",
        ),
    ],
)
def test_a_reference_is_re_resolved_wherever_it_moved(old, new, was, now):
    before, after = listing({"title": TVM} | old, HALIDE), listing(HALIDE, {"title": TVM} | new)
    assert changes(before, after, "old", "new", "certain") == [("reference_reresolved", was, now, True)]


def test_an_identifier_that_only_moves_between_fields_is_no_difference():
    assert changes(listing({"arxiv_id": f"{B}v2"}), listing({"doi": f"10.48550/arXiv.{B}"})) == []


@pytest.mark.parametrize(
    "old", [{"title": f"T. Chen. {TVM}. In OSDI, 2018"}, {"title": None}, {"title": "p. 7", "work_id": "w"}]
)
def test_a_guessed_pairing_is_marked_and_shows_both_titles(old):
    new = listing(TRITON, HALIDE, {"title": TVM, "doi": DOI, "work_id": "w"})
    assert changes(listing(HALIDE, old), new, "old", "certain") == [
        ("reference_added", None, True),
        ("reference_reresolved", "unresolved", False),
        ("reference_retitled", old["title"], False),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TVM, {"title": HALIDE, "doi": DOI}),
        ("The Llama 2 herd of language models", "The Llama 3 herd of language models"),
        ("A theory of communication, part I", "A theory of communication, part II"),
        ("Report 1 on tensor compilers, chapter 1", "Report 1 on tensor compilers, chapter 2"),
        ({"title": "Introduction", "doi": DOI}, {"title": "Introduction", "doi": DOI + "y"}),
    ],
)
def test_another_work_in_the_same_place_is_not_the_same_reference(old, new):
    assert changes(listing(old), listing(new)) == [("reference_added",), ("reference_removed",)]


def test_repeated_and_blank_references_are_counted():
    old, new = listing(TVM, None, TVM, None), listing(HALIDE, None, TVM, None, None)
    assert changes(old, new, "title") == [
        ("reference_added", HALIDE),
        ("reference_added", None),
        ("reference_removed", TVM),
    ]


@pytest.mark.parametrize(("old_total", "new_total"), [(None, None), (None, 150), (150, None), (150, 151)])
def test_a_capped_list_makes_a_change_uncertain(old_total, new_total):
    old = linked(A, [B], [C], total=old_total, total_inbound=old_total)
    new = linked(A, [C], [D], total=new_total, total_inbound=new_total)
    expected = []
    for kind, come, gone in (("reference", C, B), ("citer", D, C)):
        expected += [(f"{kind}_added", come, not old_total), (f"{kind}_removed", gone, not new_total)]
        expected += [(f"{kind}_total_changed", None, True)] * bool(old_total or new_total)
    assert changes(old, new, "work", "certain") == expected
    assert bool(diff(old, new).notes) == bool(old_total or new_total)


def test_retraction_checks_and_events():
    unchecked, clean, retracted, seen_again, twice = (
        listing({"title": TVM} | fields)
        for fields in (
            {},
            {"checked": True},
            {"events": [NOTICE]},
            {"events": [NOTICE | {"seen": "2026-08-08T01:02:03.4+00:00"}]},
            {"events": [NOTICE | {"seen": "2026-08-09T00:00:00Z"}, NOTICE]},
        )
    )
    assert changes(unchecked, clean, "old", "new") == [("standing_check_changed", "unavailable", "measured")]
    ((change, event),) = changes(clean, retracted, "new")
    assert (change, json.loads(event)) == ("standing_event_added", NOTICE)
    assert changes(retracted, seen_again) == []
    assert ["08-09" in event for _, event in changes(retracted, twice, "new")] == [True]
    assert changes(retracted, clean, "certain") == [("standing_event_removed", True)]
    assert changes(retracted, unchecked, "certain") == [
        ("standing_check_changed", True),
        ("standing_event_removed", False),
    ]
    assert changes(listing(), retracted) == [("reference_added",), ("standing_event_added",)]
    assert changes(linked(B), retracted, "paper") == [
        ("record_added", A),
        ("standing_event_added", A),
        ("record_removed", B),
    ]


def test_a_notice_about_the_paper_itself_comes_once_however_many_cite_it():
    def cited(**fields):
        inbound = [observation(paper(citer, "A citer"), 1, cited_paper=ABOUT, **fields) for citer in (B, C)]
        return record(ABOUT, [], inbound)

    assert changes(cited(), cited(events=[NOTICE]), "work") == [
        ("standing_check_changed", A),
        ("standing_event_added", A),
    ]


def test_new_versions_from_records_cited_papers_and_bundles():
    def at(version):
        about = paper(A, "A paper", version=version)
        return record(about, [observation(about, 1, cited_paper=paper(B, "Cited", version=version + 1))])

    assert changes(at(1), at(2), "paper", "old", "new") == [
        ("version_added", A, 1, 2),
        ("version_added", B, 2, 3),
    ]
    first, second = bundle(A), bundle(A, version=2)
    assert changes([first, linked(A)], [second, linked(A)], "old", "new", trust_keys=iter([TEST_KEY])) == [
        ("bundle_added", None, second["pith_number"]),
        ("bundle_removed", first["pith_number"], None),
        ("version_added", 1, 2),
    ]
    assert changes(first, bundle(A, built_at="2026-08-11T00:00:00Z"), trust_keys=[TEST_KEY]) == []


def test_the_newest_snapshot_of_each_side_counts_and_swapped_sides_are_noted(tmp_path):
    first, second = listing(TVM), listing(HALIDE, as_of="2026-08-26T00:00:00Z")
    both = write(tmp_path / "both.jsonl", second, first)
    assert changes(both, second) == []
    assert "swapped" in diff(both, first).notes[0]


def test_bad_documents_of_both_sides_are_named_and_nothing_is_written(tmp_path):
    old, new = (write(tmp_path / name, linked(B), listing() | {"thesis": "x"}) for name in ("old", "new"))
    done = run("diff", old, new, "-f", "csv", expect=1)
    assert (done.stdout, f"{old}:2" in done.stderr, f"{new}:2" in done.stderr) == ("", True, True)
    assert changes(old, new, skip_bad=True) == changes(old, new, keep_unverified=True) == []
    with pytest.raises(InputError, match="no such file"):
        diff(tmp_path / "absent", EXAMPLES)
    with pytest.raises(UsageError, match="only one"):
        diff("-", "-")


def test_the_command_exits_0_with_or_without_differences(tmp_path):
    assert run("diff", EXAMPLES, EXAMPLES, "-f", "json").stdout == "[]\n"
    new = json.dumps(listing("=1+1")).encode()
    done = run("diff", write(tmp_path / "old.json", listing()), "-", "-f", "csv", stdin=new)
    assert list(csv.reader(io.StringIO(done.stdout))) == [
        ["paper", "change", "work", "title", "old", "new", "certain"],
        [A, "reference_added", "", "'=1+1", "", "unresolved", "true"],
    ]
