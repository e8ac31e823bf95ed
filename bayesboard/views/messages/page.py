"""The choice of method on the Messages page, and where its parts stand."""

import streamlit as st

from bayesboard.board.graph.overlay import NOTHING
from bayesboard.views import canvas
from bayesboard.views.binding import refusals_shown
from bayesboard.views.messages import common, field, propagation, tree
from bayesboard.views.steps import frame
from inference.query import METHODS

VIEWS = {
    METHODS["bp"].title: propagation.show,
    METHODS["exact"].title: tree.show,
    METHODS["mean-field"].title: field.show,
}


def show() -> None:
    if not frame.begin("There are no messages to pass yet."):
        return
    row = st.container(horizontal=True, vertical_alignment="center", gap="small", key="messages-controls")
    title = frame.choose(row, "Method", list(VIEWS), "messages-method")
    left, right = st.columns([44, 56])
    picture = common.Picture(NOTHING)
    with right, st.container(gap="xsmall"), refusals_shown():
        picture = VIEWS[title](row)
    with left:
        canvas.show(*picture, height=frame.height(11, 52), view=(title, picture.overlay.plain))
