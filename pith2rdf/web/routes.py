"""From a request to its reply, or to the job that will make it. Nothing here reads the store."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, NamedTuple

from starlette.requests import Request

from pith2rdf.web.asking import Form, form_of, graphs_in
from pith2rdf.web.endpoint import RESULT_FORMATS, answer_query, service_description
from pith2rdf.web.forms import Parameters, whole_number
from pith2rdf.web.home import search_page
from pith2rdf.web.replies import FORMAT_NAMES, HTML, RDF_FORMATS, Refusal, Reply, negotiate, redirect
from pith2rdf.web.resolving import describe, export_work, ontology, spellings
from pith2rdf.web.site import Site
from pith2rdf.web.workbench import answer_form, form_page, refusal_page
from pith2rdf.web.worker import Job

Lane = Literal["queries", "pages"]
# Each stands for an Accept header. SPARQLWrapper sends the last ones, and a media type after some names.
_ANSWER_NAMES = FORMAT_NAMES | {
    "json": "application/sparql-results+json, application/ld+json",
    "xml": "application/sparql-results+xml, application/rdf+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "n3": "text/turtle",
    "rdf": "application/rdf+xml",
    "rdf+xml": "application/rdf+xml",
}


class Task(NamedTuple):
    lane: Lane
    job: Job
    refused: Callable[[Refusal], Reply] | None = None
    """What to show in place of the usual error."""
    is_shared: bool = True
    """Whether equal requests that come together may get one reply."""


Handler = Callable[[Site, Request, Parameters], Reply | Task]


def accept_of(request: Request) -> str:
    return ",".join(request.headers.getlist("Accept"))


def _is_browser(request: Request) -> bool:
    """Some clients, such as Java's, name HTML first and take anything. They are due results, not a page."""
    accept = accept_of(request).lower()
    if HTML not in accept or ("*/*" in accept and "application/xhtml+xml" not in accept):
        return False
    return negotiate(accept, [*RESULT_FORMATS, *RDF_FORMATS, HTML]) == HTML


def _format(request: Request, parameters: Parameters) -> str:
    if (name := parameters.get("format")) is None:
        return negotiate(accept_of(request), [*RDF_FORMATS, HTML])
    return _named_format(name, FORMAT_NAMES)


def _named_format(name: str, names: Mapping[str, str]) -> str:
    if name not in names:
        raise Refusal(406, f"There is no format {name!r}. Choose from {', '.join(names)}.")
    return names[name]


def sparql(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    if parameters.keys() <= {"format"} and request.method != "POST":
        media_type = _format(request, parameters)
        address = f"{request.scope['scheme']}://{request.url.netloc}/sparql"
        return redirect("/query") if media_type == HTML else service_description(site, address, media_type)
    if len(parameters.getlist("query")) != 1:
        raise Refusal(400, "Send exactly one query, in the parameter `query` or as application/sparql-query.")
    form = Form(sparql=parameters["query"], graphs=graphs_in(parameters))
    if not (wanted := parameters.get("format")) and _is_browser(request):
        return _answering(site, form)
    accept = wanted or accept_of(request)
    if wanted and "/" not in wanted:
        accept = _named_format(wanted, _ANSWER_NAMES)
    job = partial(answer_query, text=form.sparql, graphs=form.graphs, accept=accept)
    # Each client of the endpoint is due its own RAND() and UUID().
    return Task("queries", job, is_shared=False)


def resource(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    # The decoded path cannot tell an escaped slash or percent sign from a plain one.
    path = request.scope["raw_path"].decode().removeprefix("/id/")
    if not path and "iri" not in parameters:
        return redirect("/")
    names = spellings(site, path) if path else [parameters["iri"]]
    if part := parameters.get("export"):
        format = parameters.get("format", "turtle")
        return Task("queries", partial(export_work, names=names, part=part, format=format))
    return Task("pages", partial(describe, names=names, media_type=_format(request, parameters)))


def vocabulary(site: Site, request: Request, parameters: Parameters) -> Reply:
    return ontology(site, _format(request, parameters))


def search(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    text = parameters.get("q", "").strip()
    job = partial(search_page, text=text, start=whole_number(parameters, "start", 0) or 0)
    return Task("queries", job) if text else redirect("/")


def query(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    form = form_of(parameters)
    if form.mistakes:
        return form_page(site, form, 400, message=" ".join(form.mistakes), fault=None)
    # The editor posts, as a query may be too long for an address. Any other is sent on to one.
    if request.method == "POST" and "run" in parameters and form.is_shareable:
        return redirect(form.address())
    return _answering(site, form)


def _answering(site: Site, form: Form) -> Reply | Task:
    if not form.is_complete:
        return form_page(site, form)
    return Task("queries", partial(answer_form, form=form), partial(refusal_page, site, form))
