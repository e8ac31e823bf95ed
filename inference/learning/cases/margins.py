"""What stands around and among the cases: titles, the header and blank rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from inference.errors import BadFile
from inference.formats.amounts import is_amount
from inference.formats.text import count, quote
from inference.learning.cases.sheet import Column, Sheet, trimmed
from inference.learning.dataset import rows_are

HEAD_ROWS = 100
"""The header is looked for among so many."""
UNHEADED = re.compile(r"Column \d+")

Rows = Sequence[Sequence[str]]


def extent(row: Sequence[str]) -> int:
    """How many cells it has, up to the last that is not blank."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


def find_header(head: Rows) -> int:
    """Its number. The rows above it are comments, or have few cells and stop short of the table's last column.

    A short row straight over numbers is the header all the same, or a case would be taken for it.
    """
    filled = [(number, row) for number, row in enumerate(head, 1) if extent(row)]
    if not filled:
        raise BadFile("There are no cases: the table is empty.")
    width = median_high(extent(row) for _, row in filled)
    for number, row in filled:
        is_short = extent(row) < width and sum(bool(cell.strip()) for cell in row) <= max(2, width // 2)
        is_comment = row[0].startswith(("# ", "//")) and extent(row) != width
        below = head[number] if number < len(head) else ()
        is_over_numbers = extent(row) > 1 and extent(below) >= width and any(map(is_amount, below))
        if (not is_comment and (is_over_numbers or not is_short)) or has_row_names(head, number):
            return number
    return filled[0][0]


def has_row_names(head: Rows, header: int) -> bool:
    """R starts each row with its number, and gives the header no cell for that."""
    below = [row for row in head[header:] if extent(row)]
    names = {row[0] for row in below if len(row) == len(head[header - 1]) + 1 and row[0].isdigit()}
    return 0 < len(names) == len(below) and any(row[-1].strip() for row in below)


def framed(head: Rows, header: int, columns: Sequence[Column], notes: Sequence[str] = ()) -> Sheet:
    """The `columns` have all the rows below the header."""
    rows = np.arange(header + 1, header + 1 + len(columns[0].cells))
    titles = [number for number, row in enumerate(head[: max(header - 1, 0)], 1) if extent(row)]
    told = [f"{rows_are(titles)} above the headings in row {header}, and not read."] if titles else []
    blank = _all_spell(columns, [""] * len(columns))
    filled = np.flatnonzero(~blank)
    if len(filled) and (inner := int(blank[filled[0] : filled[-1]].sum())):
        told.append(f"Skipped {count(inner, 'blank row')}.")
    repeated = _headings_again(columns) & ~blank
    if repeated.any():
        told.append(f"{rows_are(rows[repeated].tolist())} the headings again, and not read.")
    kept = ~(blank | repeated)
    if not kept.any():
        raise BadFile("There are no cases under the headings.")
    if not kept.all():
        columns, rows = [column.take(kept) for column in columns], rows[kept]
    headed, on_headings = _headed(columns)
    return Sheet(headed, rows, header, notes=(*notes, *told, *on_headings))


def headings_recur(sheet: Sheet) -> bool:
    """Whether most are also values of their columns. They may be a case, or Rain may have the state Rain."""
    columns = sheet.columns[:20]
    return sum(bool(column.spelling(_own(column)).any()) for column in columns) > len(columns) / 2


def headings_repeat(sheet: Sheet) -> bool:
    return len(set(map(_own, sheet.columns))) < len(sheet.columns)


def _own(column: Column) -> str:
    return re.sub(r" \(\d+\)$", "", column.heading)


def _headings_again(columns: Sequence[Column]) -> NDArray[np.bool_]:
    """As where files were joined. Such rows are few, and no other has a heading as its value."""
    found = _all_spell(columns, [column.heading for column in columns])
    if not (rows := found.sum()):
        return found
    only_there = all(column.uses[column.spelling(column.heading)].sum() == rows for column in columns)
    return found & (only_there and len(columns) > 1 and rows <= len(found) / 5)


def _all_spell(columns: Sequence[Column], texts: Sequence[str]) -> NDArray[np.bool_]:
    """Which rows have these texts. In a clean file, the first column settles that."""
    found = np.ones(len(columns[0].cells), bool)
    for column, text in zip(columns, texts, strict=True):
        found &= column.spelling(text)[column.cells]
        if not found.any():
            break
    return found


def _headed(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """Each with a heading of its own. Those that have neither a heading nor a value are not part of the table."""
    headed: dict[str, Column] = {}
    notes, given = [], {trimmed(column.heading) for column in columns}
    for number, column in enumerate(columns, 1):
        own = trimmed(column.heading)
        if not own and column.spelling("").all():
            continue
        heading, copy = own or f"Column {number}", 1
        while heading in headed or (heading != own and heading in given):
            heading = f"{own or f'Column {number}'} ({(copy := copy + 1)})"
        if own and heading != own:
            notes.append(f"Column {number} is also headed {quote(own)}, so it is called {quote(heading)}.")
        headed[heading] = replace(column, heading=heading)
    return list(headed.values()), notes
