"""The graph on the left, and on the right one view at a time, which says what to light in it."""

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.runtime.connection import current
from bayesboard.views import canvas
from bayesboard.views.ask import bayes, draws, explanation, factorisation, independence, question
from bayesboard.views.binding import refusals_shown
from bayesboard.views.steps import frame

VIEWS = {
    "Question": question.show,
    "Bayes’ rule": bayes.show,
    "Independence": independence.show,
    "Factorisation": factorisation.show,
    "Best explanation": explanation.show,
    "Draw": draws.show,
}


def show() -> None:
    session = current()
    if not frame.begin("There is nothing to ask about yet."):
        return
    left, right = st.columns([40, 60])
    overlay = Overlay()
    for tab, view in zip(right.tabs(list(VIEWS), key="ask-tab", on_change="rerun"), VIEWS.values(), strict=True):
        if tab.open:
            with tab, st.container(gap="xsmall"), refusals_shown():
                overlay = view(session)
    with left:
        canvas.show(overlay, height=frame.height(8, 50))
