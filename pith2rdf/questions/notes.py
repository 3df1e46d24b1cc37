"""What an answer rests on, and what may be missing from it."""

from collections.abc import Iterator, Mapping

from pith2rdf.questions.catalogue import Question
from pith2rdf.questions.works import name_of
from pith2rdf.reporting import counted
from pith2rdf.stores.store import Store
from pith2rdf.stores.summary import Sample, Summary, on_unfinished

# Their answers depend on the lists of the papers that they name, and on no others.
_ONLY_OWN_LISTS = ("references", "shared-references", "standing", "unchecked", "suspect")


def warnings_on(summary: Summary, wants_links: bool) -> Iterator[str]:
    if summary.unfinished:
        yield on_unfinished(summary.unfinished)
    if summary.documents and summary.links != "current":
        yield (
            f"the links are {summary.links}; until `pith2rdf load` is run on the store, "
            "questions link it anew in a temporary copy, and other programs see the links as they are"
        )
    if wants_links:
        yield from summary.unsearched
    if summary.unverified:
        yield f"{counted(summary.unverified, 'document')} here failed verification and counted like any other"
    if repeated := summary.records - summary.papers_with_records:
        yield (
            f"the data holds two records of one paper ({repeated:,} too many), and both count; "
            "convert the documents together to keep only the newer"
        )


def notes_on_data(summary: Summary, links: bool) -> Iterator[str]:
    mode = "stated citations and inferred links" if links else "only what Pith states (no links)"
    dates = summary.first if summary.first == summary.last else f"{summary.first} to {summary.last}"
    size = f"{counted(summary.records, 'record')} and {counted(summary.bundles, 'bundle')}"
    yield f"{size}, as of {dates}; answered from {mode}"
    if summary.lists and links:
        yield f"lists of notices: {'; '.join(summary.lists)}"


def notes_on(
    store: Store, summary: Summary, question: Question, arguments: Mapping[str, str]
) -> Iterator[str]:
    for parameter in question.parameters:
        if work := arguments.get(parameter):
            yield from _on_argument(store, work, as_citer=parameter != "WORK")
    if not (arguments and question.name in _ONLY_OWN_LISTS):
        yield from _on_caps(summary.outbound_capped, "reference list")
        if question.name != "resolution":
            yield from _on_caps(summary.inbound_capped, "list of citers", "lists of citers")


def _on_argument(store: Store, work: str, as_citer: bool) -> Iterator[str]:
    name = name_of(work, store.iris)
    lists = store.select(f"""SELECT DISTINCT ?outbound ?inbound ?listed ?total WHERE {{
        ?record p2r:paper <{work}> ; p2r:outboundCapped ?outbound ; p2r:inboundCapped ?inbound ;
                p2r:displayedReferences ?listed ; p2r:totalReferences ?total }}""")
    if as_citer and not lists:
        yield f"{name} has no record here, so its list is partial: only what other records observed of it"
    for outbound, inbound, listed, total in lists:
        if as_citer and outbound:
            yield f"the reference list of {name} is capped at {listed:,} of {total:,}"
        if not as_citer and inbound:
            yield f"the list of citers of {name} is capped: Pith knows more than its record shows"


def _on_caps(capped: Sample, *noun: str) -> Iterator[str]:
    if capped.count:
        lists = counted(capped.count, *(f"capped {form}" for form in noun))
        yield f"{lists} may have cut this answer: {capped}"
