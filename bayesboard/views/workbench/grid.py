"""The table editor."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.bars.data import of_rows
from bayesboard.editor import table_tools
from bayesboard.editor.cells import refuse_paste
from bayesboard.editor.drafts import Draft
from bayesboard.editor.matters import marked_cell
from bayesboard.editor.session import Session
from bayesboard.editor.sheet import Rows, Sheet
from bayesboard.editor.table_choice import TableChoice, complaint
from bayesboard.runtime import assets, styles
from bayesboard.runtime.components import component, sent
from bayesboard.runtime.connection import connection
from bayesboard.text import markdown, plural
from bayesboard.views.binding import act, choose, pager, redraw_page
from bayesboard.views.workbench import columns
from bayesboard.views.workbench.editor import Cell, Editor
from inference.formats.table_block import read_block, read_utilities

_PAGE_CELLS = 20_000
_FILTER_ROWS = 16
_ROW_HEIGHT = 27
_VISIBLE_ROWS = 9
_TALL_ROWS = 80
"""More than a window holds. tall.css cuts the table down to that."""
_SHEETS = assets.PACKAGE / "board/bars/rows.css", Path(__file__).with_suffix(".css")

_bars = component("views/workbench/bars.js")


@dataclass
class _Grid:
    """An editor lives for as long as each of its cells means the same entry of the same table."""

    editor: Editor
    name: str
    rows: Rows
    layout: object
    rem: int
    """The editor keeps the size of type that it was made with, and the projector has another."""

    def cells(self, sheet: Sheet, texts: Mapping[Cell, str]) -> Draft:
        return {int(self.rows[row]) * len(sheet.columns) + column: text for (row, column), text in texts.items()}


def _layout(session: Session, name: str) -> object:
    model = session.document.model
    factor = model.factors.get(name)
    scope = factor and list(map(model.variable, factor.scope))
    return session.work.slot, name in model.cpts, name in model.utilities, scope


def _absorb(session: Session, grid: _Grid) -> bool:
    """Take in the cells that are new since the last time. Says whether there were any."""
    if grid.layout != _layout(session, grid.name) or not (typed := grid.editor.take_typed()):
        return False
    session.type_cells(grid.name, grid.cells(session.sheet(grid.name), typed))
    return True


def _paste(session: Session, grid: _Grid, text: str) -> None:
    if grid.layout != _layout(session, grid.name):
        refuse_paste(text)
    sheet = session.sheet(grid.name)
    scope = list(map(sheet.model.variable, sheet.model.factors[grid.name].scope))
    read = read_utilities if sheet.is_utility else partial(read_block, across=sheet.conditional)
    cells, notes = read(text, grid.cells(sheet, grid.editor.take_landed()), grid.name, scope)
    session.type_cells(grid.name, cells)
    session.tell(notes)


def _base_rem() -> int:
    return st.get_option("theme.baseFontSize") or 16  # Streamlit's own, where our config.toml has not been read.


def _grid_for(session: Session, name: str, rows: Rows) -> _Grid:
    grid, layout = st.session_state.get("grid"), _layout(session, name)
    rem = st.session_state.get("table rem") or _base_rem()
    if grid is None or (grid.name, grid.layout, grid.rem) != (name, layout, rem) or not np.array_equal(grid.rows, rows):
        connection().grids += grid is not None  # After a server restart, the browser's editor carries on.
        grid = st.session_state.grid = _Grid(Editor(f"grid-{connection().grids}"), name, rows, layout, rem)
    return grid


def _frame(sheet: Sheet, rows: Rows) -> pd.DataFrame:
    """Columns are numbered, since the editor refuses some names."""
    width = len(sheet.columns)
    labels = zip(sheet.row_variables, sheet.row_states(rows), strict=True)
    cells: dict[str, Any] = {f"r{i}": np.array(v.states, object)[states] for i, (v, states) in enumerate(labels)}
    cells |= {f"c{i}": [sheet.text(row * width + i) for row in rows.tolist()] for i in range(width)}
    notes = [[f"✗ {sheet.problems[row]}"] if row in sheet.problems else [] for row in rows.tolist()]
    # A change of type would rebuild the editor in mid-row, so it is stated even when there are no notes.
    return pd.DataFrame(cells, dtype=object).assign(check=pd.array(notes, pd.ArrowDtype(pa.list_(pa.string()))))


def _longest(frame: pd.DataFrame, count: int) -> list[list[str]]:
    return [columns.longest(frame[f"c{i}"].tolist()) for i in range(count)]


def _config(sheet: Sheet, frame: pd.DataFrame, widths: columns.Columns) -> dict[str, Any]:
    text, config = st.column_config.TextColumn, {}
    for i, (heading, width) in enumerate(zip(sheet.row_headings, widths.labels, strict=True)):
        config[f"r{i}"] = text(heading, width=width, disabled=True, pinned=i < widths.pinned)
    for i, (heading, width) in enumerate(zip(widths.headings, widths.numbers, strict=True)):
        config[f"c{i}"] = text(heading, width=width)
    notes = frame["check"].list.flatten().unique().tolist()
    last = st.column_config.MultiselectColumn("", disabled=True, width=widths.last, options=notes, color="#b84a00")
    return config | {"check": last}


def _note_size(name: str) -> None:
    if size := sent("table-bars", name):
        st.session_state[f"table {name}"] = round(size)


def _mark(session: Session, name: str, rows: Rows) -> dict[str, int] | None:
    """The marked cell, if it is among these rows."""
    if not (cell := marked_cell(session, name)) or cell[0] not in rows:
        return None
    return {"place": int(np.searchsorted(rows, cell[0])), "column": cell[1], "visit": session.selection.visits}


def _editor(session: Session, sheet: Sheet, rows: Rows, tall: bool) -> None:
    grid = _grid_for(session, sheet.name, rows)
    session.cells.flush, session.cells.paste = partial(_absorb, session, grid), partial(_paste, session, grid)
    content = grid.editor.key, sheet.model.factors[sheet.name], sheet.draft
    frame = session.memo("frame", content, lambda: _frame(sheet, rows))
    texts = session.memo("longest", content, lambda: _longest(frame, len(sheet.columns)))
    room = st.session_state.get("table room")
    widths = columns.measure(sheet, texts, room, grid.rem / _base_rem())
    examples = "20, -7.5, (20) or $1,200" if sheet.is_utility else "0.25, 0,25, 1/4, 25% or 1e-5"
    most = _TALL_ROWS if tall else _VISIBLE_ROWS
    st.data_editor(
        grid.editor.echoed(frame),
        key=grid.editor.key,
        column_config=_config(sheet, frame, widths),
        hide_index=True,
        row_height=_ROW_HEIGHT,
        height="content" if len(rows) <= most else _ROW_HEIGHT * most + 35,
        placeholder="",
        on_change=redraw_page,
        alt=f"The table. Type {examples}, or paste a block.",
    )
    data = {
        "bars": session.memo("bars", content, lambda: of_rows(sheet, rows)),
        "columns": widths._asdict(),
        "room": room,
        "rem": grid.rem,
        "count": len(rows),
        "rowHeight": _ROW_HEIGHT,
        "marked": _mark(session, sheet.name, rows),
        "acknowledged": connection().acknowledged,
    }
    _bars(key="table-bars", data=data, on_room_change=act(_note_size, "room"), on_rem_change=act(_note_size, "rem"))
    if _absorb(session, grid):
        st.rerun()  # Typed while the server was away.


def _filter(sheet: Sheet, visit: int) -> Mapping[str, str]:
    """Going to a marked cell clears it."""
    if len(sheet.stored) <= _FILTER_ROWS:
        return {}
    wanted = {}
    with st.container(horizontal=True, gap="xsmall"):
        for heading, variable in zip(sheet.row_headings, sheet.row_variables, strict=True):
            wanted[variable.name] = st.selectbox(
                f"Only rows where {markdown(heading)} is",
                variable.states,
                index=None,
                format_func=f"{heading} = ".__add__,
                key=f"filter-{sheet.name!r}-{variable.name!r}-{visit}",
                placeholder=f"{heading}: any",
                label_visibility="collapsed",
                width=170,
            )
    return {name: state for name, state in wanted.items() if state is not None}


def _tools(session: Session, sheet: Sheet, rows: Rows, menders: DeltaGenerator, menu: DeltaGenerator) -> None:
    """All are in one menu. The two that mend a row stand beside it while one is marked."""
    tools = table_tools.offered(sheet)

    def use(label: str | None) -> None:
        if label:  # The menu may have been made anew since the click.
            table_tools.apply(session, sheet.name, table_tools.TOOLS[label.lower()], rows)

    for label in ("Normalise", "Complement") if sheet.conditional and sheet.problems else ():
        menders.button(label, f"tool-{label}", tools[label], act(use, label), type="primary", size="small")
    menu.menu_button(
        "Tools",
        list(tools),
        key="table-tools",
        format_func=lambda label: f"**{label}** :gray[:small[{tools[label]}]]",
        on_click=act(lambda: use(st.session_state.get("table-tools"))),
        size="small",
    )


def _caption(sheet: Sheet) -> str:
    """The label is the card's, and the names are those that formulas use."""
    name = sheet.model.node_of(sheet.name)
    label = sheet.model.variables[name].label if sheet.conditional or sheet.is_utility else ""
    count = plural(len(sheet.stored), "row") * (len(sheet.stored) > _VISIBLE_ROWS)
    return markdown(" · ".join(filter(None, [label * (label != name), sheet.title, count])))


def head(session: Session, sheet: Sheet) -> DeltaGenerator:
    """A row with the table's name and, if its node has two tables, the switch between them."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key="table-head")
    row.markdown(_caption(sheet), width="stretch")
    if switch := TableChoice(session).switch(sheet.model.node_of(sheet.name)):
        choose(row, "Table for", switch)
    return row


def show(session: Session, name: str, tall: bool = False) -> None:
    """A `tall` table may reach the foot of the window."""
    sheet = session.sheet(name)
    with head(session, sheet):
        menders = st.container(horizontal=True, gap="xsmall", width="content", wrap=False)
        menu = st.container(width="content", key="chrome-tools")
    with st.container(gap="xsmall", key="table-filters"):
        visit = session.selection.visits
        rows = sheet.rows_where(_filter(sheet, visit))
        size = max(1, _PAGE_CELLS // (len(sheet.columns) + len(sheet.row_variables)))
        pages = -(-len(rows) // size)
        first = 1 + mark["place"] // size if (mark := _mark(session, name, rows)) else 1
        page = pager("table", pages, (name, visit), first) if pages > 1 else 1
    with st.container(gap=None, key="table-cells"):
        styles.add(*_SHEETS, *[Path(__file__).with_name("tall.css")] * tall)  # Another key would remount the editor.
        _editor(session, sheet, rows[(page - 1) * size : page * size], tall)
    if faults := complaint(session, sheet):
        st.markdown(f":red[{markdown(faults)}]")  # Below, since the table must not move while it is typed in.
    _tools(session, sheet, rows, menders, menu)
