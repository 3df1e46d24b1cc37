"""The links of one side of a comparison, and what the newer side takes over from the older."""

from pathlib import Path
from tempfile import NamedTemporaryFile

from msgspec import structs

from pith2rdf.brought.given import Given
from pith2rdf.brought.state import Brought
from pith2rdf.changes.standings import LinksFile
from pith2rdf.dumps.layout import Dump
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.stage import Stage
from pith2rdf.scratch import needing_room


def carried_over(previous: Dump | None) -> Brought:
    """What a release's publisher brought is theirs again, so that the files that they give replace it."""
    return Brought(previous.brought().as_one()) if previous else Brought()


def kept_for(stage: Stage, given: Given, carried: Brought) -> Brought:
    """The previous release may be an input too, and must not bring the same again as a dump's."""
    held = stage.adding_dumps(carried)
    others = (one for one in held.dumps if structs.replace(one, origin=None) != carried.own)
    return given.applied_to(held._replace(dumps=frozenset(others)))


def published_links(stage: Stage) -> LinksFile | None:
    """Those of a dump that is all that is staged. The links of 0.1.0 name no release, and have no facts."""
    for dump, origin in stage.origins():
        if stage.size == len(origin.graphs) and "softwareVersion" in dump.link_set():
            return LinksFile(Path(dump.links.file.path), dump.base)
    return None


def fresh_links(stage: Stage, given: Given, carried: Brought) -> LinksFile:
    """For a stage that has been read once."""
    stage.rewind()
    stage.gather_evidence()
    with (
        linking(stage, given, kept_for(stage, given, carried), carried) as linked,
        needing_room(stage.scratch.folder),
        NamedTemporaryFile(dir=stage.scratch.folder, delete=False) as file,
    ):
        file.writelines(rdf.texts[0].read() for _, rdf in linked.written(Recipe(stage.iris, ("nquads",))))
    return LinksFile(Path(file.name), stage.iris.base)
