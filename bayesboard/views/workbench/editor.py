"""A data editor that keeps its focus and its place while its numbers are changed by undo, a tool or a paste.

It paints what was typed over its data, until the data says the same. So typed text is echoed to it once; it then lets
go of that cell and asks for the page again.
"""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

Cell = tuple[int, int]
"""A row, and the number of a column named c0, c1, …"""

_PASTED = "\u2063"
"""runtime/typing.js puts this invisible sign before each cell of a pasted block."""


@dataclass
class Editor:
    key: str
    painted: dict[Cell, str | None] = field(default_factory=dict)
    landed: dict[Cell, str] = field(default_factory=dict)
    """Where the last pasted block fell. It is not taken in until the whole block has come and been checked."""

    def take_typed(self) -> dict[Cell, str]:
        """The cells that were typed since the last time."""
        rows = st.session_state[self.key]["edited_rows"] if self.key in st.session_state else {}
        painted = {(int(row), int(column[1:])): text for row, texts in rows.items() for column, text in texts.items()}
        new = {cell: text or "" for cell, text in painted.items() - self.painted.items()}
        pasted = {cell: text[1:] for cell, text in new.items() if text.startswith(_PASTED)}
        self.painted, self.landed = painted, pasted or self.landed
        st.session_state.echoes = len(painted)  # For the browser to wait on.
        return {cell: text for cell, text in new.items() if cell not in pasted}

    def take_landed(self) -> dict[Cell, str]:
        landed, self.landed = self.landed, {}
        return landed

    def echoed(self, frame: pd.DataFrame) -> pd.DataFrame:
        # The type is stated, since a column of emptied cells would have another, and rebuild the editor.
        columns = {name: frame[name].tolist() for name in frame if name[1:].isdigit() and name[0] == "c"}
        for (row, column), text in self.painted.items():
            columns[f"c{column}"][row] = text
        return frame.assign(**{name: pd.array(texts, "string") for name, texts in columns.items()})
