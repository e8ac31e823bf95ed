"""Excel's workbooks. Rows are streamed, so a cell in a far corner costs nothing until it is reached."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from inference import budget, limits
from inference.errors import BadFile, TooLarge, unknown
from inference.formats.text import quote, some
from inference.learning.cases import grids, margins
from inference.learning.cases.sheet import Sheet

_LAST_ROW = 2**20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_UNPACKED = 4
"""A workbook's markup may be so many times the limit on a file."""


def read(data: bytes, most: int, header: int | None = None, name: str | None = None) -> Sheet:
    """The sheet of this name, or else the one that is most filled at its top."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")  # Of styles and the like.
    with _damage():
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if unpacked > _UNPACKED * most:
        raise TooLarge(f"The unpacked workbook is larger than the limit of {_UNPACKED * most // 10**6:,} MB.")
    with _damage():
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
        if not sheets:
            raise BadFile("The workbook has no sheet of cells.")
        if name is not None and name not in sheets:
            raise unknown("a sheet of this workbook", name, sheets)
        heights = {title: sheet.max_row for title, sheet in sheets.items()}
        filled = {title: _filled(sheet) for title, sheet in sheets.items()}
        chosen = name or max(filled, key=filled.__getitem__)
        rows = _unmerged(_rows(sheets[chosen], heights[chosen]), _merged_downwards(sheets[chosen]))
        found = grids.from_rows(rows, header)
    others = [quote(title) for title, cells in filled.items() if cells and title != chosen and name is None]
    notes = [f"The sheet {quote(chosen)} was read, and not {some(others)}."] * bool(others)
    return replace(found, notes=(*notes, *found.notes), names=tuple(filter(filled.get, filled)), name=chosen)


@contextmanager
def _damage() -> Iterator[None]:
    """The library raises whatever its parsers do."""
    try:
        yield
    except Exception:
        raise BadFile(
            "The workbook is damaged, or is not .xlsx. In the spreadsheet, save it as .xlsx or CSV."
        ) from None


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By its top row: each merged cell's column and last row. A streamed sheet does not list them."""
    from openpyxl.utils import range_boundaries

    merged: dict[int, list[tuple[int, int]]] = {}
    with _damage(), sheet._get_source() as markup:
        end = b""
        while block := markup.read(2**20):
            for cells in _MERGED.findall(end + block):
                left, top, right, bottom = range_boundaries(cells.decode())
                if left == right:  # A wider one is a title or a remark.
                    merged.setdefault(top, []).append((left - 1, bottom))
            end = block[-100:]
    return merged


def _unmerged(rows: Iterator[Sequence[object]], merged: dict[int, list[tuple[int, int]]]) -> Iterator[Sequence[object]]:
    """A merged cell's value is saved only in its top row."""
    spans: dict[int, tuple[int, object]] = {}
    for number, row in enumerate(rows, 1):
        spans = {column: span for column, span in spans.items() if span[0] >= number}
        if spans and any(cell is not None for cell in row):
            row = [*row, *[None] * (max(spans) + 1 - len(row))]
            for column, (_, value) in spans.items():
                row[column] = value
        spans |= {column: (last, row[column]) for column, last in merged.get(number, ()) if column < len(row)}
        yield row


def _filled(sheet: Any) -> int:
    return sum(cell is not None for row in islice(_rows(sheet), margins.HEAD_ROWS) for cell in row)


def _rows(sheet: Any, height: int | None = None) -> Iterator[Sequence[object]]:
    sheet.reset_dimensions()  # Some programs write wrong ones.
    rows, done, cells = sheet.iter_rows(values_only=True), 0, 0
    while True:
        with _damage():
            batch = list(islice(rows, margins.HEAD_ROWS))
        if not batch:
            return
        done, cells = done + len(batch), cells + sum(map(len, batch))
        if done > _LAST_ROW or cells > limits.CASE_CELLS:
            raise TooLarge(f"The sheet is past the limit of {_LAST_ROW:,} rows or {limits.CASE_CELLS:,} cells.")
        budget.report(min(done / height, 1) if height else None)
        yield from batch
