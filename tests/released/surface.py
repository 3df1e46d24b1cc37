"""The public surface as lines, so that an addition adds a line and any other change takes one away."""

import inspect
import re
from dataclasses import is_dataclass
from typing import get_args, get_type_hints

import click
from pyoxigraph import NamedNode, parse

import pith2rdf
from examples.build import RECORDS
from pith2rdf.cli import main
from pith2rdf.mapping.vocabulary import JSONLD_CONTEXT, PREFIXES, expand
from pith2rdf.resources import ONTOLOGY
from pith2rdf.web.app import application

_EXAMPLE_ARGUMENTS = {"PAPER": "2505.21661", "WORK": "1802.04799"}
_IF_LEFT_OUT = {
    "overrides": None,
    "catalogs": (),
    "notices": (),
    "clear_catalogs": False,
    "clear_notices": False,
}
"""Keywords that come through `**options` have no default in a signature. Each of these values means none."""
_AXIOMS = {expand(f"rdfs:{name}") for name in ("subClassOf", "subPropertyOf", "domain", "range")}


def _spelled(annotation):
    """Without the modules that types live in, which are not public."""
    return re.sub(r"(\w+\.)+|'", "", inspect.formatannotation(annotation))


def parameters_of(function):
    """Those of the signature, with `**keywords` spelled out."""
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (keywords,) = get_args(parameter.annotation)
            for name in keywords.__annotations__:
                yield inspect.Parameter(name, parameter.KEYWORD_ONLY, default=...)
        else:
            yield parameter


def _function(name, function):
    parameters = list(parameters_of(function))
    required = [one.name for one in parameters if one.default is one.empty and one.kind != one.VAR_POSITIONAL]
    yield f"{name}() requires ({', '.join(required)})"
    yield f"{name}() returns {_spelled(inspect.signature(function).return_annotation)}"
    for position, one in enumerate(parameters):
        place = "" if one.kind is one.KEYWORD_ONLY else f" {position}"
        has_value = one.default not in (one.empty, ...) and not callable(one.default)
        line = f"{name}() {one.kind.description}{place} {one.name}"
        yield f"{line} = {one.default!r}" if has_value else line
        if one.default is ... and one.name in _IF_LEFT_OUT:
            yield f"{line} = {_IF_LEFT_OUT[one.name]!r}"


def _class(name, kind):
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    if is_dataclass(kind) or issubclass(kind, tuple):
        for position, (field, annotation) in enumerate(get_type_hints(kind).items()):
            yield f"{name} field {position} {field}: {_spelled(annotation)}"
    for member, value in vars(kind).items():
        if member.startswith("_") and member not in ("__iter__", "__len__"):
            continue
        if isinstance(value, property):
            yield f"{name} property {member}"
        elif inspect.isfunction(value):
            yield from _function(f"{name}.{member}", value)


def _api():
    for name in pith2rdf.__all__:
        yield f"exports {name}"
        if inspect.isclass(exported := getattr(pith2rdf, name)):
            yield from _class(name, exported)
        elif callable(exported):
            yield from _function(name, exported)
    yield from (f"InputError has {name}" for name in vars(pith2rdf.InputError([])))


def _commands():
    yield from (f"pith2rdf {flag}" for option in main.params for flag in option.opts)
    for name, command in main.commands.items():
        yield f"{name} requires ({', '.join(one.opts[-1] for one in command.params if one.required)})"
        arguments = [one for one in command.params if isinstance(one, click.Argument)]
        for position, argument in enumerate(arguments):
            yield f"{name} argument {position} takes {'any number' if argument.nargs < 0 else 'one'}"
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden:
                yield from (f"{name} {fact}" for fact in _option(option))


def _option(option):
    flag = max(option.opts, key=len)
    yield f"{flag} {'is a flag' if option.is_flag else f'takes {option.type.name}'}"
    yield from (f"{flag} is also {other}" for other in option.opts if other != flag)
    yield from (f"{flag} takes {choice}" for choice in getattr(option.type, "choices", ()))
    if option.multiple:
        yield f"{flag} repeats"
    if isinstance(option.default, str | int | float) and not option.is_flag:
        yield f"{flag} = {option.default}"


def _questions(store):
    for usage, _ in pith2rdf.list_questions().rows:
        name, *parameters = re.findall(r"[\w-]+", usage)
        answer = pith2rdf.ask(name, *map(_EXAMPLE_ARGUMENTS.get, parameters), store=store)
        yield from {usage, usage.partition(" [")[0]}
        yield from (f"{name} column {position} {column}" for position, column in enumerate(answer.columns))


def _routes():
    for route in application(site=None, pools={}, home=None).routes:
        if not route.path.startswith("/static/"):
            yield from (f"{method} {route.path_format}" for method in route.methods)


def _terms():
    for triple in parse(path=ONTOLOGY):
        is_ours = isinstance(triple.subject, NamedNode) and triple.subject.value.startswith(PREFIXES["p2r"])
        if is_ours and triple.predicate.value in {expand("rdf:type"), expand("skos:notation"), *_AXIOMS}:
            line = str(triple.triple)
            for prefix, namespace in PREFIXES.items():
                line = re.sub(f"<{re.escape(namespace)}(\\w+)>", f"{prefix}:\\1", line)
            yield line


def surface(store):
    """`store` is one that holds the examples."""
    parts = {
        "api": _api(),
        "command": _commands(),
        "question": _questions(store),
        "diff": (f"column {n} {name}" for n, name in enumerate(pith2rdf.diff(RECORDS, RECORDS).columns)),
        "route": _routes(),
        "term": _terms(),
        "context": (f"{name} {meaning}" for name, meaning in JSONLD_CONTEXT.items()),
    }
    return {f"{part}: {line}" for part, lines in parts.items() for line in lines}
