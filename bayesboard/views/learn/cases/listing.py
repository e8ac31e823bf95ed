"""The tables of the tab: how each column is read, or the first of the cases."""

from collections import Counter
from collections.abc import Callable

import streamlit as st

from bayesboard.board.tables import Cell
from bayesboard.editor.view import Setting
from bayesboard.runtime.connection import is_recorded
from bayesboard.text import cut_short, percent, plural, states_of
from bayesboard.views.binding import bind
from bayesboard.views.steps import tables
from inference.learning.cases.matching import Match, Matching
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.dataset import GAP, Dataset
from inference.model import Model

_USES = {"known": "matched", "new": "new", "counts": "of counts", "out": "left out"}
_ROWS = 10
_COLUMNS = 12


def columns(matching: Matching, model: Model, chosen: int | None, on_pick: Callable[[int], object]) -> None:
    def row(index: int) -> list[str | Cell]:
        match = matching.matches[index]
        gaps = match.rows_with(GAP) / len(matching.sheet.rows)
        return [match.column.heading, _reading(match, model), percent(gaps) if gaps else ""]

    if len(matching.matches) > _ROWS:
        _overview(matching, on_pick)
    tables.show_rows(
        "columns",
        ["Column", "Read as", "Gaps"],
        len(matching.matches),
        row,
        labels=2,
        marked=[] if chosen is None else [chosen],
        focus=chosen or 0,
        page_rows=_ROWS,
        on_pick=on_pick,
    )


def _overview(matching: Matching, on_pick: Callable[[int], object]) -> None:
    """Of more columns than a page has. In the menu, those that differ from most come first."""
    uses = Counter[str](match.use for match in matching.matches)
    tally = " · ".join(f"{uses[use]:,} {words}" for use, words in _USES.items() if uses[use])
    if is_recorded():
        st.caption(tally)
        return
    rare_first = sorted(enumerate(matching.matches), key=lambda pair: uses[pair[1].use])
    options = {i: f"{match.column.heading} ({_USES[match.use]})" for i, match in rare_first}
    found = Setting[int | None]("learn-cases-find", None, lambda i: i is None or on_pick(i))
    bind(st.selectbox, tally, found, options=options, placeholder="Find a column")


def _reading(match: Match, model: Model) -> Cell:
    if rows := match.rows_with(UNMATCHED):
        return Cell(f"{plural(rows, 'row')} to match" if match.variable else "Not all counts", css_class="wrong")
    if not match.variable:
        return Cell("Counts") if match.use == "counts" else Cell("Left out", css_class="faint")
    if match.use == "known":
        return Cell(f"✓ {model.titles[match.variable.name]}")
    if match.edges:
        return Cell(f"New: {plural(len(match.variable), 'bin')}")
    states = ", ".join(match.variable.states)
    return Cell(f"New: {states if len(states) <= 20 else plural(len(match.variable), 'state')}")


def cases(data: Dataset) -> None:
    names = list(data.variables)[:_COLUMNS]
    more = len(data.variables) - len(names)

    def row(index: int) -> list[str]:
        codes = ((data.variables[name], data.codes[name][index]) for name in names)
        states = ["?" if code == GAP else cut_short(states_of(variable)[code], 20) for variable, code in codes]
        return [str(data.rows[index]), *states, *["…"] * bool(more)]

    head = ["Row", *names, *[f"{more:,} more"] * bool(more)]
    tables.show_rows("cases", head, len(data), row, labels=len(head), page_rows=8)
