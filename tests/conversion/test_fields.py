"""docs/fields.md against the typed models, the mapping and the real files."""

import re
from collections import Counter
from copy import deepcopy

import pytest
from msgspec import inspect

from pith2rdf import InputError, verify
from pith2rdf.documents.bundles import PAYLOADS, Bundle
from pith2rdf.documents.decoding import spell_path
from pith2rdf.documents.kinds import parse
from pith2rdf.documents.records import Record
from tests.conftest import ROOT
from tests.conversion.parsers import by_oxigraph, converted, iri
from tests.factory import TEST_KEY, full_bundle
from tests.strategies import at, changed, full_record, places


def _rows(part):
    """What the last column says, by the whole path of each field."""
    rows = {}
    for section in part.split("\n### ")[1:]:
        heading, *lines = section.splitlines()
        for _, fields, _, said, _ in (line.split("|") for line in lines if line.startswith("| `")):
            for start in re.findall("`(.+?)`", heading):
                rows |= {f"{start}.{field}": said.strip() for field in re.findall("`(.+?)`", fields)}
    return rows


_, *_PARTS = (ROOT / "docs" / "fields.md").read_text().split("\n## ")
TABLES = dict(zip((Record, Bundle), map(_rows, _PARTS), strict=True))
# The first observation has every field, so it serves in both lists.
_RECORD = full_record()
_RECORD["inbound"] = [deepcopy(_RECORD["outbound"][0]) | {"observation_id": "inbound"}]
DOCUMENTS = {Record: _RECORD, Bundle: full_bundle()}
OTHER_VALUES = (
    "https://example.org/other",
    "2020-02-02T00:00:00Z",
    "2402.00009",
    "pith:2026:" + "A" * 26,
    77,
    True,
    False,
)


def _fields_of(kind, path="$"):
    if isinstance(kind, inspect.UnionType):
        return _fields_of(kind.types[0], path)
    if isinstance(kind, inspect.CollectionType):
        return _fields_of(kind.item_type, f"{path}[]")
    if isinstance(kind, inspect.StructType):
        return {found for field in kind.fields for found in _fields_of(field.type, f"{path}.{field.name}")}
    return {path}


def test_the_tables_list_exactly_the_fields_that_are_read():
    payloads = (_fields_of(inspect.type_info(model), "$.events[].payload") for model in PAYLOADS.values())
    assert TABLES[Record].keys() == _fields_of(inspect.type_info(Record))
    assert TABLES[Bundle].keys() == _fields_of(inspect.type_info(Bundle)).union(*payloads)


def test_the_real_files_have_no_other_fields(shared):
    assert [parse(path.read_bytes()).unknown for path in (shared / "pith").iterdir()] == [[]] * 4


def _statements(document):
    """Properties and values, with digests, and so the IRIs made from them, blanked."""
    triples = by_oxigraph(converted(document, keep_unverified=True))
    return Counter((p, re.sub("[0-9a-f]{32,}", "#", o)) for _, p, o in triples)


def _changes(document, place):
    """The document with a readable other value at that place, and what it then states."""
    old = at(document, place)
    for value in [{"other": 77}] if isinstance(old, dict) else OTHER_VALUES:
        if value != old:
            try:
                return _statements(other := changed(document, place, value)), other
            except InputError:
                continue
    return None, None


@pytest.mark.parametrize("model", TABLES)
def test_every_field_is_mapped_as_listed_or_is_a_checked_repeat(model):
    whole = DOCUMENTS[model]
    # Once an event is changed, its copy in the state would be carried, and hide a field that is not.
    copies = {"canonical_record", "source_aliases", "record_created", "graph_snapshots"}
    bare = deepcopy(whole)
    for name in copies if model is Bundle else ():
        del bare["state"]["current"][name]
    before = _statements(bare)
    # The first place of each field, but the last payload: that of the event of an unknown type.
    where = {}
    for place in places(whole):
        field = re.sub(r"\[\d+\]", "[]", spell_path(place))
        if field not in where or field.endswith(".payload"):
            where[field] = place

    for field, said in TABLES[model].items():
        place = where[field]
        after, other = _changes(whole if "no copy" in said else bare, place)
        names = {iri(name) for name in re.findall("`(.+?)`", said)}
        if said.startswith("always"):
            assert after is None and all((name, f'"{at(whole, place)}"') in before for name in names), field
        elif said.startswith("repeats"):
            (verdict,) = verify(other, trust_keys=[TEST_KEY])
            assert spell_path(place) in [failure.path for failure in verdict.failures], field
        else:
            assert names and names <= {name for name, _ in (after - before) + (before - after)}, field
