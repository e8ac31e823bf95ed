"""The pane "What matters". The board draws it, as it does for a notebook and a published page."""

import streamlit as st

from bayesboard.board import twins
from bayesboard.board.matters import pane
from bayesboard.editor import matters
from bayesboard.editor.session import Session
from bayesboard.runtime import launch, redraw
from bayesboard.runtime.components import component
from bayesboard.runtime.connection import connection
from bayesboard.views.binding import act
from bayesboard.views.workbench import remarks
from inference import budget

_panel = component("views/workbench/matters.js", markup="board/matters/matters")


def open_button(session: Session, variable: str) -> None:
    begin = act(matters.begin, session, variable)
    st.button("What matters for this?", "what-matters", on_click=begin, icon=":material/target:", type="tertiary")


def show(session: Session) -> None:
    remarks.show(session)

    @st.fragment(key=redraw.PANE)
    def panel() -> None:
        tab = connection()
        with budget.allow(launch.memory()):
            if tab.is_drawn and not twins.is_quick(lambda: pane.data(session)):
                st.rerun()  # Only the whole page has a progress bar, and Cancel.
            data = pane.data(session)
        data |= {"subject": session.question, "presented": tab.presented, "aims": session.selection.aims}
        _panel(key="matters", data=data)

    panel()
    if not session.memo.has_cancelled:
        matters.withdraw_cancellation(session)  # Cancel came as the work ended.
    remarks.offer_redraw(session)
