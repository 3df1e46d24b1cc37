"""From a request to its reply, or to the job that will make it. Nothing here reads the store."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from starlette.requests import Request

from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.web.endpoint import answer_query, service_description
from pith2rdf.web.forms import Parameters
from pith2rdf.web.home import search_page
from pith2rdf.web.replies import FORMAT_NAMES, HTML, RDF_FORMATS, Refusal, Reply, negotiate, redirect
from pith2rdf.web.resolving import describe, ontology, spellings
from pith2rdf.web.site import Site
from pith2rdf.web.workbench import Form, answer_form, form_page
from pith2rdf.web.worker import Job

Lane = Literal["queries", "pages"]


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


def _format(request: Request, parameters: Parameters) -> str:
    if (name := parameters.get("format")) is None:
        return negotiate(accept_of(request), [*RDF_FORMATS, HTML])
    if name not in FORMAT_NAMES:
        raise Refusal(406, f"There is no format {name!r}. Choose from {', '.join(FORMAT_NAMES)}.")
    return FORMAT_NAMES[name]


def sparql(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    if not parameters and request.method != "POST":
        media_type = _format(request, parameters)
        address = f"{request.scope['scheme']}://{request.url.netloc}/sparql"
        return redirect("/query") if media_type == HTML else service_description(site, address, media_type)
    if len(parameters.getlist("query")) != 1:
        raise Refusal(400, "Send exactly one query, in the parameter `query` or as application/sparql-query.")
    job = partial(
        answer_query,
        text=parameters["query"],
        default=[name for name in parameters.getlist("default-graph-uri") if name],
        named=[name for name in parameters.getlist("named-graph-uri") if name],
        accept=accept_of(request),
    )
    # Each client of the endpoint is due its own RAND() and UUID().
    return Task("queries", job, is_shared=False)


def resource(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    # The decoded path cannot tell an escaped slash or percent sign from a plain one.
    path = request.scope["raw_path"].decode().removeprefix("/id/")
    if not path and "iri" not in parameters:
        return redirect("/")
    names = spellings(site, path) if path else [parameters["iri"]]
    return Task("pages", partial(describe, names=names, media_type=_format(request, parameters)))


def vocabulary(site: Site, request: Request, parameters: Parameters) -> Reply:
    return ontology(_format(request, parameters))


def search(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    text = parameters.get("q", "").strip()
    return Task("queries", partial(search_page, text=text)) if text else redirect("/")


def query(site: Site, request: Request, parameters: Parameters) -> Reply | Task:
    name = parameters.get("question")
    if name is not None and name not in QUESTIONS:
        raise Refusal(404, f"There is no question {name!r}. Choose from {', '.join(QUESTIONS)}.")
    form = Form(
        QUESTIONS[name] if name else None,
        [text.strip() for text in parameters.getlist("argument")],
        parameters.get("query", ""),
        wants_csv=parameters.get("format") == "csv",
    )
    if not form.is_complete:
        return form_page(site, form)
    return Task("queries", partial(answer_form, form=form), partial(form_page, site, form, None))
