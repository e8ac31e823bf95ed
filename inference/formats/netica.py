"""Netica's DNET-1 text format."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise, zip_longest

import numpy as np

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile, Refusal
from inference.evidence import Likelihood, check_evidence
from inference.factor import Table
from inference.formats.draft import Draft, Family, certain, formula_note, given, out_of_scope, shaped, uniform
from inference.formats.fields import (
    Field,
    Fields,
    FieldScanner,
    interval_labels,
    nested_rows,
    no_table,
    string,
    unescaped,
)
from inference.formats.naming import identifier, parents_first, prepare
from inference.formats.placeholders import first_title
from inference.formats.records import Opened, Written
from inference.formats.scanner import C_COMMENT, STRING
from inference.formats.text import at, bad, count, quote, some, whole_number
from inference.model import Model, Variable

_LONGEST_NAME = 30
_BLANKS = {
    "@undef": "Tables or rows that were never filled in are uniform, as in Netica",
    "@imposs": "Rows that were marked as impossible are now uniform",
}
_FRAGMENT = (
    "This file is a fragment with a disconnected parent. In Netica, join it to the network that has that parent, "
    "and save the whole."
)
_UTF_16 = r'"\FF\FE'
_INHERITED = (
    *("kind", "discrete", "states", "numstates", "levels", "statetitles", "parents", "delays", "probs", "functable"),
    *("equation", "title", "comment", "evidence", "value", "likelihood"),
)


@dataclass
class _Block:
    kind: str
    name: str
    line: int
    fields: Fields = field(default_factory=Fields)
    blocks: list["_Block"] = field(default_factory=list)
    defined: dict[str, "_Block"] = field(default_factory=dict)
    """What `define` has declared here, for later blocks to inherit from."""


def _unquote(token: str) -> str:
    """A byte may be spelt in hexadecimal. Text beyond Windows Latin-1 is the bytes of UTF-16, with its mark."""
    wide = token.startswith(_UTF_16)

    def letter(escape: re.Match[str]) -> str:
        if escape[1]:
            return bytes.fromhex(escape[1]).decode("latin-1" if wide else "cp1252", "replace")
        return unescaped(f'"{escape[0]}"')

    text = re.sub(r"\\(?:([0-9A-F]{2})|[ \t]*\n\s*|.)", letter, token[1:-1])
    return (text.encode("latin-1", "replace").decode("utf-16", "replace") if wide else text).replace("\0", "")


def _body(scanner: FieldScanner, enclosing: Sequence[_Block]) -> None:
    """Reads the innermost of these blocks, up to its `}`; the outermost is the file, and has none."""
    block = enclosing[-1]
    limits.check_nesting(len(enclosing) - 1)
    while not (scanner.accept("}") if enclosing[1:] else scanner.peek() == ""):
        if scanner.accept(";"):
            continue
        line, word = scanner.line, scanner.name("a field or a block")
        if scanner.accept("="):
            scanner.field(word, block.fields)
            if scanner.accept("{"):  # A value can be a block, such as a font.
                if block.fields[word].items[1:]:
                    raise bad(line, f"Expected “;” after the value of {quote(word)}.")
                _body(scanner, [*enclosing, _Block(word, "", line)])
        elif word == "define":
            inner = _block(scanner, enclosing, scanner.name("a kind of block"), line)
            block.defined[inner.name] = inner
        else:
            block.blocks.append(_block(scanner, enclosing, word, line))


def _block(scanner: FieldScanner, enclosing: Sequence[_Block], kind: str, line: int) -> _Block:
    block = _Block(kind, "" if scanner.peek() == "{" else scanner.name(f"“=” or a name after {quote(kind)}"), line)
    bases = []
    if scanner.accept("("):
        while not scanner.accept(")"):
            name = scanner.name("a name or “)”")
            bases.append(next((outer.defined[name] for outer in enclosing[::-1] if name in outer.defined), None))
            if bases[-1] is None:
                raise BadFile(f"{quote(block.name)} inherits from {quote(name)}, which has not been defined.")
            scanner.accept(",")
    scanner.expect("{")
    _body(scanner, [*enclosing, block])
    for key in _INHERITED:
        values = [base.fields[key] for base in bases if base and key in base.fields]
        if values and key not in block.fields:
            if any(value is not values[0] and value.items != values[0].items for value in values):
                raise bad(line, f"{quote(block.name)} inherits two different values of {quote(key)}.")
            block.fields[key] = values[0]
    return block


def read(text: str) -> Opened:
    file = _Block("", "", 1)
    with FieldScanner(text, C_COMMENT, _unquote) as scanner:
        _body(scanner, [file])
    networks = [block for block in file.blocks if block.kind == "bnet"]
    if len(networks) != 1:
        raise BadFile(f"Expected one “bnet”, but the file has {len(networks):,}.")
    network, constants = networks[0], []
    draft = Draft(first_title(network.fields["title"].text, network.name), network.fields["comment"].text)
    for block in network.blocks:  # Netica writes such a parent as a “param”, not as a “node”.
        if block.fields["kind"].text.upper() == "DISCONNECTED":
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
        if node.fields["kind"].text.upper() not in {"CONSTANT", "ASSUME"}:
            with at(node.line):
                _variable(draft, node)
        elif node.fields["value"] or node.fields["evidence"]:
            constants.append(quote(node.name))
        else:
            draft.add_caption(node.fields["title"].text)
            draft.add_caption(node.fields["comment"].text)
    kept = [node for node in nodes if node.name in draft.variables]
    if kept and not any(_listed(node.fields) for node in kept):
        raise bad(kept[0].line, f"{quote(kept[0].name)} has no table, and nor has any other node.")
    for blank, note in _BLANKS.items():
        names = [quote(node.name) for node in kept if blank in (_listed(node.fields).items or ["@undef"])]
        draft.notes += [f"{note}: {some(names)}."] * bool(names)
    draft.notes += formula_note([node.name for node in kept if node.fields["equation"].text])
    draft.notes += [f"Constants are not variables, and were left out: {some(constants)}."] * bool(constants)
    return draft.finish()


def _check_kind(node: _Block) -> None:
    kind = node.fields["kind"].text.lower() or "nature"
    if kind not in {"nature", "constant", "assume"}:
        raise out_of_scope(kind[:20], node.name)
    if any(delay.strip("+-0.") for delay in node.fields["delays"].items):
        raise out_of_scope("temporal", node.name)
    if kind == "nature" and _is_continuous(node.fields) and len(node.fields["levels"].items) < 2:
        raise out_of_scope("continuous", node.name)


def _is_continuous(fields: Fields) -> bool:
    return fields["discrete"].text.upper() == "FALSE"


def _size(node: _Block) -> int:
    fields = node.fields
    levels = max(len(fields["levels"].items) - _is_continuous(fields), 0)
    size = len(fields["states"].items) or levels or len(_titles(fields))
    declared = whole_number(fields["numstates"].text, "“numstates”") if fields["numstates"] else size
    limits.check_states(node.name, declared)
    if size and size != declared:
        raise BadFile(f"{quote(node.name)} declares {count(declared, 'state')}, but lists {size:,}.")
    return declared


def _titles(fields: Fields) -> list[str]:
    """A state with no title keeps its place between the commas."""
    titles, gap = fields["statetitles"], rf"(?:\s|{C_COMMENT})*+"
    slots = re.findall(rf"[(,]{gap}({STRING}|[^\s,()]*){gap}", titles.source) if titles else []
    return [_unquote(slot) if slot.startswith('"') else slot for slot in slots]


def _listed(fields: Fields) -> Field:
    return fields["probs"] or fields["functable"]


@cache
def _unnamed_states() -> tuple[str, ...]:
    return tuple(f"state{i}" for i in range(limits.STATES))


def _variable(draft: Draft, node: _Block) -> None:
    name, fields = node.name, node.fields
    levels = interval_labels(fields["levels"]) if _is_continuous(fields) else fields["levels"].items
    states, table = fields["states"].items, _listed(fields)
    if fields["equation"].text and not table:
        raise no_table(name)
    labels = [title or level for title, level in zip_longest(_titles(fields), () if states else levels, fillvalue="")]
    states = states or _unnamed_states()[: _size(node)]
    draft.add_variable(node.line, name, states, fields["title"].text, fields["comment"].text, labels)
    draft.add_table(table.line or node.line, name, fields["parents"].items, partial(_table, fields))
    for view in reversed(node.blocks):
        draft.place(name, view.fields["center"].items)
    try:
        _finding(draft, draft.variables[name], fields)
    except Refusal as error:
        draft.notes.append(f"The finding saved for {quote(name)} was left out. {error}")


def _finding(draft: Draft, variable: Variable, fields: Fields) -> None:
    if saved := fields["evidence"] or fields["value"]:
        draft.findings[variable.name] = _state(variable, fields, saved.text)
    elif fields["likelihood"]:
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


def _state(variable: Variable, fields: Fields, word: str) -> str:
    """A state is given by its name, as #index, or by a value that is one of the levels or lies between two."""
    budget.report()
    if re.fullmatch(r"#[0-9]{1,5}", word) and int(word[1:]) < len(variable):
        return variable.states[int(word[1:])]
    if word not in variable.states and (index := _level(fields["levels"], _is_continuous(fields), word)) is not None:
        word = variable.states[index] if index < len(variable) else word
    return variable.states[variable.index(word)]


def _level(levels: Field, continuous: bool, word: str) -> int | None:
    with suppress(ValueError):
        value, bounds = float(word), [float(level) for level in levels.items]
        if not continuous:
            return bounds.index(value)
        # An interval holds its lower bound; the highest one holds its upper bound too.
        spans = [sorted(pair) for pair in pairwise(bounds)]
        holding = [(value == high != low, i) for i, (low, high) in enumerate(spans) if low <= value <= high]
        return min(holding)[1]
    return None


def _name(name: str) -> str:
    return identifier(name, length=_LONGEST_NAME)


def _string(text: str) -> str:
    """The file itself is ASCII."""
    if text.isascii():
        return string(text)
    data = text.encode("utf-16-le")
    return _UTF_16 + re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%02X" % ord(byte[0]), data).decode() + '"'


def _strings(**values: str) -> Iterator[str]:
    return (f"\t{key} = {_string(value)};" for key, value in values.items() if value)


def write(document: Document) -> Written:
    nodes, notes = prepare(document, "Netica", _name, _name)
    lines = ["// ~->[DNET-1]->~", "", f"bnet {_name(document.title)} {{"]
    lines += _strings(title=document.title, comment=document.description)
    if any(node.position for node in nodes):
        lines += ["\tvisual V1 {", "\t\tdefdispform = BELIEFBARS;", "\t\tnodelabeling = TITLE;", "\t\t};"]
    for variable, parents, factor, position in parents_first(nodes):
        lines += ["", f"node {variable.name} {{", "\tkind = NATURE;", "\tdiscrete = TRUE;", "\tchance = CHANCE;"]
        lines.append(f"\tstates = ({', '.join(variable.states)});")
        if variable.state_labels:
            lines.append(f"\tstatetitles = ({', '.join(map(_string, variable.state_labels))});")
        lines.append(f"\tparents = ({', '.join(parent.name for parent in parents)});")
        lines += ["\tprobs =", ",\n".join(nested_rows(factor.table, ", ", "\t\t")) + ";"]
        lines += _strings(title=variable.label, comment=variable.description)
        if position:
            lines += ["\tvisual V1 {", f"\t\tcenter = ({position[0]}, {position[1]});", "\t\t};"]
        lines.append("\t};")
    return Written("\n".join([*lines, "};", ""]).encode(), tuple(notes))
