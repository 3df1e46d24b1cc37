"""The shortcut from a record to its evidence gives what its graph would."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pith2rdf.documents.reading import check
from pith2rdf.linking.evidence import evidence_of
from pith2rdf.linking.record_evidence import evidence_in_record
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from tests.factory import citing
from tests.strategies import at, builder, full_record, observations, papers, places

IRIS = Iris()
_OPTIONAL = {"title", "submitted_at", "last_updated", "version", "latest_version", "cited_paper"}


def both_ways(record):
    checked = check(json.dumps(record).encode(), ())
    found = evidence_in_record(checked.document, IRIS), evidence_of(describe(checked, IRIS))
    for evidence in filter(None, found):
        evidence.papers.sort(key=repr)
    return found


@st.composite
def known_records(draw):
    """Their observations repeat, disagree about the papers, and lack some of what they may."""
    some = st.lists(observations(papers(), st.none() | papers(), st.nothing()), min_size=1, max_size=4)
    listed = st.lists(st.sampled_from(draw(some)), max_size=5)
    record = builder.record(draw(papers()), draw(listed), draw(listed))
    record["reference_resolution"]["total_outbound_references"] += draw(st.integers(0, 1))
    optional = [path for path in places(record) if path and path[-1] in _OPTIONAL and "links" not in path]
    for path in sorted(draw(st.sets(st.sampled_from(optional), max_size=6)), key=len, reverse=True):
        if holder := at(record, path[:-1]):
            holder[path[-1]] = None
    return builder.seal(record)


@given(known_records())
def test_on_any_record(record):
    short, long = both_ways(record)
    assert short == long


def test_on_a_record_with_every_field():
    short, long = both_ways(full_record())
    assert short == long and len(short.references) == 4


@pytest.mark.parametrize(
    "record", [citing() | {"new": 1}, citing(status="a_new_state")], ids=["key", "state"]
)
def test_what_is_not_known_goes_the_long_way_which_warns_of_it(record):
    assert both_ways(record)[0] is None
