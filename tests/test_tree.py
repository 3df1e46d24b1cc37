"""Rules for the whole source tree."""

import ast
import doctest
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module

import pyoxigraph
import pytest
from rdflib import Graph
from rdflib.plugins.sparql import prepareQuery

from tests.conftest import ROOT

LAYERS = (
    "top-level modules",
    "documents",
    "mapping",
    "writers",
    "validation",
    "outside",
    "titles",
    "brought",
    "dumps",
    "stores",
    "linking",
    "facts",
    "pipeline",
    "questions",
    "changes",
    "downloads",
    "exporting",
    "publishing",
    "web",
    "api",
    "pith2rdf",
    "cli",
    "__main__",
)
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "pith2rdf").rglob("*.py"))
}


def _layer(module):
    name = module.split(".")[:2][-1]
    if name in LAYERS:
        return LAYERS.index(name)
    assert MODULES[module].parent.name == "pith2rdf", f"give {name} a place in LAYERS"
    return 0


def _imports(module):
    """Our modules that it imports anywhere, in functions too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in names}
    return found & MODULES.keys()


def test_imports_run_one_way():
    graph = {module: _imports(module) for module in MODULES}
    assert [(one, other) for one in graph for other in graph[one] if _layer(other) > _layer(one)] == []
    # This raises on a cycle, which could lie within one package.
    TopologicalSorter(graph).prepare()


def test_the_guide_lists_the_packages_in_their_order():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.MULTILINE)
    assert listed == [name for name in LAYERS if (ROOT / "pith2rdf" / name).is_dir()]


@pytest.mark.parametrize("module", [name for name, path in MODULES.items() if b">>> " in path.read_bytes()])
def test_the_examples_in_docstrings_hold(module):
    outcome = doctest.testmod(import_module(module))
    assert outcome.attempted and not outcome.failed


def _shipped(*suffixes):
    """Templates are parsed, once filled, by the tests of dumps and of the server."""
    folders = ("pith2rdf", "ontology", "shapes", "examples")
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)
    return sorted(path.relative_to(ROOT).as_posix() for path in paths if path.parent.name != "templates")


@pytest.mark.parametrize("name", _shipped(".ttl", ".trig", ".nt", ".nq", ".jsonld"))
def test_two_parsers_read_each_rdf_file_alike(name):
    triples = set(pyoxigraph.parse(path=ROOT / name))
    assert len(triples) == len(Graph().parse(ROOT / name))
    assert triples or name.endswith("context.jsonld")


@pytest.mark.parametrize("name", _shipped(".rq"))
def test_two_parsers_read_each_query_alike(name):
    text = (ROOT / name).read_text("utf-8")
    columns = [variable.value for variable in pyoxigraph.Store().query(text).variables]
    assert columns == list(map(str, prepareQuery(text).algebra.PV))


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
