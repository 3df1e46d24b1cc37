"""Any input is refused clearly, or gives RDF that parses strictly and conforms.

To search for input that does neither: pip install atheris; python -m tests.fuzz -max_total_time=240
With `outside` as the first argument, it searches the readers of catalogues and lists instead.
"""

import io
import json
import logging
import sys
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec

from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.keys import trusted_keys
from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import scan
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.notices import NoticeList
from pith2rdf.validation.engines import choose_engine, engine_for
from pith2rdf.writers import WRITERS, writer_for
from tests.conversion.parsers import converted, quads
from tests.factory import TEST_KEY, full_bundle
from tests.outside.samples import DESCRIBED, LISTS, SAMPLES
from tests.strategies import full_record, mutate

SEEDS = (full_record(), full_bundle())
SUFFIXES = ("csv", "txt", "json", "jsonl", "bib", "ris")


@cache
def _ancestor(is_bundle):
    return converted(SEEDS[is_bundle])


def is_converted(data, folder):
    """Whether the bytes were converted or refused. Anything else raises."""
    path = folder / "input.json"
    path.write_bytes(data)
    found = [
        one if isinstance(one, Problem) else check_piece(one, trusted_keys([TEST_KEY]))
        for one in scan(InputFile(str(path), str(path)), folder)
    ]
    assert found
    if problems := [one for one in found if isinstance(one, Problem)]:
        assert all(one.file == str(path) and one.message for one in problems)
        return False
    graphs = {checked.document.slot: describe(checked, Iris()) for checked in found}.values()
    read = {format: {quad.triple for quad in quads(_written(graphs, format), format)} for format in WRITERS}
    assert all(triples == read["ntriples"] for triples in read.values())
    assert not any(XML_FORBIDDEN.search(triple.object.value) for triple in read["ntriples"])
    # Beside the document that it was made from, which it is most likely to contradict.
    together = _written(graphs, "ntriples") + _ancestor(b"bundle_type" in data)
    assert engine_for(choose_engine()).faults(together) == []
    return True


def _written(graphs, format):
    writer = writer_for(format, Iris())
    writer.write(text := io.BytesIO(), (writer.graph(nodes, "urn:graph") for nodes in graphs))
    return text.getvalue()


def is_read(data, folder):
    """Whether the bytes are a catalogue or a list, under the name that their first byte chooses.

    What is read must be text that a store can keep. Anything but a refusal raises.
    """
    path = folder / f"input.{SUFFIXES[data[0] % len(SUFFIXES) if data else 0]}"
    path.write_bytes(data[1:])
    found = []
    for read in (lambda: list(Catalog(path).entries()), lambda: NoticeList(path).rows):
        try:
            found += read()
        except InputError as error:
            assert path.name in str(error)
    for entry in found:
        assert msgspec.json.decode(msgspec.json.encode(entry), type=type(entry)) == entry
        assert not any(
            XML_FORBIDDEN.search(text) for text in msgspec.structs.astuple(entry) if isinstance(text, str)
        )
        assert 0 < entry.line <= data.count(b"\n") + data.count(b"\r") + 1
    return bool(found)


def outside_seeds():
    files = [*SAMPLES.items(), *DESCRIBED.items(), *LISTS.items()]
    return [bytes([SUFFIXES.index(name.rpartition(".")[2])]) + text.encode() for name, text in files]


def _mutated_document(data, most, seed):
    import atheris

    random = Random(seed)
    if random.random() < 0.3:
        return atheris.Mutate(data, most)
    try:
        document = mutate(json.loads(data), random)
    except (ValueError, IndexError, RecursionError):
        document = random.choice(SEEDS)
    text = json.dumps(document, indent=random.choice([None, None, 0]))
    layout = random.choice(["{0}"] * 6 + ["[{0}]", "{0}\n{0}", "{0}\ufeff{0}"])
    return layout.format(text).encode()[:most]


def _search(check, packages, seeds, flags, **options):
    import atheris

    logging.disable()
    for name, module in list(sys.modules.items()):
        if name.startswith(tuple(f"pith2rdf.{package}." for package in packages)):
            for owner in [module, *(kind for kind in vars(module).values() if isinstance(kind, type))]:
                for member in vars(owner).values():
                    function = getattr(member, "__func__", member)
                    if hasattr(function, "__code__") and function.__module__ == name:
                        atheris.instrument_func(function)
    with TemporaryDirectory() as scratch, TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *flags], lambda data: check(data, Path(scratch)), **options)
        atheris.Fuzz()


def main():
    if sys.argv[1:2] == ["outside"]:
        _search(is_read, ["outside"], outside_seeds(), ["-max_len=2000", "-timeout=20", *sys.argv[2:]])
    else:
        seeds = [json.dumps(seed).encode() for seed in SEEDS]
        flags = ["-max_len=40000", "-len_control=0", "-mutate_depth=2", *sys.argv[1:]]
        _search(
            is_converted, ["documents", "mapping", "writers"], seeds, flags, custom_mutator=_mutated_document
        )


if __name__ == "__main__":
    main()
