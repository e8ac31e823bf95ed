"""One table as CSV. Rows and columns are matched by their labels, so their order does not matter."""

import csv
import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.axes import align
from inference.errors import BadFile, Refusal
from inference.factor import Table
from inference.formats.amounts import amount_reader
from inference.formats.decoding import decoding
from inference.formats.draft import conditional_rows, given, normalised, raised_to_zero, rescaling_note, rounding_note
from inference.formats.spreadsheet import as_text, number_reader, refuse_workbook, to_csv
from inference.formats.table_labels import Header, HeaderFinder, Row, ignored, layouts, place_rows
from inference.formats.text import ROUNDING, bad, quote, some
from inference.labelled_rows import LabelledRows, labelled_rows
from inference.model import Model, Variable
from inference.table_names import quoted

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 100
_LINE = re.compile(r".*\n|.+")  # StringIO would copy the text, at four bytes a letter.
_REMAINDER = re.compile(r"-[0-9.,]+[eE]-[0-9]+")
"""What a spreadsheet may get for 1 less the other probabilities."""

Lines = NDArray[np.int32]
Cells = NDArray[Any]
"""NumPy's strings, which take a fraction of the memory of Python's."""


class Uploaded(NamedTuple):
    table: Table
    notes: tuple[str, ...]


def _headings(rows: LabelledRows) -> list[str]:
    numbers = [f"{rows.child.name} = {state}" for state in rows.child.states] if rows.child else [rows.quantity]
    return [*(key.name for key in rows.keys), *numbers]


def write_table(model: Model, name: str) -> bytes:
    """A CPT has a column for each state of the child; a factor or a utility has one column of numbers."""
    rows = labelled_rows(model, name)
    labels = rows.labels(lambda key: list(map(as_text, key.states)))
    body = ([*states, *row.tolist()] for states, row in zip(labels, rows.numbers, strict=True))
    return to_csv(itertools.chain([list(map(as_text, _headings(rows)))], body))


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield reader.line_num, cells
    except csv.Error:
        raise bad(reader.line_num, "A cell is too long. A quotation may never be closed.") from None


def _find_header(text: str, model: Model, name: str) -> tuple[list[Variable], Header, str, Iterator[Row]]:
    """The delimiter is the one under which some row names the table's variables. They come in the file's layout."""
    own = list(map(model.variable, model.factor(name).scope))
    finders = [(scope, HeaderFinder(scope, name)) for scope in (layouts(own) if name in model.utilities else [own])]
    for delimiter in sorted(_DELIMITERS, key=lambda sign: sign not in text):
        rows = _rows(text, delimiter)
        for line, cells in itertools.islice(rows, _HEADER_WITHIN):
            budget.report()
            for scope, finder in finders:
                if header := finder.match(line, cells):
                    # A header of one cell shows no delimiter, and a comma below it is a decimal comma.
                    if len(cells) == 1:
                        return scope, header, "\t", (row for row in _rows(text, "\t") if row[0] > line)
                    return scope, header, delimiter, rows
    wanted = some(list(map(quote, _headings(labelled_rows(model, name)))), 10)
    raise BadFile(f"No row has the headings of the table of {quoted(model, name)}: {wanted}.")


def read_table(model: Model, name: str, data: bytes, encoding: str | None = None) -> Uploaded:
    """The table in the shape of the one it replaces. A CPT's rows are normalised."""
    refuse_workbook(data)
    own = model.factor(name).scope
    with decoding(data, encoding) as (text, assumed):
        scope, header, delimiter, rows = _find_header(text, model, name)
        keys, skipped = scope[: len(header.keys)], list[int]()
        lines, cells = _placed(rows, header, keys, skipped)
        read = (amount_reader if name in model.utilities else number_reader)(cells.ravel(), delimiter)
        table = _numbers(lines, cells, header, read, name in model.cpts).reshape(list(map(len, scope)))
        table = align(table, [variable.name for variable in scope], own)
        raised: list[str] = []
        if name in model.cpts:
            table = raised_to_zero(table, name, raised)
        notes = ignored(header, skipped, scope)
        # Labels that match prove the encoding, but what was ignored may only have been garbled.
        notes = [*notes, *(assumed if notes else ()), *rounding_note(raised)]
        if name in model.cpts:
            normal, changed = conditional_rows(table, scope)
            if changed and _is_turned(table, scope):
                raise BadFile(f"The columns sum to 1, not the rows. Give each state of {quote(scope[0].name)} a row.")
            table, notes = normal.reshape(table.shape), notes + rescaling_note([name] * changed)
    return Uploaded(table, tuple(notes))


def _is_turned(table: Table, scope: Sequence[Variable]) -> bool:
    """Where a parent has the child's states, the labels cannot show that rows and columns have changed places."""
    return len(scope) == 2 and set(scope[0].states) == set(scope[1].states) and not normalised(table.T)[1]


def _placed(rows: Iterator[Row], header: Header, keys: Sequence[Variable], skipped: list[int]) -> tuple[Lines, Cells]:
    """For each row of the table: its line in the file, and its numbers as text."""
    lines = np.zeros(math.prod(map(len, keys)), np.int32)
    cells = np.empty((len(lines), len(header.values)), np.dtypes.StringDType())
    for line, place, numbers in place_rows(rows, header, keys, skipped):
        lines[place], cells[place] = line, numbers
    if not lines.all():
        hint = f" Line {skipped[0]} could not be read as one." if skipped else ""
        raise BadFile(f"The file is missing the row{given(keys, int(lines.argmin())) or ' of numbers'}.{hint}")
    return lines, cells


def _numbers(lines: Lines, cells: Cells, header: Header, read: Callable[[str], float], conditional: bool) -> Table:
    table = np.empty(cells.shape)
    for place in np.argsort(lines):  # So that the first fault in the file is the one named.
        budget.report()
        for i, cell in enumerate(cells[place].tolist()):
            try:
                rounding = conditional and _REMAINDER.fullmatch(cell) and read(cell[1:]) <= ROUNDING
                table[place, i] = -read(cell[1:]) if rounding else read(cell)
            except Refusal as error:
                raise bad(lines[place], f"Under {quote(header.cells[header.values[i]].strip())}: {error}") from None
    return table
