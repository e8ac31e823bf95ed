"""A growing list of drawn assignments."""

from collections.abc import Callable, Sequence

import streamlit as st

from bayesboard.views.steps import tables
from inference.model import Variable

_COLUMNS = 10
_ROWS = 12


def show_draws(variables: Sequence[Variable], count: int, states: Callable[[int], Sequence[int]]) -> None:
    """The last is marked. `states(i)` gives draw i as state indices."""
    with st.container(gap="xxsmall"):
        shown = tables.page("draw-columns", len(variables), _COLUMNS, noun="Variables")

        def row(i: int) -> list[str]:
            drawn = states(i)
            return [f"{i + 1:,}", *(variables[v].states[drawn[v]] for v in shown)]

        headers = ["draw", *(variables[v].name for v in shown)]
        last = count - 1
        tables.show_rows("draws", headers, count, row, labels=len(headers), marked=[last], focus=last, page_rows=_ROWS)
