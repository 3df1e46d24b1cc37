"""docs/fields.md against the typed models, the mapping and the real files."""

import re
from collections import Counter
from copy import deepcopy

import pytest
from msgspec import inspect

from pith2rdf import InputError, verify
from pith2rdf.documents.bundles import PAYLOADS
from pith2rdf.documents.decoding import spell_path
from pith2rdf.documents.kinds import KINDS, parse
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


_PARTS = {part.splitlines()[0]: part for part in (ROOT / "docs" / "fields.md").read_text().split("\n## ")}
TABLES = {kind: _rows(_PARTS.get(one.noun.capitalize(), "")) for kind, one in KINDS.items()}
# The first observation has every field, so it serves in both lists.
_RECORD = full_record()
_RECORD["inbound"] = [deepcopy(_RECORD["outbound"][0]) | {"observation_id": "inbound"}]
DOCUMENTS = {"record": _RECORD, "bundle": full_bundle()}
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
    for kind, table in TABLES.items():
        model = KINDS[kind].__annotations__[kind]
        fields = _fields_of(inspect.type_info(model)).union(*payloads if kind == "bundle" else ())
        assert not fields - table.keys(), "give these a row in docs/fields.md"
        assert not table.keys() - fields, "give these a line in the model"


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


@pytest.mark.parametrize("kind", TABLES)
def test_every_field_is_mapped_as_listed_or_is_a_checked_repeat(kind):
    whole = DOCUMENTS[kind]
    # Once an event is changed, its copy in the state would be carried, and hide a field that is not.
    copies = {"canonical_record", "source_aliases", "record_created", "graph_snapshots"}
    bare = deepcopy(whole)
    for name in copies if kind == "bundle" else ():
        del bare["state"]["current"][name]
    before = _statements(bare)
    # The first place of each field, but the last payload: that of the event of an unknown type.
    where = {}
    for place in places(whole):
        field = re.sub(r"\[\d+\]", "[]", spell_path(place))
        if field not in where or field.endswith(".payload"):
            where[field] = place

    for field, said in TABLES[kind].items():
        assert field in where, f"give {field} a value in the full document of tests/"
        place = where[field]
        after, other = _changes(whole if "no copy" in said else bare, place)
        names = {iri(name) for name in re.findall("`(.+?)`", said)}
        if said.startswith("always"):
            assert after is None and all((name, f'"{at(whole, place)}"') in before for name in names), field
        elif said.startswith("repeats"):
            (verdict,) = verify(other, trust_keys=[TEST_KEY])
            assert spell_path(place) in [failure.path for failure in verdict.failures], field
        else:
            written = {name for name, _ in (after - before) + (before - after)}
            assert names and names <= written, f"give {field} a line in the mapping that writes {said}"
