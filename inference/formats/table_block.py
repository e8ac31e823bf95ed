"""A block of cells pasted from a spreadsheet into one table."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from inference.errors import BadFile, Refusal
from inference.formats.amounts import amount_reader, is_amount, parse_amount
from inference.formats.table_labels import (
    Header,
    HeaderFinder,
    Labels,
    Row,
    ignored,
    layouts,
    loose,
    place_rows,
    spellings,
    variable_spellings,
)
from inference.formats.text import bad, count
from inference.model import Variable
from inference.numbers import parse_number

_SEPARATORS = (";", r",\s+", r"\s+", ",")
"""Between the cells of a row that was copied from text. A bare comma comes last, since it may be a decimal comma."""


class Pasted(NamedTuple):
    cells: Mapping[int, str]
    """Text by cell, counting cells with the last variable fastest."""
    notes: tuple[str, ...] = ()


def read_block(text: str, landed: Mapping[int, str], name: str, scope: Sequence[Variable], across: bool) -> Pasted:
    """A block with labels goes where they say. One without stays where it `landed`, provided that all of it did.

    With `across`, the table has a column for each state of its last variable, as a CPT has.
    """
    return _placed(text, landed, name, scope, across, _is_number)


def read_utilities(text: str, landed: Mapping[int, str], name: str, scope: Sequence[Variable]) -> Pasted:
    """As `read_block`. Numbers are spelt plainly, since it may take the whole block to settle what one means."""
    cells, notes = _in_any_layout(text, landed, name, scope)
    read = amount_reader(cells.values(), "\t")

    def settled(cell: str) -> str:
        try:
            return repr(read(cell)).removesuffix(".0")
        except Refusal as refusal:
            try:
                parse_amount(cell)
            except Refusal:
                return cell  # It will be marked beside its row.
            raise BadFile(f"Nothing was pasted. {refusal}") from None

    return Pasted({place: settled(cell) for place, cell in cells.items()}, notes)


def _in_any_layout(text: str, landed: Mapping[int, str], name: str, scope: Sequence[Variable]) -> Pasted:
    refusals: list[Refusal] = []
    for layout in layouts(scope):
        try:
            cells, notes = _placed(text, {} if refusals else landed, name, layout, False, is_amount)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        places = np.arange(math.prod(map(len, scope))).reshape(list(map(len, scope)))
        places = places.transpose([scope.index(variable) for variable in layout]).ravel()
        return Pasted({int(places[cell]): typed for cell, typed in cells.items()}, notes)
    raise refusals[0]


def _placed(
    text: str,
    landed: Mapping[int, str],
    name: str,
    scope: Sequence[Variable],
    across: bool,
    is_number: Callable[[str], bool],
) -> Pasted:
    rows = _rows(text)
    if "\t" not in text and (separator := _separator([cells[0] for _, cells in rows], is_number)):
        rows = [(line, re.split(separator, cells[0].strip())) for line, cells in rows]
        landed = _spread(landed, separator, len(scope[-1]) if across else 1)
    filled = [cell for _, cells in rows for cell in cells if cell.strip()]
    words = {loose(word) for variable in scope for word in _words(variable)}
    labelled = _has_margin(rows) or any(not is_number(cell) and loose(cell) in words for cell in set(filled))
    if not labelled and len(filled) == sum(bool(cell.strip()) for cell in landed.values()):
        return Pasted(landed)
    try:
        return _by_labels(rows, name, scope, across)  # States may be numbers, and then only the size tells.
    except Refusal as refusal:
        if labelled:
            raise BadFile(f"Nothing was pasted. {refusal}") from None
    width = max((i + 1 for _, cells in rows for i, cell in enumerate(cells) if cell.strip()), default=0)
    raise BadFile(
        f"Nothing was pasted. The block has {count(len(rows), 'row')} and {count(width, 'column')}, "
        "and does not fit among the table’s numbers from the selected cell on."
    )


def _rows(text: str) -> list[Row]:
    try:
        lines = enumerate(csv.reader(io.StringIO(text, newline=""), "excel-tab"), 1)
        return [(line, cells) for line, cells in lines if any(map(str.strip, cells))]
    except csv.Error:
        raise BadFile("Nothing was pasted. A cell is too long.") from None


def _separator(lines: list[str], is_number: Callable[[str], bool]) -> str | None:
    """The first under which a line that is no number ends in one."""
    line = next((line.strip() for line in reversed(lines) if not is_number(line)), "")
    return next((sign for sign in _SEPARATORS if is_number(re.split(sign, line)[-1])), None)


def _spread(landed: Mapping[int, str], separator: str, width: int) -> dict[int, str]:
    """Each line fell into one cell. Its parts go on to the right, as far as the table's row does."""
    return {
        cell + i: part
        for cell, line in landed.items()
        for i, part in enumerate(re.split(separator, line.strip())[: width - cell % width])
    }


def _has_margin(rows: list[Row]) -> bool:
    """Words all down the left or all along the top are labels, even if they are not this table's."""
    margins = ([cells[0] for _, cells in rows], rows[0][1]) if rows else ()
    return any(all(cell.strip()[:1].isalpha() for cell in margin) for margin in margins)


def _words(variable: Variable) -> set[str]:
    states = {word for words in spellings(variable) for word in (*words, f"P({words[0]})", f"P({words[-1]})")}
    return {*variable_spellings(variable), *states}


def _is_number(cell: str) -> bool:
    with suppress(Refusal):
        parse_number(cell, decimal_comma=True)
        return True
    return False


def _by_labels(rows: list[Row], name: str, scope: Sequence[Variable], across: bool) -> Pasted:
    keys = scope[:-1] if across else scope
    line, first = rows[0]
    corner = [cell if cell.strip() else key.name for cell, key in zip(first, keys, strict=False)]
    if header := HeaderFinder(scope, name).match(line, [*corner, *first[len(corner) :]]):
        rows = rows[1:]
    else:
        header = _as_shown(line, first, scope, len(keys))
    skipped: list[int] = []
    found = list(place_rows(rows, header, scope[: len(header.keys)], skipped))
    if not found:
        raise BadFile("The block has no row of numbers.")
    cells = {place * len(texts) + i: text for _, place, texts in found for i, text in enumerate(texts)}
    return Pasted(cells, (f"Pasted {count(len(found), 'row')}, matched by labels.", *ignored(header, skipped, scope)))


def _as_shown(line: int, first: list[str], scope: Sequence[Variable], keys: int) -> Header:
    """The header of a block that has none: the table's own, unless the last variable's states run down a column too."""
    if keys < min(len(scope), len(first)):
        cell = first[keys]
        keys += not _is_number(cell) and Labels(spellings(scope[-1])).find(cell) is not None
    headings = [v.name for v in scope[:keys]] + list(scope[-1].states if keys < len(scope) else ["Value"])
    if len(first) < len(headings) or any(map(str.strip, first[len(headings) :])):
        raise bad(line, f"A block with labels needs these columns: {', '.join(headings[:12])}.")
    return Header(0, headings, list(range(keys)), list(range(keys, len(headings))))
