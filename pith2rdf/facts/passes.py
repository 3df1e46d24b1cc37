"""Linking with catalogues and lists of notices."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile

import msgspec

from pith2rdf.brought.decisions import Decision
from pith2rdf.brought.findings import Findings, Outside
from pith2rdf.facts.citations import noting_observations
from pith2rdf.facts.links import Links
from pith2rdf.facts.noticing import look_up
from pith2rdf.linking.applying import report_decisions
from pith2rdf.linking.evidence import Evidence, unpack_evidence
from pith2rdf.linking.linker import link
from pith2rdf.linking.listed.cataloguing import Cataloguing
from pith2rdf.linking.workspace import open_workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.reporting import progress


@contextmanager
def linked(
    evidence: Iterable[Evidence], iris: Iris, decisions: Sequence[Decision], outside: Outside
) -> Iterator[Links]:
    cataloguing = Cataloguing(outside.catalogs, iris, decisions)
    with TemporaryFile() as spool:
        if outside.catalogs:
            for document in evidence:
                cataloguing.note(document)
                spool.write(msgspec.json.encode(document) + b"\n")
            cataloguing.read()
        # Each pass has fewer entries than the one before. There are seldom more than two.
        while True:
            if outside.catalogs:
                spool.seek(0)
                evidence = map(unpack_evidence, spool)
            with open_workspace() as space:
                with progress("Linking", None):
                    noted = noting_observations(space, evidence)
                    link(space, noted, iris, decisions, cataloguing.entries, cataloguing.read_title)
                if cataloguing.settled(space):
                    report_decisions(space)
                    matches = cataloguing.matches(space)
                    catalogs = cataloguing.conclude(matches)
                    lists = look_up(space, outside.lists, iris) if outside.lists else []
                    yield Links(space, iris, decisions, Findings(catalogs, lists), matches)
                    return
