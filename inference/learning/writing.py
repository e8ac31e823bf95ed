"""Cases as CSV, whose text stays text in a spreadsheet."""

import codecs
import re
from itertools import chain

import numpy as np

from inference import budget
from inference.formats.spreadsheet import as_text
from inference.learning.cases.states import folded
from inference.learning.dataset import GAP, Dataset
from inference.range_text import number_text

COUNTS = "NumCases"
_BATCH_CELLS = 500_000
_NEEDS_QUOTES = re.compile(r'[",;|\s]')


def _cell(text: str) -> str:
    text = as_text(text)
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
    lookups, batch = [np.array(column, object) for column in texts], _BATCH_CELLS // max(len(codes), 1)
    pieces = [_signed(headings, texts), (",".join(headings) + "\r\n").encode()]
    for start in range(0, len(dataset), batch):
        budget.report(start / len(dataset))
        columns = [
            lookup[column[start : start + batch]].tolist() for lookup, column in zip(lookups, codes, strict=True)
        ]
        pieces.append(("\r\n".join(map(",".join, zip(*columns, strict=True))) + "\r\n").encode())
    return b"".join(pieces)


def _signed(headings: list[str], texts: list[list[str]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark, which some other programs take for part of a heading."""
    return b"" if all(map(str.isascii, chain(headings, *texts))) else codecs.BOM_UTF8
