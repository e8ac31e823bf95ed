"""Cases as CSV, whose text stays text in a spreadsheet."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from inference import budget
from inference.formats.spreadsheet import as_text
from inference.learning.cases.sheet import Sheet
from inference.learning.cases.states import folded
from inference.learning.dataset import GAP, Dataset
from inference.range_text import number_text

COUNTS = "NumCases"
_BATCH_CELLS = 500_000
_NEEDS_QUOTES = re.compile(r'[",;|\s]')


def _cell(text: str) -> str:
    return _quoted(as_text(text))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_cases(dataset: Dataset) -> bytes:
    """A gap is blank. A column of counts comes last, if the rows have weights."""
    headings = list(map(_cell, dataset.variables))
    texts = [[*map(_cell, variable.states), ""] for variable in dataset.variables.values()]
    codes: list[np.ndarray] = [dataset.codes[name] for name in dataset.variables]
    if dataset.weights is not None:
        weights, places = np.unique(dataset.weights, return_inverse=True)
        headings, texts, codes = [*headings, COUNTS], [*texts, list(map(number_text, weights))], [*codes, places]
    elif codes and len(dataset.gaps) == len(codes):
        # A row of nothing but blanks would not be read as a case.
        states = set(map(folded, next(iter(dataset.variables.values())).states))
        texts[0].insert(-1, next((mark for mark in ("NA", "*", "?") if folded(mark) not in states), ""))
        codes[0] = np.where(np.all([column == GAP for column in codes], axis=0), -2, codes[0])
    # Excel reads UTF-8 only after a byte-order mark, which some other programs take for part of a heading.
    mark = b"" if all(map(str.isascii, chain(headings, *texts))) else codecs.BOM_UTF8
    return b"".join([mark, *map(str.encode, _lines(headings, texts, codes, ","))])


def write_sheet(sheet: Sheet) -> str:
    """Its text as it is, to be read again. The delimiter stays a semicolon, since that bears on the numbers."""
    delimiter = ";" if sheet.delimiter == ";" else ","
    headings = [_cell(column.heading) for column in sheet.columns]
    texts = [[_quoted(value) for value in column.values.to_pylist()] for column in sheet.columns]
    lines = _lines(headings, texts, [column.cells for column in sheet.columns], delimiter)
    return f"sep={delimiter}\n" + "".join(lines).replace("\r\n", "\n")


def _lines(headings: list[str], texts: list[list[str]], codes: list[np.ndarray], delimiter: str) -> Iterator[str]:
    """Many at a time."""
    yield delimiter.join(headings) + "\r\n"
    lookups, batch = [np.array(column, object) for column in texts], _BATCH_CELLS // max(len(codes), 1)
    rows = len(codes[0]) if codes else 0
    for start in range(0, rows, batch):
        budget.report(start / rows)
        columns = [spelt[cells[start : start + batch]].tolist() for spelt, cells in zip(lookups, codes, strict=True)]
        yield "\r\n".join(map(delimiter.join, zip(*columns, strict=True))) + "\r\n"
