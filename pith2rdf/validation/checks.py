"""The shapes, compiled to checks on nodes. They only say "conforms" or "ask an engine"."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from math import inf
from types import NoneType
from typing import Any

from pith2rdf.mapping.vocabulary import PROPERTIES, Node, Property, expand
from pith2rdf.resources import SHAPES
from pith2rdf.validation.constraints import (
    RANGES,
    VALUE_PARAMETERS,
    Check,
    Instances,
    concept_iri,
    never,
    value_check,
)
from pith2rdf.validation.shapes import Iri, Shape, targeted_shapes

_TYPE = Iri(expand("rdf:type"))
_PATHS = {name: Iri(expand(term.curie)) for name, term in PROPERTIES.items()}
_SUBJECT = Property("", "@id", is_set=False)
_TARGETS = {"targetClass", "targetSubjectsOf"}
_STRUCTURE = {*_TARGETS, "property", "closed", "ignoredProperties"}
_COUNTS = {"path", "minCount", "maxCount"}


class CompiledShapes:
    """Nodes with the same classes and keys are checked together, a key at a time, so that loops run in C."""

    def __init__(self, shapes: bytes) -> None:
        self._shapes = targeted_shapes(shapes)
        self._knows_targets = all(
            name in _TARGETS for shape in self._shapes for name in shape if name.startswith("target")
        )
        self._for_layout = lru_cache(maxsize=4096)(self._compile)

    def passes(self, nodes: list[Node], neighbours: Mapping[str, Iterable[str]] | None = None) -> bool:
        """`neighbours` are the classes of other nodes, which are checked elsewhere."""
        layouts: dict[tuple[Any, ...], list[Node]] = defaultdict(list)
        for node in nodes:
            layouts[node.get("type"), tuple(node)].append(node)
        instances: dict[str, set[str]] = defaultdict(set)
        for neighbour, kinds in (neighbours or {}).items():
            for kind in kinds:
                instances[kind].add(neighbour)
        subjects: set[str] = set()
        for (types, _), alike in layouts.items():
            subjects.update(iris := [node["id"] for node in alike])
            for kind in types or ():
                instances[concept_iri(kind)].update(iris)
        # A subject that comes twice has the values and the classes of both.
        if len(subjects) < len(nodes):
            return False
        for (types, names), alike in layouts.items():
            columns = zip(*map(dict.values, alike), strict=True)
            if (checks := self._for_layout(types or (), names)) is None:
                return False
            for check, column in zip(checks, columns, strict=True):
                if check and not check(column, instances):
                    return False
        return True

    def _compile(self, types: tuple[str, ...], names: tuple[str, ...]) -> list[Check | None] | None:
        """What each of `names` must pass in nodes of these `types`; None if no such node can pass."""
        classes = {Iri(concept_iri(kind)) for kind in types}
        paths = {_PATHS[name]: name for name in names if name in _PATHS}
        if not self._knows_targets or len(paths) < len(set(names) - {"id", "type"}):
            return None
        rules: dict[str, list[Shape]] = {name: [] for name in ("id", *paths.values())}
        for shape in self._shapes:
            if classes.isdisjoint(shape.get("targetClass", ())) and {*paths, _TYPE}.isdisjoint(
                shape.get("targetSubjectsOf", ())
            ):
                continue
            rules["id"].append({name: shape[name] for name in shape.keys() - _STRUCTURE})
            allowed = set(chain(*shape.get("ignoredProperties", ())))
            for rule in shape.get("property", ()):
                allowed.add(path := rule["path"][0])
                if path in paths:
                    rules[paths[path]].append(rule)
                elif path in (None, _TYPE) or not _allows_nothing(rule):
                    return None
            if "closed" in shape:
                if _TYPE not in allowed:
                    return None
                for path in paths.keys() - allowed:
                    rules[paths[path]].append({"maxCount": [0]})
        if any("path" in rule for rule in rules["id"]):
            return None
        return [
            None if name == "type" else _column(PROPERTIES.get(name, _SUBJECT), rules[name]) for name in names
        ]


def _allows_nothing(rule: Shape) -> bool:
    """Whether a node without the property conforms, as it does for every constraint on single values."""
    return rule.keys() <= {"path", "maxCount", *VALUE_PARAMETERS}


def _column(term: Property, rules: list[Shape]) -> Check:
    """The check of what each of many nodes holds for the term."""
    least = max((count for rule in rules for count in rule.get("minCount", ())), default=0)
    most = min((count for rule in rules for count in rule.get("maxCount", ())), default=inf)
    checks = [
        check
        for rule in rules
        for parameter in rule.keys() - _COUNTS
        for given in rule[parameter]
        if (check := value_check(term, parameter, given))
    ]
    if least > 1 or any(rule.keys() - _COUNTS - VALUE_PARAMETERS for rule in rules):
        return never
    if most < 1:
        checks.append(never)
    python_type, well_formed = RANGES.get(term.range, (str, [never]))
    checks, of_range = checks + well_formed, {python_type}
    is_set, held = term.is_set, {list} if term.is_set else of_range

    def passes(values: Sequence[Any], instances: Instances) -> bool:
        if (found := set(map(type, values))) != held:
            if least or found - held != {NoneType}:
                return False
            if not (checks or is_set) or len(found) == 1:
                return True
            values = [value for value in values if value is not None]
        if is_set:
            if not all(values) or (most < inf and max(map(len, values)) > most):
                return False
            values = list(chain.from_iterable(values))
            if set(map(type, values)) != of_range:
                return False
        return not checks or all(check(values, instances) for check in checks)

    return passes


@cache
def compiled_shapes() -> CompiledShapes:
    return CompiledShapes(SHAPES.read_bytes())
