"""A page that needs another kind of network than the open one says so in a sentence, and offers ways to get one.

if other_kind.say("Deciding needs a decision node."):
    other_kind.offer_unrolling(session)
    other_kind.offer_examples(session, DECISION_NETWORK)
"""

import streamlit as st

from bayesboard.editor import converting, opening
from bayesboard.editor.session import Session
from bayesboard.editor.setups.slices import Slices
from bayesboard.runtime.connection import is_recorded, presentation
from bayesboard.runtime.jobs import later
from bayesboard.text import markdown
from bayesboard.views.binding import act, bind
from bayesboard.views.steps import frame
from inference.examples import EXAMPLES, example_document
from inference.kinds import Kind, kind_of


def say(sentence: str) -> bool:
    """Whether offers may follow. A published page could not act on them."""
    st.info(sentence)
    return not is_recorded()


def offer_examples(session: Session, kind: Kind) -> None:
    st.markdown("**Open an example**")
    with frame.row():
        for name in EXAMPLES:
            if kind_of((example := example_document(name)).model) is kind:
                choose = act(opening.open_example, session, name)
                st.button(markdown(example.title), f"{session.view.page}-{name}", on_click=choose)


def offer_time(session: Session) -> None:
    if session.view.page != "time" and not presentation():
        go = act(setattr, session, "destination", "time")
        st.button("Go to Time", "go-to-time", on_click=go, icon=":material/arrow_forward:", type="tertiary")


def offer_unrolling(session: Session, primary: bool = True) -> None:
    """Of a dynamic network, with the way to the Time page beside it."""

    def job() -> None:
        converting.unroll(session)
        if session.view.page == "time":  # The one page that has nothing to say of the result.
            session.destination = "workbench"

    def unroll() -> None:
        later(session, job)

    with frame.row():
        bind(st.number_input, "Slices to unroll", Slices(session)["unrolled"], width=round(150 * session.scale))
        st.button("Unroll", "unroll", on_click=act(unroll), type="primary" if primary else "secondary")
        offer_time(session)
    st.caption("Unroll makes an ordinary Bayes net, with a copy of the variables for each slice. Undo takes it back.")
