"""BIF 0.15, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import itertools
import re

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile
from inference.factor import Table
from inference.formats import properties, xmlbif
from inference.formats.bare_names import INTERVAL
from inference.formats.draft import Draft, out_of_scope
from inference.formats.naming import identifier, prepare
from inference.formats.records import Opened, Written
from inference.formats.rows import Names, Rows, choose
from inference.formats.scanner import C_COMMENT, TRUNCATED, Scanner
from inference.formats.text import bad, count, entries_from, quote, spell_rows, whole_number

_WORD = r'(?>(?:[^\s{}(),;|"/]++|/(?![/*]))+)'
_STRING = r'"[^"]*+"'
_BRACKETED = re.compile(rf'(?:{INTERVAL}|[^\s{{}}(),;|"/]*+\([^(){{}};"\n]*+\))[^\s{{}}(),;|"/]*+')
_PROPERTY = re.compile(r'((?>(?:[^;"]++|"[^"\n]*+"|")*));')
_TYPE = re.compile(r"(\w+)\s*(?:\[\s*([^\]\s]*)\s*\])?")
# Nearly all of a large file is rows with no quotes or comments, which are taken whole.
_PLAIN_ROW = re.compile(r'\(([^()\[\]{};|"/]*+)\)([-+.,0-9eE\s]*+);')
_PLAIN_NUMBERS = re.compile(r"([-+.,0-9eE\s]*+);")
_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
_BLOCK_WORD = re.compile("variable|probability")
"""pgmpy takes either for the start of a block, even inside quotes or a longer word."""
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")


def read(text: str) -> Opened:
    if text.lstrip().startswith("<"):  # Weka and JavaBayes give XMLBIF this suffix too.
        return xmlbif.read(text)
    draft, tables = Draft(), []
    name, found, inside = "", [], False
    with Scanner(text, C_COMMENT, _WORD, _STRING) as scanner:
        while scanner.peek() or inside:
            if not inside and scanner.accept("network"):
                name, inside = " ".join(itertools.chain(*_names(scanner, "{"))), True
            elif inside and scanner.accept("}"):  # It may have enclosed the whole file.
                inside = False
            elif scanner.accept("property"):
                found.append(_property(scanner))
            elif scanner.accept("variable"):
                _variable(scanner, draft)
            elif scanner.accept("probability"):
                scanner.expect("(")
                tables.append((scanner.line, _names(scanner, ")"), _rows(scanner)))
            elif not scanner.accept(";"):
                raise scanner.unexpected("“network”, “variable” or “probability”")
    properties.read_network(draft, name, properties.parse(found))
    for line, names, rows in tables:
        scope = choose(names, lambda words: all(word in draft.variables for word in words))
        if not scope:
            raise bad(line, "A table needs a variable.")
        draft.add_table(line, scope[0], scope[1:], rows.fill)
    return draft.finish()


def _names(scanner: Scanner, end: str) -> Names:
    groups: Names = [[]]
    while not scanner.accept(end):
        if scanner.peek() in {"{", "}", ";"}:
            raise scanner.unexpected(f"a name or “{end}”")
        if bracketed := scanner.match(_BRACKETED):
            groups[-1].append(bracketed[0])
        elif (token := scanner.take()) in {",", "|"}:
            groups.append([])
        else:
            groups[-1].append(token.strip('"'))
    return groups


def _property(scanner: Scanner) -> str:
    if found := scanner.match(_PROPERTY):
        return found[1]
    raise BadFile(TRUNCATED)


def _variable(scanner: Scanner, draft: Draft) -> None:
    line, name = scanner.line, " ".join(itertools.chain(*_names(scanner, "{")))
    states, found = list[str](), []
    while not scanner.accept("}"):
        if scanner.accept("property"):
            found.append(_property(scanner))
        elif not states and scanner.accept("type"):
            states = _states(scanner, name)
        elif not scanner.accept(";"):
            raise scanner.unexpected("“property” or “}”" if states else "“type”")
    properties.read_variable(draft, line, name, states, properties.parse(found))


def _states(scanner: Scanner, name: str) -> list[str]:
    kind = scanner.match(_TYPE)
    if kind and kind[1].lower() == "continuous":
        raise out_of_scope("continuous", name)
    if kind and kind[1].lower() in {"decision", "utility"}:
        raise BadFile(f"{quote(name)} is a {kind[1].lower()} node, which BIF cannot hold. Save the network as XMLBIF.")
    if not kind or kind[1] != "discrete" or kind[2] is None:
        raise BadFile(f"Expected “discrete [n]” as the type of {quote(name)}." if scanner.peek() else TRUNCATED)
    size = whole_number(kind[2], "the number of states")
    limits.check_states(name, size)
    scanner.expect("{")
    states = choose(_names(scanner, "}"), lambda found: len(found) == size)
    if len(states) != size:
        raise BadFile(f"{quote(name)} declares {count(size, 'state')}, but lists {len(states):,}.")
    return states


def _rows(scanner: Scanner) -> Rows:
    rows = Rows(child_slowest=True)
    scanner.expect("{")
    while True:
        budget.report()
        if row := scanner.match(_PLAIN_ROW):
            names = [group.split() for group in row[1].split(",")]
            rows.named.append((scanner.line, names, row[2].replace(",", " ").split()))
        elif scanner.accept("("):
            rows.named.append((scanner.line, _names(scanner, ")"), _numbers(scanner)))
        elif not rows.table and scanner.accept("table"):
            rows.table = _entries(scanner)
        elif not rows.default and scanner.accept("default"):
            rows.default = _entries(scanner)
        elif scanner.accept("property"):
            _property(scanner)
        elif scanner.accept("}"):
            return rows
        elif scanner.peek() in {"table", "default"}:
            raise BadFile(f"This block has a duplicate “{scanner.peek()}”.")
        elif not scanner.accept(";"):
            raise scanner.unexpected("a row, “table”, “default” or “}”")


def _entries(scanner: Scanner) -> tuple[int, Table]:
    line, start = scanner.line, scanner.position
    words = _numbers(scanner)
    return line, entries_from(line, scanner.text[start : scanner.position], words)


def _numbers(scanner: Scanner) -> list[str]:
    if plain := scanner.match(_PLAIN_NUMBERS):
        return plain[1].replace(",", " ").split()
    words = []
    while not scanner.accept(";"):
        if scanner.peek() in {"(", "}"}:
            raise scanner.unexpected("“;” after the numbers")
        words.append(scanner.take())
    return [word for word in words if word != ","]


def _name(name: str) -> str:
    word = name if re.fullmatch(r"[A-Za-z_][\w.]*", name, re.ASCII) else identifier(name)
    return word + "_" * (word in _KEYWORDS)


def _state(name: str) -> str:
    return name if re.fullmatch(r"0|[1-9][0-9]{0,8}", name) else _name(name)


def _property_line(text: str) -> str:
    """In ASCII, since pgmpy reads a file in the local code page."""
    text = _BLOCK_WORD.sub(lambda word: properties.percent(word[0][0]) + word[0][1:], text)
    return f"  property {_BEYOND_ASCII.sub(lambda match: properties.percent(match[0]), text)};"


def write(document: Document) -> Written:
    nodes, notes = prepare(document, "BIF", _name, _state)
    lines = [f"network {_BLOCK_WORD.sub(lambda word: word[0].title(), _name(document.title))} {{"]
    lines += [*map(_property_line, properties.of_network(document, '"')), "}"]
    for node in nodes:
        lines.append(f"variable {node.variable.name} {{")
        lines.append(f"  type discrete [ {len(node.variable)} ] {{ {', '.join(node.variable.states)} }};")
        lines += [*map(_property_line, properties.of_variable(node, '"')), "}"]
    for node in nodes:
        variable, parents = node.variable, node.parents
        condition = f" | {', '.join(parent.name for parent in parents)}" if parents else ""
        lines.append(f"probability ( {variable.name}{condition} ) {{")
        for states, row in zip(
            itertools.product(*(p.states for p in parents)), spell_rows(node.factor.table, ", "), strict=True
        ):
            lines.append(f"  ({', '.join(states)}) {row};" if parents else f"  table {row};")
        lines.append("}")
    return Written("\n".join([*lines, ""]).encode(), tuple(notes))
