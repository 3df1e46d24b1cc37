"""Values for a query's variables. They go in as VALUES blocks of terms, which every store takes."""

import re
from collections import defaultdict
from collections.abc import Mapping

from pyoxigraph import Literal, NamedNode

from pith2rdf.errors import UsageError
from pith2rdf.stores.sparql_text import TOKEN

# After these a brace opens a template, and before SELECT a subquery. Neither can hold VALUES.
_TEMPLATE = re.compile(r"\bCONSTRUCT\s*(?:WHERE\s*)?$", re.IGNORECASE)
_SUBQUERY = re.compile(r"\s*SELECT\b", re.IGNORECASE)


def with_bindings(query: str, bindings: Mapping[str, object]) -> str:
    """Each group that names a variable gets its value, so that filters and subqueries see it too.

    >>> import rdflib
    >>> with_bindings("ASK { ?s ?p ?o }", {"o": rdflib.Literal('"}')})
    'ASK { VALUES ?o { "\\\\"}" } ?s ?p ?o }'
    """
    terms = {name.lstrip("?$"): _term(name, value) for name, value in bindings.items()}
    blocks = {name: f" VALUES ?{name} {{ {term} }}" for name, term in terms.items()}
    # Strings, IRIs and comments are blanked, since they may hold braces.
    bare = TOKEN.sub(
        lambda token: token[0] if token["word"] or token[0][0] in "?${}" else " " * len(token[0]), query
    )
    groups, places = [len(query)], defaultdict[str, set[int]](set)
    for found in re.finditer(r"[{}]|[?$](\w+)", bare):
        if found[0] == "{":
            is_group = not (_TEMPLATE.search(bare, 0, found.start()) or _SUBQUERY.match(bare, found.end()))
            groups.append(found.end() if is_group else len(query))
        elif found[0] == "}":
            del groups[max(len(groups) - 1, 1) :]
        elif found[1] in blocks:
            places[found[1]].add(groups[-1])
    if missing := blocks.keys() - places.keys():
        raise UsageError(f"the query has no variable ?{min(missing)} to bind")
    end = len(query)
    # Only a variable that no group names is bound after the query.
    insertions = [(place, name) for name in blocks for place in places[name] - {end} or {end}]
    for place, name in sorted(insertions, reverse=True):
        query = query[:place] + "\n" * (place == end) + blocks[name] + query[place:]
    return query


def _term(name: str, value: object) -> NamedNode | Literal:
    import rdflib

    try:
        if isinstance(value, rdflib.URIRef):
            return NamedNode(value)
        if isinstance(value, rdflib.Literal):
            datatype = NamedNode(value.datatype) if value.datatype else None
            return Literal(str(value), language=value.language, datatype=datatype)
    except ValueError as error:
        raise UsageError(f"the binding of {name} is no valid term: {error}") from error
    raise UsageError(f"the binding of {name} must be an rdflib.URIRef or rdflib.Literal, not {value!r}")
