"""One table as CSV. Rows and columns are matched by their labels, so their order does not matter."""

import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inference import budget, limits
from inference.errors import BadFile, Refusal, unknown
from inference.factor import Table
from inference.formats.decoding import decode
from inference.formats.draft import conditional_rows, given, normalised, rescaling_note
from inference.formats.spreadsheet import as_text, number_reader, to_csv
from inference.formats.text import at, bad, located, quote, reading, some
from inference.model import BayesNet, Model, Variable
from inference.numbers import parse_number

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 100
_VALUE_HEADING = re.compile(r"weights?|values?|potential|prob(ability|abilities)?|freq|pr?|pr?\(.*\)")
_TOTAL = re.compile(r"(grand)?totals?:?|sum(me)?:?|")

Row = tuple[int, list[str]]
"""A line number and its cells."""


class Uploaded(NamedTuple):
    table: Table
    notes: tuple[str, ...]


def _headings(model: Model, name: str) -> tuple[list[Variable], list[str]]:
    """The variables that label a row, and the headings of its numbers."""
    scope = [model.variables[member] for member in model.factor(name).scope]
    if isinstance(model, BayesNet):
        return scope[:-1], [f"{name} = {state}" for state in scope[-1].states]
    return scope, ["weight"]


def write_table(model: Model, name: str) -> bytes:
    """A CPT has a column for each state of the child; a factor has one column of weights."""
    keys, headings = _headings(model, name)
    labels = itertools.product(*([as_text(state) for state in key.states] for key in keys))
    numbers = model.factors[name].table.reshape(-1, len(headings))
    rows = ([*states, *row.tolist()] for states, row in zip(labels, numbers, strict=True))
    return to_csv(itertools.chain([[as_text(text) for text in (*(key.name for key in keys), *headings)]], rows))


def _loose(text: str) -> str:
    """What is left of a label that has been retyped, or been through a spreadsheet."""
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split()).removeprefix("'")
    try:
        return repr(parse_number(text)) + "%" * text.endswith("%")
    except Refusal:
        return text


class _Labels:
    """Finds which of several things a cell names: exactly if it can, loosely if only one fits."""

    def __init__(self, spellings: Iterable[Sequence[str]]) -> None:
        self._exact: dict[str, int] = {}
        self._loose: dict[str, int | None] = {}
        for i, names in enumerate(spellings):
            self._exact.setdefault(as_text(names[0]), i)
            for key in map(_loose, filter(None, names)):
                self._loose[key] = i if self._loose.get(key, i) == i else None

    def find(self, cell: str) -> int | None:
        if cell in self._exact:
            return self._exact[cell]
        for spelling in (as_text(cell), as_text(cell.strip())):
            if spelling in self._exact:
                return self._exact[spelling]
        return self._loose.get(_loose(cell)) if cell.strip() else None


def _spellings(variable: Variable) -> Iterator[list[str]]:
    for state, label in zip(variable.states, variable.state_labels or variable.states, strict=True):
        yield [state, label, f"{variable.name} = {state}"]


class _Header(NamedTuple):
    line: int
    cells: list[str]
    keys: list[int]
    """The column of each variable that labels a row."""
    values: list[int]


class _HeaderFinder:
    """The last variable runs either across the columns, or down one like the others."""

    def __init__(self, scope: Sequence[Variable], name: str) -> None:
        self._name, self._scope = name, scope
        self._variables = _Labels([variable.name, variable.label] for variable in scope)
        last = _spellings(scope[-1]) if scope else ()
        self._states = _Labels([event, f"P({event})", state, label] for state, label, event in last)

    def match(self, line: int, cells: list[str]) -> _Header | None:
        keys: dict[int, int] = {}
        states: dict[int, list[int]] = {}
        single, across = [], len(self._scope) - 1
        for column, cell in enumerate(cells):
            variable = self._variables.find(cell)
            if variable is not None and variable not in keys:
                keys[variable] = column
                if variable < across:
                    continue
            elif _VALUE_HEADING.fullmatch(_loose(cell)) or _loose(cell) == _loose(self._name) != "":
                single.append(column)
            if (state := self._state(cell)) is not None:
                states.setdefault(state, []).append(column)
        if len(keys) == len(self._scope) and len(single) == 1:
            return _Header(line, cells, [keys[i] for i in range(len(keys))], single)
        if self._scope and len(states) == len(self._scope[-1]) and all(i in keys for i in range(across)):
            if repeated := [columns[1] for columns in states.values() if len(columns) > 1]:
                raise bad(line, f"{quote(cells[repeated[0]])} is a duplicate column.")
            return _Header(line, cells, [keys[i] for i in range(across)], [states[i][0] for i in range(len(states))])
        return None

    def _state(self, cell: str) -> int | None:
        state = self._states.find(cell)
        return self._states.find(cell.partition("|")[0] + ")") if state is None and "|" in cell else state


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield reader.line_num, cells
    except csv.Error:
        raise bad(reader.line_num, "A cell is too long. A quotation may never be closed.") from None


def _find_header(text: str, model: Model, name: str) -> tuple[_Header, str, Iterator[Row]]:
    """The delimiter is the one under which some row names the table's variables."""
    finder = _HeaderFinder([model.variables[member] for member in model.factor(name).scope], name)
    for delimiter in sorted(_DELIMITERS, key=lambda sign: sign not in text):
        rows = _rows(text, delimiter)
        for line, cells in itertools.islice(rows, _HEADER_WITHIN):
            budget.report()
            if header := finder.match(line, cells[: 4 * limits.STATES]):
                # A header of one cell shows no delimiter, and a comma below it is a decimal comma.
                if len(cells) == 1:
                    return header, "\t", (row for row in _rows(text, "\t") if row[0] > line)
                return header, delimiter, rows
    keys, headings = _headings(model, name)
    wanted = some([quote(heading) for heading in (*(key.name for key in keys), *headings)], 10)
    raise BadFile(f"No row has the headings of the table of {quote(name)}: {wanted}.")


def _is_remark(labels: Sequence[str], numbers: Sequence[str]) -> bool:
    is_total = bool(labels) and all(_TOTAL.fullmatch(_loose(label)) for label in labels)
    return is_total or not any(re.match(r"[\s'.,+-]*\d", number) for number in numbers)


def _labelled(
    rows: Iterable[Row], header: _Header, keys: Sequence[Variable], skipped: list[int]
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each row's line, its place in the table and its numbers. Totals, remarks and repeated headers are skipped."""
    finders = [(_Labels(_spellings(key)).find, column) for key, column in zip(keys, header.keys, strict=True)]
    sizes = list(map(len, keys))
    width = max(column for column, cell in enumerate(header.cells) if cell.strip()) + 1
    above: list[int | None] = [None] * len(keys)
    for line, cells in rows:
        budget.report()
        if cells == header.cells and keys:
            continue
        cells += [""] * (width - len(cells))
        numbers = tuple(map(cells.__getitem__, header.values))
        states = [find(cells[column]) for find, column in finders]
        if states.count(None) == len(keys) and _is_remark([cells[column] for column in header.keys], numbers):
            skipped.append(line)
            continue
        if any(map(str.strip, cells[width:])):
            raise bad(line, "This row has more cells than the header. Between commas, decimals need a point.")
        place = 0
        for i, state in enumerate(states):
            if state is None:
                label = cells[header.keys[i]]
                # Merged cells are saved with their label in the top row only.
                if label.strip() or i == len(keys) - 1 or (state := above[i]) is None:
                    raise located(line, unknown(f"a state of {quote(keys[i].name)}", label[:60], keys[i].states))
            above[i], place = state, place * sizes[i] + state
        yield line, place, numbers


def read_table(model: Model, name: str, data: bytes) -> Uploaded:
    """The table in the shape of the one it replaces. A CPT's rows are normalised."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadFile("This is a workbook. In the spreadsheet, save it as CSV.")
    scope = [model.variables[member] for member in model.factor(name).scope]
    with reading(len(data)):
        header, delimiter, rows = _find_header(decode(data), model, name)
        keys, skipped = scope[: len(header.keys)], list[int]()
        found: dict[int, tuple[int, tuple[str, ...]]] = {}
        for line, place, numbers in _labelled(rows, header, keys, skipped):
            if place in found:
                raise bad(line, f"This is a duplicate of the row{given(keys, place)} in line {found[place][0]}.")
            found[place] = line, numbers
        if len(found) < math.prod(map(len, keys)):
            missing = next(place for place in itertools.count() if place not in found)
            hint = f" Line {skipped[0]} could not be read as one." if skipped else ""
            raise BadFile(f"The file is missing the row{given(keys, missing) or ' of numbers'}.{hint}")
        table = _numbers(found, header, delimiter).reshape(model.factors[name].table.shape)
        notes = _ignored(header, skipped, scope)
        if isinstance(model, BayesNet):
            normal, changed = conditional_rows(table, scope)
            if changed and _is_turned(table, scope):
                raise BadFile(f"The columns sum to 1, not the rows. Give each state of {quote(scope[0].name)} a row.")
            table, notes = normal.reshape(table.shape), notes + rescaling_note([name] * changed)
    return Uploaded(table, tuple(notes))


def _is_turned(table: Table, scope: Sequence[Variable]) -> bool:
    """Where a parent has the child's states, the labels cannot show that rows and columns have changed places."""
    return len(scope) == 2 and set(scope[0].states) == set(scope[1].states) and not normalised(table.T)[1]


def _numbers(found: dict[int, tuple[int, tuple[str, ...]]], header: _Header, delimiter: str) -> Table:
    read = number_reader((cell for _, cells in found.values() for cell in cells), delimiter)
    table = np.empty((len(found), len(header.values)))
    for place, (line, cells) in found.items():
        budget.report()
        for i, cell in enumerate(cells):
            try:
                table[place, i] = read(cell)
            except Refusal as error:
                raise bad(line, f"Under {quote(header.cells[header.values[i]].strip())}: {error}") from None
    return table


def _ignored(header: _Header, skipped: Sequence[int], scope: Sequence[Variable]) -> list[str]:
    used = {*header.keys, *header.values}
    columns = [cell.strip() for column, cell in enumerate(header.cells) if column not in used and cell.strip()]
    for cell in columns:
        variable, equals, state = cell.partition("=")
        if equals and scope and _loose(variable) == _loose(scope[-1].name):
            with at(header.line):
                raise unknown(f"a state of {quote(scope[-1].name)}", state.strip()[:60], scope[-1].states)
    notes = [f"These columns were ignored: {some(list(map(quote, columns)))}."] if columns else []
    return notes + [f"These lines were ignored: {some(list(map(str, skipped)))}."] * bool(skipped)
