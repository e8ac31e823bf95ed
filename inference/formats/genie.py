"""GeNIe's and SMILE's XDSL."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from inference.document import Document, Node
from inference.errors import BadFile, Refusal
from inference.factor import Factor, Formula, NoisyMax, Table
from inference.formats import agrum, markup
from inference.formats.bare_names import SpacedNames
from inference.formats.draft import Draft, Family, certain, normalised, out_of_scope, raised_to_zero
from inference.formats.markup import Element, escape
from inference.formats.naming import Entry, identifier, parents_first, prepare
from inference.formats.placeholders import first_title
from inference.formats.records import Opened, Written
from inference.formats.text import at, bad, count, quote, spell, whole_number
from inference.noisy import noisy_max

_KINDS = {"mau": "utility", "noisyadder": "noisy-adder", "demorgan": "DeMorgan"}
_OUR_APP = "Bayesboard"
_HALF_SIZE = (40, 20)
_SHEET_GAP = 120


def read(text: str) -> Opened:
    root = markup.parse(text)
    if root.tag != "smile":
        raise bad(root.line, f"This XML is not from GeNIe: it begins with {quote(root.tag)}, not “smile”.")
    nodes = root.one("nodes").children
    for node in nodes:
        if node.tag not in {"cpt", "deterministic", "noisymax"}:
            with at(node.line):
                raise out_of_scope(_KINDS.get(node.tag, node.tag[:20]), _id(node))
    for node in (*root.one("dynamic").children, *(node for node in nodes if "dynamic" in node.attributes)):
        with at(node.line):
            raise out_of_scope("temporal", _id(node))
    view = root.one("extensions").one("genie")
    shown = {_id(element): element for element in view.descendants() if element.tag == "node"}
    draft = Draft(first_title(view.attributes.get("name", ""), _id(root)), _comment(view.one("comment")))
    app, spaced = view.attributes.get("app", ""), SpacedNames(map(_id, nodes))
    turned = agrum.wrote_genie(text, app)
    for node in nodes:
        display, states = shown.get(_id(node), node), node.every("state")
        label, description = display.one("name").text, _comment(display.one("comment"))
        labels = [_state_label(state, app) for state in states]
        names = [_id(state) or f"state{i}" for i, state in enumerate(states)]  # Numeric outcomes may have none.
        draft.add_variable(node.line, _id(node), names, label, description, labels)
        with at(node.line):
            parents = spaced.among(node.one("parents").text.split())
        draft.add_table(node.line, _id(node), parents[::-1] if turned else parents, partial(_table, draft, node))
        if turned and parents[1:]:
            draft.notes = [agrum.READ_IN_ITS_ORDER]
    for element in view.descendants():
        if element.tag == "textbox":
            draft.add_caption(_comment(element.one("caption")))
    _place(draft, [view, *(element for element in view.descendants() if element.tag == "submodel")])
    _findings(draft, root.one("cases").every("case"))
    return draft.finish()


def _id(element: Element) -> str:
    return element.attributes.get("id", "").strip()


def _state_label(state: Element, app: str) -> str:
    """A diagnostic network numbers its states F1, F2, … in their labels. Those are codes, and the id is the name."""
    label = state.attributes.get("label", "")
    return "" if app != _OUR_APP and re.fullmatch(r"F[0-9]+", label) else label


def _comment(element: Element) -> str:
    return re.sub(r"\\([n\\])", lambda match: "\n" if match[1] == "n" else "\\", element.text)


def _place(draft: Draft, sheets: list[Element]) -> None:
    """Each submodel has a window, and coordinates, of its own. Here they go one below another."""
    bottom = None
    for sheet in sheets:
        names = [_id(node) for node in sheet.every("node")]
        for name, node in zip(names, sheet.every("node"), strict=True):
            draft.place(name, node.one("position").text.split())
        points = {key: draft.positions[key] for name in names if (key := Node("variable", name)) in draft.positions}
        if points:
            heights = [y for _, y in points.values()]
            shift = 0.0 if bottom is None else bottom + _SHEET_GAP - min(heights)
            draft.positions |= {key: (x, y + shift) for key, (x, y) in points.items()}
            bottom = max(heights) + shift


def _findings(draft: Draft, cases: list[Element]) -> None:
    for evidence in cases[0].every("evidence") if cases else ():
        name, state = (evidence.attributes.get(key, "") for key in ("node", "state"))
        if name in draft.variables and state in draft.variables[name].states:
            draft.findings[name] = state
        else:
            draft.notes.append(f"The finding saved for {quote(name)} names no state, and was left out.")
    if len(cases) > 1:
        draft.notes.append(f"The file has {len(cases):,} saved cases; only the first was read.")


def _table(draft: Draft, node: Element, family: Family) -> Table:
    if node.tag == "cpt":
        return node.one("probabilities").entries()
    if node.tag == "deterministic":
        return certain(node.one("resultingstates").text.split(), family)
    recipe = draft.recipes[family[-1].name] = _recipe(draft, node, family)
    return noisy_max(recipe, [variable.name for variable in family]).table


def _recipe(draft: Draft, node: Element, family: Family) -> NoisyMax:
    *parents, child = family
    parameters, size = node.one("parameters").entries(), sum(map(len, parents))
    if parameters.size != (needed := (size + 1) * len(child)):
        raise BadFile(f"{quote(child.name)} needs {count(needed, 'parameter')}, but has {parameters.size:,}.")
    rows = raised_to_zero(parameters, child.name, draft.below_zero).reshape(-1, len(child))
    if not rows.any(axis=1).all():
        raise BadFile(f"The parameters of {quote(child.name)} have a row of zeros.")
    rows, changed = normalised(rows)
    draft.notes += [f"The parameters of {quote(child.name)} did not sum to 1, so they were normalised."] * changed
    strengths = [whole_number(word, "a strength") for word in node.one("strengths").text.split()]
    strengths = strengths or [i for parent in parents for i in range(len(parent))]
    causes, start = {}, 0
    for parent in parents:
        owners = strengths[start : start + len(parent)]  # The state that owns each of this parent's rows.
        if len(strengths) != size or sorted(owners) != list(range(len(parent))):
            raise BadFile(f"The strengths of {quote(child.name)} must list each state of {quote(parent.name)} once.")
        causes[parent.name] = tuple(map(tuple, rows[start + np.argsort(owners)].tolist()))
        start += len(parent)
    return NoisyMax(causes, tuple(rows[-1].tolist()))


def _noisy_parts(factor: Factor) -> dict[str, str] | None:
    """GeNIe's noisy-MAX needs a state of each parent that does nothing, and lists that one last."""
    if not isinstance(recipe := factor.recipe, NoisyMax) or len(factor.scope) < 2:
        return None
    try:
        if not np.allclose(noisy_max(recipe, factor.scope).table, factor.table, rtol=1e-9, atol=0):
            return None
    except Refusal:
        return None
    strengths, parameters = list[int](), list[float]()
    for rows in map(recipe.causes.__getitem__, factor.scope[:-1]):
        order = sorted(range(len(rows)), key=[not any(row[:-1]) for row in rows].__getitem__)
        if any(rows[order[-1]][:-1]):
            return None
        strengths += order
        parameters += [float(p) for i in order for p in rows[i]]
    return {"strengths": " ".join(map(str, strengths)), "parameters": spell([*parameters, *map(float, recipe.leak)])}


def _definition(node: Entry) -> Iterator[str]:
    variable, table = node.variable, node.factor.table
    if parts := _noisy_parts(node.factor):
        tag = "noisymax"
    elif isinstance(node.factor.recipe, Formula) and ((table == 0) | (table == 1)).all():
        # Other tables of zeros and ones stay CPTs: pyAgrum and pgmpy do not know deterministic nodes.
        tag, parts = "deterministic", {"resultingstates": " ".join(variable.states[i] for i in table.argmax(-1).flat)}
    else:
        tag, parts = "cpt", {"probabilities": spell(table.ravel().tolist())}
    yield f'\t\t<{tag} id="{variable.name}">'
    for i, state in enumerate(variable.states):
        label = f' label="{escape(variable.state_labels[i])}"' if variable.state_labels else ""
        yield f'\t\t\t<state id="{state}"{label} />'
    for key, text in ({"parents": " ".join(parent.name for parent in node.parents)} | parts).items():
        if text:
            yield f"\t\t\t<{key}>{text}</{key}>"
    yield f"\t\t</{tag}>"


def _commented(text: str, indent: str) -> list[str]:
    spelt = escape(text.replace("\\", "\\\\").replace("\n", "\\n"))
    return [f"{indent}<comment>{spelt}</comment>"] if text else []


def _display(node: Entry) -> Iterator[str]:
    (x, y), (dx, dy) = node.position or (0, 0), _HALF_SIZE
    yield f'\t\t\t<node id="{node.variable.name}">'
    yield f"\t\t\t\t<name>{escape(node.variable.label or node.variable.name)}</name>"
    yield '\t\t\t\t<interior color="e5f6f7" />'
    yield '\t\t\t\t<outline color="000080" />'
    yield '\t\t\t\t<font color="000000" name="Arial" size="8" />'
    yield f"\t\t\t\t<position>{x - dx} {y - dy} {x + dx} {y + dy}</position>"
    yield from _commented(node.variable.description, "\t\t\t\t")
    yield "\t\t\t</node>"


def write(document: Document) -> Written:
    nodes, notes = prepare(document, "GeNIe", identifier, identifier, keeps=lambda factor: bool(_noisy_parts(factor)))
    if single := [name for name, variable in document.model.variables.items() if len(variable) == 1]:
        raise BadFile(f"GeNIe needs at least two states for each variable, but {quote(single[0])} has one.")
    notes += agrum.misreading_note(document.model, ".xdsl")
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines += [f'<smile version="1.0" id="{identifier(document.title)}" numsamples="10000">', "\t<nodes>"]
    lines += [line for node in parents_first(nodes) for line in _definition(node)]
    if any(line.startswith(("\t\t<noisymax", "\t\t<deterministic")) for line in lines):
        notes.append("aGrUM and pgmpy do not know GeNIe's noisy-MAX and deterministic nodes. Give them BIF.")
    lines += ["\t</nodes>", "\t<extensions>"]
    lines += [f'\t\t<genie version="1.0" app="{_OUR_APP}" name="{escape(document.title)}">']
    lines += _commented(document.description, "\t\t\t")
    lines += [line for node in nodes for line in _display(node)]
    return Written("\n".join([*lines, "\t\t</genie>", "\t</extensions>", "</smile>", ""]).encode(), tuple(notes))
