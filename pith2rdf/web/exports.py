"""What a work's page offers through `export`."""

from pith2rdf.exporting import FORMATS, Selection, write_export
from pith2rdf.stores.store import Store
from pith2rdf.web.replies import Body, Refusal, Reply, download
from pith2rdf.web.site import Site


def export_of(store: Store, site: Site, work: str, part: str, format: str) -> Reply:
    """`part` is "neighbourhood" or "references"."""
    if format not in FORMATS:
        raise Refusal(406, f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    selections = {"neighbourhood": Selection(around=work), "references": Selection(cited_by=work)}
    if part not in selections:
        raise Refusal(400, f"There is no export {part!r}. Choose from {', '.join(selections)}.")
    write_export(store, body := Body(site.limits.size), format, selections[part])
    name = f"{work.removeprefix(site.iris.base)[:100]}-{part}{FORMATS[format].suffix}"
    return download(body.getvalue(), name, FORMATS[format].media_type)
