import doctest
from importlib import import_module

from tests.conftest import ROOT


def test_the_examples_in_docstrings_hold():
    package = ROOT / "pith2rdf"
    folders = ("documents", "mapping", "writers", "validation")
    files = [
        file for name in folders for file in (package / name).glob("*.py") if b">>>" in file.read_bytes()
    ]
    results = [
        doctest.testmod(import_module(".".join(file.relative_to(ROOT).with_suffix("").parts)))
        for file in files
    ]
    assert results and all(result.attempted and not result.failed for result in results)
