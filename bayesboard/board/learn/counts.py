"""A learned table as HTML: each entry over its count."""

from collections.abc import Callable, Sequence

import numpy as np

from bayesboard.board.tables import Cell, Row, table
from bayesboard.text import plain, states_of, title_of
from inference.factor import Table
from inference.learning.counting import estimate
from inference.model import Variable

KEY = "learned"
"""By which a click on a cell is heard."""


def amount(count: float) -> str:
    """A count or a probability. EM only ever tends to 0."""
    if count.is_integer() or count >= 10_000:
        return f"{count:,.0f}"
    return "≈ 0" if count < 1e-12 else plain(count, digits_of(count))


def digits_of(value: float) -> int:
    """Four, or enough that what is nearly certain does not read as 1."""
    return next((n for n in range(4, 10) if value >= 1 or plain(value, n) != "1"), 4)


def html(
    family: Sequence[Variable],
    entries: Table,
    counts: Table,
    rows: range,
    states: range,
    chosen: int,
    shows: Callable[[int], bool],
    pickable: bool,
) -> str:
    """Of these `rows` and `states`. Cells are numbered through the whole table; `shows` says which are revealed."""
    *parents, child = family
    size, shape = len(child), entries.shape[:-1]
    entries, counts = entries.reshape(-1, size), counts.reshape(-1, size)

    def cell(row: int, state: int) -> Cell:
        number = row * size + state
        picked = Cell(
            "?",
            css_class="entry" + " chosen" * (number == chosen),
            data={"table": KEY, "row": number} if pickable else {},
        )
        if not shows(number):
            return picked
        entry, small = float(entries[row, state]), amount(float(counts[row, state]))
        return picked._replace(text=amount(entry), small=small, shade=0.45 * entry)

    def line(row: int) -> Row:
        given = [states_of(parent)[int(i)] for parent, i in zip(parents, np.unravel_index(row, shape), strict=True)]
        cells: list[str | Cell] = [*given, *(cell(row, state) for state in states)]
        total, is_shown = float(counts[row].sum()), all(map(shows, range(row * size, (row + 1) * size)))
        words = "?" if not is_shown else amount(total) if total else "no case"
        return Row([*cells, Cell(words, css_class="total")], "unreached" * (is_shown and not total))

    head = [*map(title_of, parents), *(states_of(child)[state] for state in states), "Cases"]
    return table(head, map(line, rows), labels=len(parents), css_class="learned")


def texts(counts: Table, pseudocount: float, rows: range, states: range) -> dict[int, str]:
    """What those cells would read with another pseudocount, by their numbers."""
    size = counts.shape[-1]
    entries = estimate(counts.reshape(-1, size)[rows], pseudocount)
    return {row * size + state: amount(float(entries[i, state])) for i, row in enumerate(rows) for state in states}
