"""Hugin's NET language, which SamIam, GeNIe, bnlearn and aGrUM write too."""

from collections.abc import Iterator
from functools import partial

from inference.document import Document
from inference.errors import BadFile
from inference.factor import Table
from inference.formats.draft import Draft, Family, formula_note, out_of_scope, uniform
from inference.formats.fields import Field, Fields, FieldScanner, interval_labels, nested_rows, no_table, string
from inference.formats.naming import identifier, prepare
from inference.formats.records import Opened, Written
from inference.formats.text import at, bad, quote, some

_OUT_OF_SCOPE = {"continuous", "decision", "utility", "function", "temporal", "instance"}
_KEYWORDS = {*_OUT_OF_SCOPE, "net", "class", "node", "discrete", "potential", "data", "states", "label", "position"}


def read(text: str) -> Opened:
    draft, header, empty, computed = Draft(), Fields(), list[str](), list[str]()
    y_up = True
    with FieldScanner(text, r"%[^\n]*+") as scanner:
        # A class with no instances is an ordinary network, whose attributes stand among its nodes.
        if in_class := scanner.accept("class"):
            draft.title = scanner.name("the name of the class")
            scanner.expect("{")
        while not (scanner.accept("}") if in_class else scanner.peek() == ""):
            word, line = scanner.name("“net”, “node” or “potential”"), scanner.line
            if in_class and scanner.accept("="):
                scanner.field(word, header)
                scanner.expect(";")
            elif word == "net":
                header = _attributes(scanner)
                y_up = not any(key.startswith("UnBBayes") for key in header)  # It keeps the screen's coordinates.
            elif word == "potential":
                child, parents = _family(scanner)
                found = _attributes(scanner)
                if found["model_data"] and not found["data"]:
                    with at(line):
                        raise no_table(child)
                computed += [child] * bool(found["model_data"])
                empty += [quote(child)] * ("data" not in found)
                draft.add_table(line, child, parents, partial(_table, found.get("data")))
            else:
                _node(scanner, draft, line, word, y_up)
        if scanner.peek():
            raise BadFile("The file goes on after its class. Only a single class can be opened.")
    draft.title = header["name"].text or draft.title
    draft.description = header["HR_Desc"].text
    draft.notes += formula_note(computed)
    draft.notes += [f"Tables with no data are uniform, as in Hugin: {some(empty)}."] * bool(empty)
    return draft.finish()


def _attributes(scanner: FieldScanner) -> Fields:
    found = Fields()
    scanner.expect("{")
    while not scanner.accept("}"):
        if not scanner.accept(";"):
            name = scanner.name("an attribute or “}”")
            scanner.expect("=")
            scanner.field(name, found)
    return found


def _node(scanner: FieldScanner, draft: Draft, line: int, word: str, y_up: bool) -> None:
    kind = scanner.take() if word == "discrete" else word
    if kind in _OUT_OF_SCOPE:
        scanner.accept("node")
        raise out_of_scope(kind, scanner.take())
    if kind != "node":
        raise bad(line, f"Expected “net”, “node” or “potential”, but found {quote(kind)}.")
    name = scanner.name("the name of the node")
    found = _attributes(scanner)
    states = _states(found)
    labels = [found[f"state_label_{i}"].text for i in range(len(states))]
    remarks = [f"{state}: {text}" for i, state in enumerate(states) if (text := found[f"HR_State_{i}"].text)]
    description = "\n".join(filter(None, [found["HR_Desc"].text, *remarks]))
    draft.add_variable(line, name, states, found["label"].text, description, labels)
    draft.place(name, found["position"].items, y_up)


def _states(found: Fields) -> list[str]:
    """Numbered, interval and Boolean nodes may leave their states' labels empty."""
    subtype, values = found["subtype"].text, found["state_values"]
    implied = {"interval": interval_labels(values), "number": list(values.items), "boolean": ["false", "true"]}
    fallback = dict(enumerate(implied.get(subtype, ())))
    states = found["states"].items or [""] * len(fallback)
    return [state if state.strip() else fallback.get(i, f"state{i}") for i, state in enumerate(states)]


def _family(scanner: FieldScanner) -> tuple[str, list[str]]:
    scanner.expect("(")
    child, parents = scanner.name("the name of a node"), []
    if scanner.accept("|"):
        while scanner.peek() != ")":
            parents.append(scanner.name("a parent or “)”"))
    elif scanner.peek() != ")":
        raise scanner.unexpected(f"“|” or “)” after {quote(child)}")
    scanner.expect(")")
    return child, parents


def _table(data: Field | None, family: Family) -> Table:
    return uniform(family) if data is None else data.entries()


def _name(name: str) -> str:
    word = identifier(name)
    return word + "_" * (word in _KEYWORDS)


def _plain(text: str) -> str:
    """aGrUM ends a string at any quotation mark, escaped or not."""
    return text.replace('"', "″")


def _state(name: str) -> str:
    """aGrUM cuts a state's name at the first letter that is not ASCII, and knows no escapes."""
    return name if name.isascii() and name.isprintable() and not {*name} & {*'"\\'} else identifier(name)


def _strings(**values: str) -> Iterator[str]:
    return (f"    {key} = {string(_plain(value))};" for key, value in values.items() if value)


def write(document: Document) -> Written:
    nodes, notes = prepare(document, "Hugin", _name, _state)
    texts = [document.title, document.description]
    texts += [text for node, *_ in nodes for text in (node.label, node.description, *node.state_labels)]
    notes += ["Quotation marks in labels and descriptions were saved as ″."] * any('"' in text for text in texts)
    top = max((node.position[1] for node in nodes if node.position), default=0)
    lines = ["net", "{", "    node_size = (80 40);", *_strings(name=document.title, HR_Desc=document.description), "}"]
    for variable, _, _, position in nodes:
        lines += ["", f"node {variable.name}", "{", f"    states = ({' '.join(map(string, variable.states))});"]
        lines += [f"    position = ({position[0]} {top - position[1]});"] if position else []
        labels = {f"state_label_{i}": label for i, label in enumerate(variable.state_labels)}
        lines += [*_strings(label=variable.label, HR_Desc=variable.description, **labels), "}"]
    for node in nodes:
        condition = f" | {' '.join(parent.name for parent in node.parents)}" if node.parents else ""
        lines += [
            "",
            f"potential ({node.variable.name}{condition})",
            "{",
            "    data =",
            *nested_rows(node.factor.table, " ", " " * 8),
        ]
        lines[-1] += ";\n}"
    return Written("\n".join([*lines, ""]).encode(), tuple(notes))
