"""Answers about retractions that stand on their own."""

import pith2rdf
from examples.builder import observation, paper, record
from tests.outside.files import MOONS, cells, cited, citing

EVENT = {"type": "retraction"}


def test_each_paper_has_one_row_for_a_notice_that_many_carry():
    documents = [citing(cited(MOONS, doi="10.5555/a1", events=[EVENT]), number=n) for n in range(1, 61)]
    documents.append(citing(cited(MOONS, doi="10.5555/a1"), number=61))
    rows = cells("flagged", "paper", "relation", data=documents)
    assert rows == [(f"2601.{n:05}", "flagged") for n in range(1, 61)] + [("2601.00061", "cites the work")]


def test_a_paper_with_a_notice_and_no_citer_is_listed():
    alone = record(paper("2601.00009", f"RETRACTED: {MOONS}"))
    assert cells("flagged", "paper", "relation", "reference_index", data=alone) == [
        ("2601.00009", "own notice", None)
    ]
    assert cells("standing", "standing", "not_checked", data=alone) == [("has a notice", 0)]


def test_references_that_the_cap_hides_never_read_as_clean():
    about = paper("2601.00001", "A paper with a long list")
    capped = record(about, [observation(about, 1, MOONS, doi="10.5555/a1", checked=True)], total=151)
    assert cells("standing", "checked", "not_checked", "cut_off", data=capped) == [(1, 0, 150)]
    (warning,) = pith2rdf.ask("flagged", "2601.00001", data=capped).warnings
    assert "cap hides 150 more" in warning


def test_a_doubted_identifier_is_not_checked_even_where_its_work_is():
    documents = [
        citing(cited(MOONS, doi="10.5555/a1", checked=True, status=status), number=number)
        for number, status in ((1, "verified_exact"), (2, "metadata_mismatch"))
    ]
    assert cells("references", "standing", arguments=["2601.00002"], data=documents) == [("not checked",)]
    assert cells("standing", "checked", "not_checked", data=documents) == [(1, 0), (0, 1)]


def test_the_standing_of_the_real_records_agrees_with_unchecked(shared):
    with pith2rdf.connect(data=shared / "pith") as database:
        for row in database.ask("standing"):
            listed = len(database.ask("unchecked", row["paper"]))
            assert row["not_checked"] + row["checked_indirectly"] == listed > 0
