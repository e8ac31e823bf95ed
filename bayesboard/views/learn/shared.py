"""What the Learn page's tabs share."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor.learn import proposals, source
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.runtime.connection import is_recorded, presentation
from bayesboard.views.binding import act, bind
from inference.document import Document

PSEUDOCOUNTS = (0, 0.01, 0.1, 0.25, 0.5, 1, 2, 3, 4, 5, 10, 20, 50, 100)
_NOT_SHARED = "A link or a saved file brings its cases only if they were kept with the document."


class Picture(NamedTuple):
    """What a tab wants on the canvas. It is fitted anew when `view` changes."""

    overlay: Overlay = Overlay()
    document: Document | None = None
    view: Hashable = None
    caption: str = ""
    """Under the canvas, as Markdown."""


def has_cases(session: Session) -> bool:
    """If not, says so and offers the way to some."""
    if source.has_cases(session):
        return True
    st.info("There are no cases to learn from yet. " + _NOT_SHARED)
    if not is_recorded():
        st.button("Get cases", "get-cases", on_click=act(Learn(session).set, "tab", "cases"), type="primary")
    return False


def pseudocount(session: Session) -> float:
    setting = Learn(session)["pseudocount"]
    return bind(
        st.select_slider,
        "Pseudocount",
        replace(setting, limits={}),
        options=sorted({*map(float, PSEUDOCOUNTS), setting.value}),
        format_func="{:g}".format,
        width=200,
        help="Added to every count. 0 gives maximum likelihood, and 1 is Laplace smoothing.",
    )


def offer_to_accept(session: Session, subject: Hashable, proposal: Callable[[], Document] | None) -> None:
    """`subject` stands for the proposal. There is none if it would change nothing."""
    if is_recorded() or presentation():  # A scene keeps no change.
        return
    with st.container(horizontal=True, gap="xsmall", width="content", wrap=False):
        if (last := proposals.just_accepted(session)) and last.subject == subject:
            # Undo stands aside, where the second click of a double one cannot land on it.
            st.button("Undo", "unaccept", on_click=act(session.undo), type="tertiary", icon=":material/undo:")
            st.button("Accepted", "accepted", disabled=True, icon=":material/check:")
        elif proposal:
            accept = act(lambda: proposals.accept(session, proposal(), subject))
            st.button("Accept", "accept", on_click=accept, type="primary", icon=":material/check:")
