"""Rows and columns of a table, found by their labels, in a CSV file or a pasted block."""

import math
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from inference import budget, limits
from inference.errors import Refusal, unknown
from inference.formats.amounts import is_amount
from inference.formats.draft import given
from inference.formats.spreadsheet import as_text
from inference.formats.text import at, bad, located, quote, some
from inference.language.scanner import without_time
from inference.model import Variable
from inference.numbers import parse_number

_VALUE_HEADING = re.compile(r"weights?|values?|utilit(y|ies)|potential|prob(ability|abilities)?|freq|pr?|pr?\(.*\)")
_TOTAL = re.compile(r"(grand)?totals?:?|sum(me)?:?|")
_TIMED = ("{} at {}", "{}[{}]", "{}({})", "{}_{}")

Row = tuple[int, list[str]]
"""A line number and its cells."""


def loose(text: str) -> str:
    """What is left of a label that has been retyped, or been through a spreadsheet."""
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split()).removeprefix("'")
    try:
        return repr(parse_number(text)) + "%" * text.endswith("%")
    except Refusal:
        return text


class Labels:
    """Finds which of several things a cell names: exactly if it can, loosely if only one fits."""

    def __init__(self, spellings: Iterable[Sequence[str]]) -> None:
        self._exact: dict[str, int] = {}
        self._loose: dict[str, int | None] = {}
        for i, names in enumerate(spellings):
            self._exact.setdefault(as_text(names[0]), i)
            for key in map(loose, filter(None, names)):
                self._loose[key] = i if self._loose.get(key, i) == i else None

    def find(self, cell: str) -> int | None:
        if cell in self._exact:
            return self._exact[cell]
        for spelling in (as_text(cell), as_text(cell.strip())):
            if spelling in self._exact:
                return self._exact[spelling]
        return self._loose.get(loose(cell)) if cell.strip() else None


def spellings(variable: Variable) -> Iterator[list[str]]:
    for state, label in zip(variable.states, variable.state_labels or variable.states, strict=True):
        yield [state, label, f"{variable.name} = {state}"]


def variable_spellings(variable: Variable) -> list[str]:
    """Rain[t-1] may be headed as the editor does it, or as a textbook would."""
    return [spelling for word in (variable.name, variable.label) if word for spelling in (word, *_timed(word))]


def _timed(word: str) -> list[str]:
    stem = without_time(word)
    if not (time := word.removeprefix(stem)[1:-1]):
        return [f"{word} at t", f"{word} at 0"]
    forms = [form.format(stem, t) for form in _TIMED for t in (time, time.replace("-", "−"))]
    return [*forms, stem] if time == "t" else forms


class Header(NamedTuple):
    line: int
    cells: list[str]
    keys: list[int]
    """The column of each variable that labels a row."""
    values: list[int]


class HeaderFinder:
    """The last variable runs either across the columns, or down one like the others."""

    def __init__(self, scope: Sequence[Variable], name: str) -> None:
        self._name, self._scope = name, scope
        self._variables = Labels(map(variable_spellings, scope))
        last, stem = (spellings(scope[-1]), without_time(scope[-1].name)) if scope else ((), "")
        self._states = Labels(
            [event, f"P({event})", state, label, f"P({state})", f"{stem} = {state}"] for state, label, event in last
        )

    def match(self, line: int, cells: list[str]) -> Header | None:
        keys: dict[int, int] = {}
        states: dict[int, list[int]] = {}
        single, across = [], len(self._scope) - 1
        for column, cell in enumerate(cells[: 4 * limits.STATES]):
            variable = self._variables.find(cell)
            if variable is not None and variable not in keys:
                keys[variable] = column
                if variable < across:
                    continue
            elif _VALUE_HEADING.fullmatch(loose(cell)) or loose(cell) == loose(self._name) != "":
                single.append(column)
            if (state := self._state(cell)) is not None:
                states.setdefault(state, []).append(column)
        if len(keys) == len(self._scope) and len(single) == 1:
            return Header(line, cells, [keys[i] for i in range(len(keys))], single)
        if self._scope and len(states) == len(self._scope[-1]) and all(i in keys for i in range(across)):
            if repeated := [columns[1] for columns in states.values() if len(columns) > 1]:
                raise bad(line, f"{quote(cells[repeated[0]])} is a duplicate column.")
            return Header(line, cells, [keys[i] for i in range(across)], [states[i][0] for i in range(len(states))])
        return None

    def _state(self, cell: str) -> int | None:
        state = self._states.find(cell)
        return self._states.find(cell.partition("|")[0] + ")") if state is None and "|" in cell else state


def layouts(scope: Sequence[Variable]) -> Iterator[list[Variable]]:
    """A payoff matrix may have any of its variables along the top. The table's own order comes first."""
    yield list(scope)
    for i in range(len(scope) - 1):
        yield [*scope[:i], *scope[i + 1 :], scope[i]]


def _is_remark(labels: Sequence[str], numbers: Sequence[str]) -> bool:
    is_total = bool(labels) and all(_TOTAL.fullmatch(loose(label)) for label in labels)
    return is_total or not any(re.match(r"[\s'.,+-]*\d", number) or is_amount(number) for number in numbers)


def place_rows(
    rows: Iterable[Row], header: Header, keys: Sequence[Variable], skipped: list[int]
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each row's line, its place in the table and its numbers. Totals, remarks and repeated headers are skipped."""
    finders = [(cache(Labels(spellings(key)).find), column) for key, column in zip(keys, header.keys, strict=True)]
    sizes = list(map(len, keys))
    width = max(column for column, cell in enumerate(header.cells) if cell.strip()) + 1
    above: list[int | None] = [None] * len(keys)
    innermost, lines = max(header.keys, default=0), array("I", [0]) * math.prod(sizes)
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
                if label.strip() or header.keys[i] == innermost or (state := above[i]) is None:
                    raise located(line, unknown(f"a state of {quote(keys[i].name)}", label[:60], keys[i].states))
            above[i], place = state, place * sizes[i] + state
        if lines[place]:
            raise bad(line, f"This is a duplicate of the row{given(keys, place)} in line {lines[place]}.")
        lines[place] = line
        yield line, place, numbers


def ignored(header: Header, skipped: Sequence[int], scope: Sequence[Variable]) -> list[str]:
    used = {*header.keys, *header.values}
    columns = [cell.strip() for column, cell in enumerate(header.cells) if column not in used and cell.strip()]
    for cell in columns:
        variable, equals, state = cell.partition("=")
        if equals and scope and loose(variable) == loose(scope[-1].name):
            with at(header.line):
                raise unknown(f"a state of {quote(scope[-1].name)}", state.strip()[:60], scope[-1].states)
    notes = [f"These columns were ignored: {some(list(map(quote, columns)))}."] if columns else []
    return notes + [f"These lines were ignored: {some(list(map(str, skipped)))}."] * bool(skipped)
