"""Rows under the headings that are no cases: units, totals and remarks. The user may name others in their place."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from inference.errors import BadFile
from inference.formats.amounts import is_amount
from inference.learning.cases import measurements, states
from inference.learning.cases.margins import UNHEADED
from inference.learning.cases.sheet import Column, Sheet, trimmed
from inference.learning.dataset import rows_are

_LABELLED_COLUMNS, _TOP_ROWS, _FOOT_ROWS = 3, 3, 10
_MOST_TOTALS = 1000
_SUBTOTAL = re.compile(r"(sub|grand)[ -]?totals?:?", re.IGNORECASE)
_MEAN = re.compile(r"(average|mean)\b.{0,20}", re.IGNORECASE)
_TOTAL = r"(?i)^\s*(((sub|grand)?[ -]?totals?|sum|summe|gesamt|average|mean)\b.{0,20}|.+ total)\s*$"
_REMARK = re.compile(r"\w[ :]+\S+ |:")


def without(sheet: Sheet, skip: Collection[int] | None = None) -> Sheet:
    """`skip` has the numbers of the rows to leave out. By default they are found."""
    if skip is None:
        found = {
            "under the headings, with more headings or units": list(_subheadings(sheet)),
            "under or among the cases, with totals or remarks": _totals_and_remarks(sheet),
        }
    else:
        found = {"left out by you": np.flatnonzero(np.isin(sheet.rows, list(skip))).tolist()}
    if not (places := sorted({place for some in found.values() for place in some})):
        return sheet
    kept = np.ones(len(sheet.rows), bool)
    kept[places] = False
    if not kept.any():
        raise BadFile("There are no cases under the headings.")
    notes = [f"{rows_are(sheet.rows[some].tolist())} {what}, and not read." for what, some in found.items() if some]
    columns, skipped = [column.take(kept) for column in sheet.columns], tuple(sheet.rows[places].tolist())
    return replace(sheet, columns=columns, rows=sheet.rows[kept], skipped=skipped, notes=(*sheet.notes, *notes))


def headings_are_below(sheet: Sheet) -> bool:
    """Whether the header only names groups of columns, and the next row has a word of its own for each."""
    is_grouped = any(UNHEADED.fullmatch(column.heading) for column in sheet.columns[1:])
    return is_grouped and all(_is_word(c, 0) for c in sheet.columns) and any(map(_has_numbers, sheet.columns))


def _subheadings(sheet: Sheet) -> Iterator[int]:
    """The first rows, for as long as they have only words that no case has, some of them over numbers."""
    for row in range(min(_TOP_ROWS, len(sheet.rows) - 1)):
        filled = _filled(sheet, row)
        if not all(_is_word(column, row) for column in filled) or sum(map(_has_numbers, filled)) < 2:
            return
        yield row


def _is_word(column: Column, row: int) -> bool:
    text = column.cell(row)
    return column.uses[column.cells[row]] == 1 and not states.is_gap(text) and not is_amount(text)


def _has_numbers(column: Column) -> bool:
    cells = [column.value(place) for place in column.cells[_TOP_ROWS : _TOP_ROWS + 10]]
    return any(map(is_amount, cells)) and all(is_amount(cell) or states.is_gap(cell) for cell in cells)


def _filled(sheet: Sheet, row: int) -> list[Column]:
    return [column for column in sheet.columns if column.cell(row).strip()]


def _totals_and_remarks(sheet: Sheet) -> list[int]:
    """A word such as “total” or “average” may be a state, so every row that has it must also look the part."""
    aside, labelled = np.zeros(len(sheet.rows), bool), []
    for column in sheet.columns[:_LABELLED_COLUMNS] if len(sheet.columns) > 1 else ():
        for place in np.flatnonzero(column.having(_TOTAL) & (column.uses <= _MOST_TOTALS))[:_MOST_TOTALS]:
            rows = np.flatnonzero(column.cells == place).tolist()
            if all(is_amount(other.cell(row)) or other is column for row in rows for other in _filled(sheet, row)):
                labelled.append((column, trimmed(column.value(place)), rows))
    for column, label, rows in labelled:
        is_plain = _SUBTOTAL.fullmatch(label) or column.spelling(label.rpartition(" ")[0] or "\0").any()
        aside[rows] = is_plain or all(1 < len(_filled(sheet, row)) < len(sheet.columns) for row in rows)
    cases = ~aside
    for *_, rows in labelled:
        cases[rows] = False
    for column, label, rows in labelled:
        if len(rows) == 1 and not aside[rows[0]]:
            others = [other for other in _filled(sheet, rows[0]) if other is not column]
            aside[rows] = any(_sums_up(sheet, other, rows[0], cases, bool(_MEAN.fullmatch(label))) for other in others)
    for row in range(len(sheet.rows) - 1, 0, -1)[:_FOOT_ROWS]:
        if not (aside[row] or _is_remark(sheet, row) or _is_bare_total(sheet, row, ~aside)):
            break
        aside[row] = True
    return np.flatnonzero(aside).tolist()


def _is_remark(sheet: Sheet, row: int) -> bool:
    first = sheet.columns[0]
    if len(sheet.columns) == 1 or not _is_word(first, row) or _filled(sheet, row) != [first]:
        return False
    return bool(_REMARK.search(text := trimmed(first.cell(row))) or re.match(_TOTAL, text))


def _is_bare_total(sheet: Sheet, row: int, cases: NDArray[np.bool_]) -> bool:
    """A sum in every cell that is filled, with no label."""
    filled = _filled(sheet, row)
    if (
        len(sheet.columns) == 1
        or row < 3
        or not all(c.uses[c.cells[row]] == 1 and is_amount(c.cell(row)) for c in filled)
    ):
        return False
    return all(_sums_up(sheet, column, row, cases & (np.arange(len(cases)) != row)) for column in filled)


def _sums_up(sheet: Sheet, column: Column, row: int, cases: NDArray[np.bool_], is_mean: bool = False) -> bool:
    values = measurements.numbers(column, sheet.delimiter, any_scale=True).values[column.cells]
    others = values[cases & ~np.isnan(values)]
    if len(others) < 2:
        return False
    return bool(np.isclose(values[row], others.mean() if is_mean else others.sum(), rtol=0.01 if is_mean else 1e-4))
