import re
from importlib import import_module

import pytest

from pith2rdf.titles.rules import RULES
from tests.conftest import ROOT
from tests.linking.corpora import works_of

import_module("pith2rdf.linking.linker")


def is_joined(example):
    first, second, *_ = works_of(example)
    return first == second


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rules_examples_hold(rule):
    assert rule.same or rule.different
    assert [example for example in rule.same if not is_joined(example)] == []
    assert [example for example in rule.different if is_joined(example)] == []


def test_the_manual_lists_each_rule_with_its_reason():
    rows = re.findall(r"^\| \*\*(.+?)\*\* \| (.+?) \|", (ROOT / "docs/linking.md").read_text("utf-8"), re.M)
    assert sorted(rows) == sorted((rule.name, rule.reason) for rule in RULES.values())
