import streamlit as st

from bayesboard.runtime import redraw
from bayesboard.runtime.connection import current
from bayesboard.views import canvas, shell
from bayesboard.views.workbench import methods, panel

shell.enter()
session = current()


@st.fragment(key=redraw.GRAPH)
def graph() -> None:
    height = "var(--window) - 3rem" if session.projector else "min(100vh - 335px, 58vw)"
    canvas.show(editable=True, height=f"max(340px, {height})")


left, right = st.columns([48, 52] if session.projector else [58, 42])
with left.container(gap="xsmall", key="graph-column"):
    graph()
    panel.show(session)
with right.container(gap="xsmall", key="race-column"):
    methods.show(session)
