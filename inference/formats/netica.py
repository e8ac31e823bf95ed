"""Netica's DNET-1 text format."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, zip_longest

import numpy as np

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile, Refusal
from inference.evidence import Likelihood, check_evidence
from inference.factor import Table
from inference.formats import added_arcs, levels, netica_view
from inference.formats.dnet import Block, name_of, parse, spelt, strings, unquote
from inference.formats.draft import Draft, Family, certain, formula_note, given, out_of_scope, shaped, uniform, zeros
from inference.formats.fields import (
    Field,
    Fields,
    interval_labels,
    nested_rows,
    no_table,
)
from inference.formats.naming import Entry, parents_first, prepare
from inference.formats.placeholders import first_title
from inference.formats.records import Opened, Written
from inference.formats.scanner import C_COMMENT, STRING
from inference.formats.text import ANY_SIGN, at, bad, count, quote, some, spell, whole_number
from inference.model import Model, Role, Variable

_OUR_LEVELS = "state_levels"
_KINDS: dict[Role, str] = {"chance": "NATURE", "decision": "DECISION", "utility": "UTILITY"}
_ROLES = {kind: role for role, kind in _KINDS.items()}
_BLANKS = {
    "@undef": "Tables or rows that were never filled in are uniform, as in Netica",
    "@imposs": "Rows that were marked as impossible are now uniform",
}
_BLANK_UTILITIES = "Utilities that were never filled in, or were marked as impossible, are now 0"
_FRAGMENT = (
    "This file is a fragment with a disconnected parent. In Netica, join it to the network that has that parent, "
    "and save the whole."
)


def read(text: str) -> Opened:
    file = parse(text)
    networks = [block for block in file.blocks if block.kind == "bnet"]
    if len(networks) != 1:
        raise BadFile(f"Expected one “bnet”, but the file has {len(networks):,}.")
    network, constants = networks[0], []
    draft = Draft(first_title(network.fields["title"].text, network.name), network.fields["comment"].text)
    for block in network.blocks:  # Netica writes such a parent as a “param”, not as a “node”.
        if _kind(block) == "DISCONNECTED":
            raise bad(block.line, f"{quote(block.name)} is a disconnected node. {_FRAGMENT}")
    nodes = [block for block in network.blocks if block.kind == "node"]
    for block in (*file.blocks, *(block for block in network.blocks if block.kind != "node")):
        if block.kind == "node" or block.fields["probs"] or block.fields["functable"]:
            raise bad(block.line, f"{quote(block.name)} must be a “node” inside the “bnet”.")
    states = 0
    for node in nodes:
        with at(node.line):
            _check_kind(node)
            limits.check_model_cells(states := states + _size(node))
    limits.check_model_states(states)
    for node in nodes:
        if _kind(node) in _ROLES:
            with at(node.line):
                _variable(draft, node)
        elif node.fields["value"] or node.fields["evidence"]:
            constants.append(quote(node.name))
        else:
            netica_view.read_note(draft.annotations, node)
    netica_view.read_sets(draft.annotations, network)
    draft.notes += _table_notes([node for node in nodes if _kind(node) in {"NATURE", "UTILITY"}])
    draft.notes += [f"Constants are not variables, and were left out: {some(constants)}."] * bool(constants)
    return draft.finish()


def _table_notes(nodes: Sequence[Block]) -> list[str]:
    """Of those that have tables here. A decision's is a saved policy, perhaps stale."""
    if nodes and not any(_listed(node.fields) for node in nodes):
        raise bad(nodes[0].line, f"{quote(nodes[0].name)} has no table, and nor has any other node.")
    noted: dict[str, list[str]] = {note: [] for note in (*_BLANKS.values(), _BLANK_UTILITIES)}
    for node in nodes:
        blanks = _BLANKS.keys() & (_listed(node.fields).items or ["@undef"])
        for note in {_BLANK_UTILITIES if _kind(node) == "UTILITY" else _BLANKS[blank] for blank in blanks}:
            noted[note].append(quote(node.name))
    notes = [f"{note}: {some(names)}." for note, names in noted.items() if names]
    return [*notes, *formula_note([node.name for node in nodes if node.fields["equation"].text])]


def _kind(node: Block) -> str:
    return node.fields["kind"].text.upper() or "NATURE"


def _check_kind(node: Block) -> None:
    if (kind := _kind(node)) not in {*_ROLES, "CONSTANT", "ASSUME"}:
        raise out_of_scope(kind[:20].lower(), node.name)
    spans = (*node.fields["delays"].items, *node.fields["persist"].items)
    if any(span.strip("+-0.").upper() not in {"", "INFINITY"} for span in spans):
        raise out_of_scope("temporal", node.name)
    if kind in {"NATURE", "DECISION"} and _is_continuous(node.fields) and len(node.fields["levels"].items) < 2:
        raise out_of_scope("continuous" if kind == "NATURE" else "continuous decision", node.name)
    if kind == "UTILITY" and node.fields["probs"] and not node.fields["functable"]:
        raise BadFile(f"{quote(node.name)} is a utility node with probabilities. It needs one number for each row.")


def _is_continuous(fields: Fields) -> bool:
    return fields["discrete"].text.upper() == "FALSE"


def _size(node: Block) -> int:
    fields = node.fields
    numbered = max(len(fields["levels"].items) - _is_continuous(fields), 0)
    size = len(fields["states"].items) or numbered or len(_titles(fields))
    declared = whole_number(fields["numstates"].text, "“numstates”") if fields["numstates"] else size
    limits.check_states(node.name, declared)
    if size and size != declared:
        raise BadFile(f"{quote(node.name)} declares {count(declared, 'state')}, but lists {size:,}.")
    return declared


def _titles(fields: Fields) -> list[str]:
    """A state with no title keeps its place between the commas."""
    titles, gap = fields["statetitles"], rf"(?>(?:\s|{C_COMMENT})*)"
    slots = re.findall(rf"[(,]{gap}({STRING}|[^\s,()]*){gap}", titles.source) if titles else []
    return [unquote(slot) if slot.startswith('"') else slot for slot in slots]


def _listed(fields: Fields) -> Field:
    return fields["probs"] or fields["functable"]


@cache
def _unnamed_states() -> tuple[str, ...]:
    return tuple(f"state{i}" for i in range(limits.STATES))


def _variable(draft: Draft, node: Block) -> None:
    name, fields, role = node.name, node.fields, _ROLES[_kind(node)]
    numbers = interval_labels(fields["levels"]) if _is_continuous(fields) else fields["levels"].items
    states, table = fields["states"].items, _listed(fields)
    if fields["equation"].text and not table and role != "decision":
        raise no_table(name)
    labels = [title or level for title, level in zip_longest(_titles(fields), () if states else numbers, fillvalue="")]
    states = states or _unnamed_states()[: _size(node)]
    draft.add_variable(node.line, name, states, fields["title"].text, fields["comment"].text, labels, role)
    fill = partial(_utilities if role == "utility" else _table, fields)
    draft.add_table(table.line or node.line, name, fields["parents"].items, fill)
    users = [block.fields for block in node.blocks if block.kind == "user"]
    as_text, marked = ("".join(user[key].text for user in users) for key in (_OUR_LEVELS, added_arcs.MARK))
    draft.implied_parents[name] = marked.split()
    draft.add_levels(name, levels.from_numbers(fields["levels"].items, _is_continuous(fields)), as_text)
    for view in reversed(node.blocks):
        draft.place(name, view.fields["center"].items)
    try:
        if role != "utility":
            _finding(draft, draft.variables[name], fields)
    except Refusal as error:
        draft.notes.append(f"The finding saved for {quote(name)} was left out. {error}")


def _finding(draft: Draft, variable: Variable, fields: Fields) -> None:
    if saved := fields["evidence"] or fields["value"]:
        draft.findings[variable.name] = _state(variable, fields, saved.text)
    elif fields["likelihood"]:
        if draft.roles[variable.name] == "decision":
            raise BadFile("A decision can have no likelihood.")
        likelihood = Likelihood(tuple(fields["likelihood"].entries().tolist()))
        draft.findings |= check_evidence(Model([variable]), {variable.name: likelihood})


def _table(fields: Fields, family: Family) -> Table:
    """What is blank is uniform."""
    child, words = family[-1], _listed(fields).items
    if not words:
        return uniform(family)
    blank = np.fromiter(map(_BLANKS.__contains__, words), bool, len(words))
    if fields["probs"]:
        numbers = replace(fields["probs"], items=tuple("0" if word in _BLANKS else word for word in words))
        rows = shaped(numbers.entries(), family)
        blank = blank.reshape(rows.shape)
        if (partly := np.flatnonzero(blank.any(axis=1) & ~blank.all(axis=1))).size:
            raise BadFile(f"The table of {quote(child.name)} is only partly filled in{given(family[:-1], partly[0])}.")
    else:
        states = {word: _state(child, fields, "#0" if word in _BLANKS else word) for word in dict.fromkeys(words)}
        rows = certain([states[word] for word in words], family)
    rows[blank] = 1 / len(child)
    return rows


def _utilities(fields: Fields, family: Family) -> Table:
    """What is blank is 0. A discrete node gives a state, by its name or as #index, which stands for its level."""
    if not (table := fields["functable"]):
        return zeros(family)
    numbers = dict.fromkeys(_BLANKS, "0")
    if not _is_continuous(fields):
        numbers |= {f"#{i}": level for i, level in enumerate(fields["levels"].items)}
        numbers |= zip(fields["states"].items, fields["levels"].items, strict=False)
    try:
        return replace(table, items=tuple(numbers.get(word, word) for word in table.items)).entries(ANY_SIGN)
    except BadFile as error:
        raise BadFile(f"{error} The utility {quote(family[-1].name)} needs a number for each row.") from None


def _state(variable: Variable, fields: Fields, word: str) -> str:
    """A state is given by its name, as #index, or by a value that is one of the levels or lies between two."""
    budget.report()
    if re.fullmatch(r"#[0-9]{1,5}", word) and int(word[1:]) < len(variable):
        return variable.states[int(word[1:])]
    if word not in variable.states and (index := _level(fields["levels"], _is_continuous(fields), word)) is not None:
        word = variable.states[index] if index < len(variable) else word
    return variable.states[variable.index(word)]


def _level(listed: Field, continuous: bool, word: str) -> int | None:
    with suppress(ValueError):
        value, bounds = float(word), [float(level) for level in listed.items]
        if not continuous:
            return bounds.index(value)
        # An interval holds its lower bound; the highest one holds its upper bound too.
        spans = [sorted(pair) for pair in pairwise(bounds)]
        holding = [(value == high != low, i) for i, (low, high) in enumerate(spans) if low <= value <= high]
        return min(holding)[1]
    return None


def _numbers(variable: Variable) -> list[float]:
    return levels.points(variable) or levels.bounds(variable)


def _node_lines(node: Entry) -> list[str]:
    variable, numbers = node.variable, _numbers(node.variable)
    discrete = "FALSE" if len(numbers) > len(variable) or node.role == "utility" else "TRUE"
    lines = ["", f"node {variable.name} {{", f"\tkind = {_KINDS[node.role]};", f"\tdiscrete = {discrete};"]
    lines.append(f"\tchance = {'CHANCE' if node.role == 'chance' else 'DETERMIN'};")
    lines.append("\tmeasure = RATIO;" if node.role == "utility" else f"\tstates = ({', '.join(variable.states)});")
    if variable.state_labels:
        lines.append(f"\tstatetitles = ({', '.join(map(spelt, variable.state_labels))});")
    if numbers:
        lines.append(f"\tlevels = ({spell(numbers, ', ').replace('inf', 'INFINITY')});")
    lines.append(f"\tparents = ({', '.join(parent.name for parent in node.parents)});")
    if node.role != "decision":
        lines.append("\tprobs =" if node.role == "chance" else "\tfunctable =")
        lines.append(",\n".join(nested_rows(node.factor.table, ", ", "\t\t")) + ";")
    lines += strings(title=variable.label, comment=variable.description)
    ours = {_OUR_LEVELS: "" if numbers else levels.as_text(variable), added_arcs.MARK: " ".join(node.implied_parents)}
    if any(ours.values()):
        lines += ["\tuser U1 {", *(f"\t{line}" for line in strings(**ours)), "\t\t};"]
    return [*lines, *(netica_view.centre_lines(*node.position) if node.position else ()), "\t};"]


def write(document: Document) -> Written:
    nodes, notes = prepare(document, "Netica", name_of, name_of, holds=("levels", "notes", "colours", "groups"))
    looks, members, renamed = netica_view.sets(document, nodes)
    notes += [*renamed, *levels.text_note("Netica", (node.variable for node in nodes if not _numbers(node.variable)))]
    lines = ["// ~->[DNET-1]->~", "", f"bnet {name_of(document.title)} {{"]
    lines += strings(title=document.title, comment=document.description)
    if looks or document.notes or any(node.position for node in nodes):
        lines += ["\tvisual V1 {", "\t\tdefdispform = BELIEFBARS;", "\t\tnodelabeling = TITLE;", *looks, "\t\t};"]
    lines += [line for node in parents_first(nodes) for line in _node_lines(node)]
    lines += [*netica_view.note_lines(document, nodes), *members]
    return Written("\n".join([*lines, "};", ""]).encode(), tuple(notes))
