"""The graph, and beside it one tab at a time, which says what the graph shows."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from bayesboard.editor.learn.proposals import GO_ON
from bayesboard.editor.memo import CANCELLED
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.runtime import styles
from bayesboard.runtime.connection import current
from bayesboard.views import canvas
from bayesboard.views.binding import act, open_tab, refusals_shown
from bayesboard.views.learn import cases, converge, held_out, neighbours, structure, tables
from bayesboard.views.learn.shared import Picture
from bayesboard.views.steps import frame

VIEWS: dict[str, Callable[[Session], Picture]] = {
    "cases": cases.show,
    "tables": tables.show,
    "converge": converge.show,
    "structure": structure.show,
    "test": held_out.show,
}
"""By the names in `TABS`. A refusal takes the place of what one had yet to draw."""
_GRAPH_SHARES = {"structure": 55}


def show() -> None:
    session, picture = current(), Picture()
    setup = Learn(session)
    session.memo("learn tab", setup.tab, lambda: _leave_tab(session))
    frame.load_style()
    styles.add(Path(__file__).with_name("page.css"))
    share = _GRAPH_SHARES.get(setup.tab, 33)
    left, right = st.columns([share, 100 - share])
    tab = open_tab(right.container(gap="xsmall", key="learn").container(), setup["tab"])
    with tab, st.container(gap="xsmall"), refusals_shown():
        picture = neighbours.readable(session, VIEWS[setup.tab](session))
    if session.memo.halted and not session.notice:  # The notice that offered this has been dismissed.
        tab.button("Try again", "learn-resume", on_click=act(setattr, session.memo, "halted", False))
    with left, st.container(gap="xsmall"):
        canvas.show(picture.overlay, picture.document, height=frame.height(11, 44, least=280), view=picture.view)
        if picture.caption:
            st.caption(picture.caption)


def _leave_tab(session: Session) -> None:
    """Cancelling one tab's work does not cancel another's, and its notices do not cover another."""
    session.memo.halted, notice = False, session.notice
    if notice and (notice.text == CANCELLED or (notice.action and notice.action[0] == GO_ON)):
        session.notice = None
