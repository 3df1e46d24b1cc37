"""What later releases must keep: see docs/compatibility.md."""

import io
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from functools import wraps
from importlib import import_module

import click
import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.cli import main
from tests.released.make import EXAMPLES_AS_TURTLE, RELEASED
from tests.released.surface import parameters_of, surface

each_command = pytest.mark.parametrize("name", main.commands)
# Where a command calls something other than the exported function of its name.
CALLS = {
    "ask": ["api.querying.ask", "api.querying.sparql_for"],
    "diff": ["api.changes.compare"],
    "query": ["api.querying.write_query"],
    "verify": ["api.verification.each_verdict"],
}
# These say how the result is shown, which in Python is the caller's business.
PRESENTATION = {(command, name) for command in ("ask", "diff") for name in ("format", "output")}


def test_nothing_that_was_released_is_removed_or_changed(tmp_path):
    pith2rdf.load(RECORDS, store=tmp_path)
    pinned = {
        line for path in RELEASED.glob("*/surface.txt") for line in path.read_text("utf-8").splitlines()
    }
    assert pinned and sorted(pinned - surface(tmp_path)) == []


def test_the_examples_give_exactly_the_released_turtle():
    pith2rdf.convert(RECORDS, turtle := io.BytesIO())
    assert turtle.getvalue().split(b"\n") == EXAMPLES_AS_TURTLE.read_bytes().split(b"\n")


class Called(Exception):
    pass


@pytest.fixture
def call(name, monkeypatch):
    """Gives the API call that some words lead to, having checked that the function takes it."""

    def stand_in(target):
        module, _, attribute = target.rpartition(".")
        function = getattr(import_module(module), attribute)

        @wraps(function)
        def record(*arguments, **keywords):
            assert keywords.keys() <= {one.name for one in parameters_of(function)}
            raise Called(attribute, arguments, keywords)

        monkeypatch.setattr(pith2rdf, attribute, record, raising=False)
        monkeypatch.setattr(target, record)

    for target in [f"pith2rdf.{target}" for target in CALLS.get(name, [])] or [
        f"{getattr(pith2rdf, name).__module__}.{name}"
    ]:
        stand_in(target)
    monkeypatch.setattr("pith2rdf.cli.options.set_up", lambda quiet: None)

    def call(words):
        with pytest.raises(Called) as called:
            main.commands[name].main(words, standalone_mode=False)
        return called.value.args

    return call


def _words(name, changed=None):
    """The least that the command takes, with a value of its own for one parameter."""
    words = []
    for one in main.commands[name].params:
        value = "{7}" if one is changed else "{1}"
        if isinstance(one, click.Argument):
            words.append(value)
        elif one.is_flag:
            words += one.opts[:1] * (one is changed)
        elif one.required or one is changed:
            value = getattr(one.type, "choices", [value if one.type is click.STRING else "7"])[-1]
            words += [one.opts[0], value]
    return words


@each_command
def test_every_parameter_reaches_the_api(name, call):
    plain = call(_words(name))
    for one in main.commands[name].params:
        if one.expose_value and (name, one.name) not in PRESENTATION:
            assert call(_words(name, one)) != plain, one.name


@each_command
def test_a_command_has_the_defaults_of_its_function(name, call):
    function, _, keywords = call(_words(name))
    exported = getattr(pith2rdf, function if function in pith2rdf.__all__ else name)
    required = {one.name for one in main.commands[name].params if one.required}
    for one in parameters_of(exported):
        # Only the command line may assume a main guard, so only there is every core the default.
        if one.name in keywords.keys() - required - {"jobs"} and one.default is not ...:
            assert keywords[one.name] == one.default, one.name


@each_command
def test_the_help_has_an_example_that_the_command_accepts(name, monkeypatch):
    monkeypatch.setattr("pith2rdf.cli.options.set_up", lambda quiet: None)
    command = main.commands[name]
    example = command.get_help(click.Context(command)).partition("Example:")[2].partition("Options:")[0]
    uses = re.findall(rf"pith2rdf {name} ([^|\n]*)", example.replace("\\\n", ""))
    assert uses
    for words in uses:
        command.make_context(name, shlex.split(words))


def test_an_option_of_one_name_means_the_same_everywhere():
    kinds, helps = defaultdict(set), defaultdict(set)
    for command in main.commands.values():
        for one in command.params:
            if isinstance(one, click.Option) and not one.hidden:
                # A dump has several formats at once.
                repeats = one.multiple and one.name != "formats"
                for flag in one.opts:
                    kinds[flag].add((*one.opts, one.type.name, one.is_flag, repeats))
                helps[max(one.opts, key=len)].add(one.help.partition("  [default")[0])
    assert {flag for flag, found in kinds.items() if len(found) > 1} == set()
    # These say what they come to in their command: what is replaced, which formats, a file or a folder.
    specific = {"--force", "--format", "--output", "--skip-bad"}
    assert {flag for flag, found in helps.items() if len(found) > 1} <= specific


def test_help_imports_no_rdf_library():
    script = """
import sys
from pith2rdf.cli import main
for words in [[], *([name] for name in main.commands)]:
    main([*words, "--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.count("Usage:") == done.stdout.count("Example:") == len(main.commands) + 1
    heavy = {"rdflib", "pyoxigraph", "pyld", "pyshacl", "shifty", "duckdb", "httpx", "rich", "starlette"}
    assert heavy.isdisjoint(done.stderr.split())
