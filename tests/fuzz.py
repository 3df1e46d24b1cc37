"""Any input is refused clearly, or gives RDF that parses strictly and conforms.

To search for input that does neither: pip install atheris; python -m tests.fuzz -max_total_time=240
"""

import io
import json
import logging
import sys
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from pith2rdf.documents.corpus import Corpus
from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.errors import InputError
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.validation.engines import choose_engine, engine_for
from pith2rdf.writers import WRITERS, writer_for
from tests.conversion.parsers import converted, quads
from tests.factory import TEST_KEY, full_bundle
from tests.strategies import full_record, mutate

SEEDS = (full_record(), full_bundle())


@cache
def _ancestor(is_bundle):
    return converted(SEEDS[is_bundle])


def is_converted(data, folder):
    """Whether the bytes were converted or refused. Anything else raises."""
    path = folder / "input.json"
    path.write_bytes(data)
    try:
        with Corpus([path], keep_unverified=True, trust_keys=[TEST_KEY]) as corpus:
            graphs = [nodes for batch in corpus.map(_described, "Fuzzing") for nodes in batch]
    except InputError as error:
        assert error.problems and all(found.file == str(path) and found.message for found in error.problems)
        return False
    read = {format: {quad.triple for quad in quads(_written(graphs, format), format)} for format in WRITERS}
    assert all(triples == read["ntriples"] for triples in read.values())
    assert not any(XML_FORBIDDEN.search(triple.object.value) for triple in read["ntriples"])
    # Beside the document that it was made from, which it is most likely to contradict.
    together = _written(graphs, "ntriples") + _ancestor(b"bundle_type" in data)
    assert engine_for(choose_engine()).faults(together) == []
    return True


def _described(documents):
    return [describe(checked, Iris()) for checked in documents]


def _written(graphs, format):
    writer = writer_for(format, Iris())
    writer.write(text := io.BytesIO(), (writer.graph(nodes, "urn:graph") for nodes in graphs))
    return text.getvalue()


def main():
    import atheris

    def mutator(data, most, seed):
        random = Random(seed)
        if random.random() < 0.15:
            return atheris.Mutate(data, most)
        try:
            document = mutate(json.loads(data), random)
        except (ValueError, IndexError, RecursionError):
            document = random.choice(SEEDS)
        return json.dumps(document, indent=random.choice([None, None, 0])).encode()[:most]

    logging.disable()
    for name, module in list(sys.modules.items()):
        if name.startswith(("pith2rdf.documents.", "pith2rdf.mapping.", "pith2rdf.writers.")):
            for owner in [module, *(kind for kind in vars(module).values() if isinstance(kind, type))]:
                for function in vars(owner).values():
                    if hasattr(function, "__code__") and function.__module__ == name:
                        atheris.instrument_func(function)
    with TemporaryDirectory() as scratch, TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_text(json.dumps(seed))
        arguments = [
            sys.argv[0],
            corpus,
            "-max_len=40000",
            "-len_control=0",
            "-mutate_depth=2",
            *sys.argv[1:],
        ]
        atheris.Setup(arguments, lambda data: is_converted(data, Path(scratch)), custom_mutator=mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
