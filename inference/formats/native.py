"""Our own JSON, which holds the whole document. docs/formats.md defines it."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from inference import budget, limits
from inference.document import Document, Node, Point, Scene
from inference.errors import BadFile, Refusal, TooLarge
from inference.evidence import Do, Finding, Likelihood, OneOf, check_evidence
from inference.factor import MAX_AXES, Factor, Formula, NoisyMax, Recipe
from inference.formats.draft import (
    FURTHEST,
    check_acyclic,
    conditional_rows,
    raised_to_zero,
    rescaling_note,
    rounding_note,
)
from inference.formats.records import Opened, Written
from inference.formats.scanner import STRING, TRUNCATED
from inference.formats.text import bad, count, located, quote, reading
from inference.kinds import KINDS, kind_of
from inference.model import Model, Variable

Item = TypeVar("Item")
Line = Callable[[str, int], int]
"""Finds the line of a list's item, for a refusal."""

VERSION = 2
_NETWORK = ("kind", "variables", "factors")
_TYPE_NAMES = {str: "text", float: "a number", bool: "true or false", list: "a list", dict: "an object"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode

# An edit shares most factors with the document before it, so only the changed ones are spelt again.
_spelt: WeakKeyDictionary[Factor, str] = WeakKeyDictionary()


def to_json(document: Document) -> str:
    """One line for each variable, each factor and each scene."""
    head = {
        "format": "bayesboard",
        "version": VERSION,
        "kind": kind_of(document.model).name,
        "title": document.title,
        **_present(description=document.description),
        "evidence": _evidence_json(document),
    }
    view = f'\n"view":{_dump(dict(document.view))},' if document.view else ""
    scenes = ',\n"scenes":[\n' + ",\n".join(_scenes_json(document)) + "\n]" if document.scenes else ""
    return f"{_dump(head)[:-1]},{view}\n{_nodes_json(document)}{scenes}}}\n"


def _evidence_json(document: Document) -> dict[str, object]:
    return {name: _finding_json(finding) for name, finding in document.evidence.items()}


def _nodes_json(document: Document) -> str:
    def place(node: Node) -> list[float]:
        """Spelt alike before and after reading, since only the same text tells a browser that nothing has changed."""
        return [int(number) if number == int(number) else number for number in document.positions.get(node, ())]

    variables = ",\n".join(
        _dump(_present(**vars(variable), position=place(Node("variable", name))))
        for name, variable in document.model.variables.items()
    )
    factors = ",\n".join(
        f"{_dump(_present(name=name, position=place(Node('factor', name))))[:-1]},{_factor_json(factor)}"
        for name, factor in document.model.factors.items()
    )
    return f'"variables":[\n{variables}\n],\n"factors":[\n{factors}\n]'


def _scenes_json(document: Document) -> Iterator[str]:
    before, size = document, 0
    for scene in document.scenes:
        shown = scene.document
        fields = _present(note=scene.note, evidence=_evidence_json(shown), view=dict(shown.view))
        text = _dump({"title": scene.title, **fields})
        if shown.positions != before.positions or not same_model(shown.model, before.model):
            text = f'{text[:-1]},\n"network":{{"kind":{_dump(kind_of(shown.model).name)},\n{_nodes_json(shown)}}}}}'
        limits.check_file_size(size := size + len(text), "With its scenes, the document")
        before = shown
        yield text


def _content(model: Model) -> Hashable:
    """Equal for models that are stored alike."""
    factors = tuple((name, _factor_json(factor)) for name, factor in model.factors.items())
    return kind_of(model), tuple(model.variables.values()), factors


def same_model(one: Model, other: Model) -> bool:
    return one is other or _content(one) == _content(other)


def _present(**fields: object) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value}


def _finding_json(finding: Finding) -> object:
    match finding:
        case OneOf(states):
            return {"one_of": states}
        case Likelihood(weights):
            return {"likelihood": weights}
        case Do(state):
            return {"do": state}
    return finding


def _factor_json(factor: Factor) -> str:
    if (text := _spelt.get(factor)) is None:
        fields: dict[str, object] = {"scope": factor.scope, "table": factor.table.ravel().tolist()}
        match factor.recipe:
            case Formula(formula):
                fields["formula"] = formula
            case NoisyMax(causes, leak):
                fields["noisy_max"] = {"causes": dict(causes), "leak": leak}
        text = _spelt[factor] = _dump(fields)[1:]
    return text


def from_json(text: str) -> Document:
    return _parse(text).document


def _parse(text: str) -> Opened:
    with reading(len(text)):
        try:
            return _document(json.loads(text, parse_int=float, object_pairs_hook=_unique), text)
        except json.JSONDecodeError as error:
            raise bad(error.lineno, _syntax_fault(text, error)) from None
        except RecursionError:
            raise TooLarge(f"The nesting is deeper than the limit of {limits.NESTING} levels.") from None
        except BadFile:
            limits.check_nesting(max((depth for _, depth in _outline(text)), default=0))
            raise
        except UnicodeEncodeError:
            raise BadFile("The document has text that is not valid Unicode.") from None


def _syntax_fault(text: str, error: json.JSONDecodeError) -> str:
    before, rest = text[: error.pos].rstrip(), text[error.pos :].rstrip()
    if text.count("{") > text.count("}") and "\n" not in rest:
        return TRUNCATED
    if re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*[]}]", rest):  # Python 3.13 points at the comma.
        return "This is not valid JSON: the last item has a comma after it."
    found = f" at {quote(rest.split(maxsplit=1)[0])}" if rest.strip() else ""
    return f"This is not valid JSON: {error.msg.removesuffix(' at').lower()}{found}."


def _outline(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each string and bracket with the depth after it. The parser keeps neither, so a refusal has to look again."""
    depth = 0
    for token in re.finditer(rf"{STRING}|[][{{}}]", text):
        yield token, (depth := depth + (token[0] in "[{") - (token[0] in "]}"))


def _line_of(text: str, key: str, index: int) -> int:
    """Where an item of a top-level list starts."""
    inside = False
    for token, depth in _outline(text):
        inside = token[0] == f'"{key}"' if depth == 1 else inside
        if inside and depth == 3 and token[0] == "{" and (index := index - 1) < 0:
            return text.count("\n", 0, token.start()) + 1
    return 1


def _each(top: dict[str, Any], key: str, line: Line, make: Callable[[object], tuple[str, Item]]) -> dict[str, Item]:
    made: dict[str, Item] = {}
    for index, value in enumerate(_typed(top[key], list, f"“{key}”")):
        budget.report()
        try:
            name, item = make(value)
            if made.setdefault(name, item) is not item:
                raise BadFile(f"{quote(name)} is a duplicate name.")
        except Refusal as error:
            raise located(line(key, index), error) from None
    return made


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise BadFile(f"{quote(Counter(key for key, _ in pairs).most_common(1)[0][0])} is a duplicate.")
    return result


def _typed(value: object, kind: type, what: str) -> Any:
    if type(value) is not kind:
        raise BadFile(f"In this document, {what} must be {_TYPE_NAMES[kind]}.")
    if isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair, which could never be saved or shown.
    return value


def _list(value: object, kind: type, what: str) -> tuple[Any, ...]:
    items = _typed(value, list, what)
    if kind is not float or set(map(type, items)) != {float}:
        for item in items:
            _typed(item, kind, f"each item in {what}")
    return tuple(items)


def _record(value: object, what: str, required: Iterable[str], **defaults: object) -> dict[str, Any]:
    fields = _typed(value, dict, what)
    if missing := [key for key in required if key not in fields]:
        raise BadFile(f"In this document, {what} has no “{missing[0]}”.")
    if unknown := fields.keys() - {*required, *defaults}:
        raise BadFile(f"In this document, {what} has the unknown field {quote(min(unknown))}.")
    return defaults | {key: item for key, item in fields.items() if item is not None or key not in defaults}


def _document(value: object, text: str) -> Opened:
    if not isinstance(value, dict) or value.get("format") != "bayesboard":
        raise BadFile("This JSON is not a Bayesboard document.")
    version = _typed(value.get("version"), float, "the version")
    if version > VERSION:
        raise BadFile(f"This document is in format {version:g}, from a newer Bayesboard. Upgrade to open it.")
    if version == 1:
        value = _from_format_1(value)
    elif version != VERSION:
        raise BadFile(f"There is no format {version:g} of Bayesboard documents.")
    required = ("format", "version", *_NETWORK)
    top = _record(value, "the top level", required, title="Untitled", description="", evidence={}, view={}, scenes=[])
    limits.check_scenes(len(_typed(top["scenes"], list, "“scenes”")))
    notes: list[str] = []
    document = _shown(_network(top, partial(_line_of, text), notes), top)
    scenes = tuple(_scenes(top["scenes"], document, text, notes))
    title, description = (_typed(top[key], str, f"the {key}") for key in ("title", "description"))
    return Opened(
        replace(document, title=title, description=description, scenes=scenes), {}, tuple(dict.fromkeys(notes))
    )


def _network(fields: dict[str, Any], line: Line, notes: list[str]) -> Document:
    if (kind := KINDS.get(_typed(fields["kind"], str, "the kind"))) is None:
        raise BadFile(f"In this document, the kind must be {' or '.join(map(quote, KINDS))}.")
    positions: dict[Node, Point] = {}
    limits.check_variables(len(_typed(fields["variables"], list, "“variables”")))
    variables = Model(_each(fields, "variables", line, lambda item: _variable(item, positions)).values())
    rescaled: list[str] | None = [] if kind.normalised else None
    raised: list[str] = []
    factors = _each(fields, "factors", line, lambda item: _factor(item, variables, positions, rescaled, raised))
    if kind.directed:
        parents = {name: factor.scope[:-1] for name, factor in factors.items()}
        check_acyclic(parents, lambda name: line("factors", list(factors).index(name)))
    notes += [*rounding_note(raised), *rescaling_note(rescaled or [])]
    return Document(kind.model(variables.variables.values(), factors), positions=positions)


def _shown(network: Document, fields: dict[str, Any]) -> Document:
    """The network with the evidence and the view that these fields give."""
    evidence = {name: _finding(item) for name, item in _typed(fields["evidence"], dict, "the evidence").items()}
    return replace(network, evidence=check_evidence(network.model, evidence), view=_view(fields["view"]))


def _scenes(items: list[object], network: Document, text: str, notes: list[str]) -> Iterator[Scene]:
    """A scene without a network has the one before it. Equal models become one object, wherever they stand."""
    models: dict[Hashable, Model] = {}

    def line(*_: object) -> int:
        return _line_of(text, "scenes", index)

    for index, item in enumerate(items):  # noqa: B007
        budget.report()
        try:
            fields = _record(item, "a scene", ("title",), note="", evidence={}, view={}, network=None)
            if fields["network"] is not None:
                models = models or {_content(network.model): network.model}
                network = _network(_record(fields["network"], "a scene's network", _NETWORK), line, notes)
                network = replace(network, model=models.setdefault(_content(network.model), network.model))
            title, note = (_typed(fields[key], str, f"a scene's {key}") for key in ("title", "note"))
            yield Scene(title, _shown(network, fields), note)
        except Refusal as error:
            raise located(line(), error) from None


def _from_format_1(top: dict[str, Any]) -> dict[str, Any]:
    """It had no view, but for the Predict switch."""
    if (quiz := top.pop("quiz", None)) is not None and _typed(quiz, bool, "“quiz”"):
        return top | {"view": {"predict": True}}
    return top


def view_to_json(view: Mapping[str, Any]) -> str:
    """A view without a document, as in a lesson's link."""
    return _dump({"format": "bayesboard", "version": VERSION, "view": view})


def view_from_json(text: str) -> dict[str, Any]:
    try:
        top = json.loads(text, parse_int=float)
    except (ValueError, RecursionError):
        raise BadFile("The view is not valid JSON.") from None
    return _view(top.get("view") if isinstance(top, dict) else None)


def _view(value: object) -> dict[str, Any]:
    """The app checks each value as it reads it, so no fault in a view keeps a model from opening."""
    return _plain(value, 1) if isinstance(value, dict) else {}


def _plain(value: Any, depth: int) -> Any:
    """With null for whatever could not be written again."""
    match value:
        case dict() if depth < limits.NESTING:
            return {key: _plain(item, depth + 1) for key, item in value.items() if not _SURROGATE.search(key)}
        case list() if depth < limits.NESTING:
            return [_plain(item, depth + 1) for item in value]
        case float() if math.isfinite(value):
            return int(value) if value.is_integer() and abs(value) < 2**53 else value
        case str() if not _SURROGATE.search(value):
            return value
    return value if isinstance(value, bool) else None


def _place(node: Node, value: object, positions: dict[Node, Point]) -> None:
    if value is not None:
        point = _list(value, float, f"the position of {quote(node.name)}")
        if len(point) != 2 or not all(abs(number) < FURTHEST for number in point):
            raise BadFile(f"In this document, the position of {quote(node.name)} must be two numbers below 1e9.")
        positions[node] = point


def _variable(value: object, positions: dict[Node, Point]) -> tuple[str, Variable]:
    item = _record(value, "a variable", ("name", "states"), label="", description="", state_labels=[], position=None)
    name = _typed(item["name"], str, "a variable's name")
    _place(Node("variable", name), item["position"], positions)
    return name, Variable(
        name,
        _list(item["states"], str, f"the states of {quote(name)}"),
        _typed(item["label"], str, f"the label of {quote(name)}"),
        _typed(item["description"], str, f"the description of {quote(name)}"),
        _list(item["state_labels"], str, f"the state labels of {quote(name)}"),
    )


def _factor(
    value: object, variables: Model, positions: dict[Node, Point], rescaled: list[str] | None, raised: list[str]
) -> tuple[str, Factor]:
    """In a Bayes net, `rescaled` gathers the tables whose rows had to be normalised, `raised` those below 0."""
    item = _record(value, "a factor", ("name", "scope", "table"), position=None, formula=None, noisy_max=None)
    name = _typed(item["name"], str, "a factor's name")
    _place(Node("factor", name), item["position"], positions)
    scope = _list(item["scope"], str, f"the scope of {quote(name)}")
    shape = variables.shape(scope)
    cells = limits.check_table(shape, f"The table of {quote(name)}")
    table = _list(item["table"], float, f"the table of {quote(name)}")
    if len(table) != cells:
        raise BadFile(f"The table of {quote(name)} needs {count(cells, 'number')}, but has {len(table):,}.")
    entries = table if rescaled is None else raised_to_zero(np.array(table), name, raised)
    factor = Factor.from_flat(scope, shape, entries)
    if rescaled is not None and not factor.is_conditional and scope[-1:] == (name,):
        rows, changed = conditional_rows(factor.table, [variables.variables[member] for member in scope])
        factor = Factor.from_flat(scope, shape, rows)
        rescaled += [name] * changed
    recipe = _recipe(item, scope, shape) if len(scope) <= MAX_AXES else None
    return name, Factor(scope, factor.table, recipe) if recipe else factor


def _recipe(item: dict[str, Any], scope: tuple[str, ...], shape: tuple[int, ...]) -> Recipe | None:
    what = f"the recipe of {quote(item['name'])}"
    if item["noisy_max"] is None:
        return None if item["formula"] is None else Formula(_typed(item["formula"], str, what))
    fields = _record(item["noisy_max"], what, ("causes", "leak"))
    causes = {
        parent: tuple(_list(row, float, what) for row in _list(rows, list, what))
        for parent, rows in _typed(fields["causes"], dict, what).items()
    }
    leak = _list(fields["leak"], float, what)
    rows = [leak, *(row for rows in causes.values() for row in rows)]
    sizes = {parent: len(rows) for parent, rows in causes.items()}
    if (
        item["formula"] is not None
        or sizes != dict(zip(scope[:-1], shape, strict=False))
        or not all((len(row),) == shape[-1:] and all(0 <= p <= 1 + 1e-9 for p in row) for row in rows)
    ):
        raise BadFile(f"In this document, {what} does not fit its table.")
    return NoisyMax(causes, leak)


def _finding(value: object) -> Finding:
    match value:
        case str():
            return value
        case {"one_of": states, **rest} if not rest:
            return OneOf(_list(states, str, "“one_of”"))
        case {"likelihood": weights, **rest} if not rest:
            return Likelihood(_list(weights, float, "a likelihood"))
        case {"do": state, **rest} if not rest:
            return Do(_typed(state, str, "“do”"))
    raise BadFile("In this document, a finding must be a state, “one_of”, “likelihood” or “do”.")


def read(text: str) -> Opened:
    return _parse(text)


def write(document: Document) -> Written:
    return Written(to_json(document).encode(), ())
