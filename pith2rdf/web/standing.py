"""Whether a reference was checked for retraction, and what was found."""

from collections import defaultdict
from typing import Literal, NamedTuple

from pith2rdf.mapping.vocabulary import expand
from pith2rdf.stores.store import Store
from pith2rdf.web.site import Site

Standing = Literal["checked", "no_identifier", "unchecked", "notice"]


class ReportedEvent(NamedTuple):
    json: str
    """Pith's event, whole: its fields are not documented."""
    reported_by: str
    is_inferred: bool
    """It is about a work that only a link joins to this one."""


def standing_of(state: str, has_identifier: bool, has_notice: bool) -> Standing:
    if has_notice:
        return "notice"
    if state != expand("p2r:measured"):
        return "unchecked"
    return "checked" if has_identifier else "no_identifier"


def _representative(site: Site) -> str:
    same = "OPTIONAL { ?cited p2r:sameWorkAs ?same }" if site.links else ""
    return f"{same} BIND (COALESCE(?same, ?cited) AS ?work)"


def checks_by(store: Store, site: Site, paper: str) -> dict[tuple[int, str], Standing]:
    """By index and work. As in `ask unchecked`, the paper's own record decides, then a check made."""
    rows = store.select(f"""SELECT ?index ?work ?state ?has_identifier ?is_own WHERE {{
        ?seen cito:hasCitingEntity <{paper}> ; cito:hasCitedEntity ?cited ;
              p2r:referenceIndex ?index ; p2r:standingState ?state .
        {_representative(site)}
        BIND (EXISTS {{ ?cited prism:doi ?doi }} AS ?has_identifier)
        BIND (EXISTS {{ ?record p2r:outbound ?seen }} AS ?is_own)
      }} ORDER BY ?is_own (?state = p2r:measured) ?has_identifier""")
    return {
        (index, work): standing_of(state, identified, False) for index, work, state, identified, _ in rows
    }


def notices_by_work(store: Store, site: Site) -> dict[str, list[ReportedEvent]]:
    """Every notice in the data: one that any record reports bears on all who cite the work."""
    notices = defaultdict(list)
    for work, cited, json, citing in store.rows(f"""SELECT DISTINCT ?work ?cited ?json ?citing WHERE {{
        ?seen p2r:standingEvent ?event ; cito:hasCitedEntity ?cited ; cito:hasCitingEntity ?citing .
        ?event p2r:json ?json . {_representative(site)} }} ORDER BY ?citing ?json"""):
        notices[work].append(ReportedEvent(json, citing, is_inferred=work != cited))
    return dict(notices)
