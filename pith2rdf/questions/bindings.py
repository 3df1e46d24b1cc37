"""Values for a query's variables. They go in as VALUES blocks of terms, which every store takes."""

import re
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
        lambda token: token[0] if token["word"] or token[0][0] in "?${}()" else " " * len(token[0]), query
    )
    # Each open brace has the place where its group starts, if it is one, and its count of open parentheses.
    starts: list[int | None] = [None]
    depths, end = [0], len(query)
    edits: set[tuple[int, int, str]] = set()
    named, in_groups = set(), set()
    for found in re.finditer(r"[{}()]|[?$](\w+)", bare):
        if found[0] == "{":
            is_group = not (_TEMPLATE.search(bare, 0, found.start()) or _SUBQUERY.match(bare, found.end()))
            starts.append(found.end() if is_group else None)
            depths.append(0)
        elif found[0] == "}" and len(starts) > 1:
            del starts[-1], depths[-1]
        elif found[0] in "()":
            depths[-1] += 1 if found[0] == "(" else -1
        elif (name := found[1]) in terms:
            named.add(name)
            if (start := starts[-1]) is not None:
                edits.add((start, start, blocks[name]))
                in_groups.add(name)
            elif depths[-1]:
                # An aggregate or HAVING would not see VALUES, so the term takes the variable's place there.
                edits.add((*found.span(), str(terms[name])))
    if missing := terms.keys() - named:
        raise UsageError(f"the query has no variable ?{min(missing)} to bind")
    # One VALUES block may follow the query, for the variables that no group names.
    if rest := sorted(terms.keys() - in_groups):
        names, values = " ".join(f"?{name}" for name in rest), " ".join(str(terms[name]) for name in rest)
        edits.add((end, end, f"\nVALUES ({names}) {{ ({values}) }}"))
    for start, stop, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[stop:]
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
