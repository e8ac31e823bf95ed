"""Why the workbench has no answers, with the way back to them; and Predict's question. Every pane shows these."""

from hashlib import sha256
from typing import NamedTuple

import streamlit as st

from bayesboard.board.matters import words
from bayesboard.editor import matters
from bayesboard.editor.session import Session
from bayesboard.runtime import redraw
from bayesboard.text import markdown
from bayesboard.views.binding import act
from bayesboard.views.workbench import predictions
from inference import edits
from inference.answer import Answer
from inference.errors import ImpossibleEvidence, Refusal


class Outlook(NamedTuple):
    exact: Answer | None = None
    refusal: Refusal | None = None
    """Of the exact answer."""
    blocked: bool = False
    """Whether no other method could answer either."""


def outlook(session: Session) -> Outlook:
    if session.work.drafts or not session.document.model.variables:
        return Outlook(blocked=True)
    try:
        return Outlook(session.exact())
    except Refusal as refusal:
        return Outlook(None, refusal, isinstance(refusal, ImpossibleEvidence))


def show(session: Session) -> None:
    exact, refusal, blocked = outlook(session)
    with st.container(gap="xsmall", key="remarks"):
        if isinstance(refusal, ImpossibleEvidence):
            _way_back(session)
        elif refusal:
            st.info(f"There is no exact answer to compare with. {markdown(refusal)}")
        elif session.work.drafts:
            _unfinished(session)
        elif not session.document.model.variables:
            st.caption("Once there is a variable, press Run to watch the samplers close in on the exact answer.")
        if session.predict.on and not blocked:
            predictions.show(session, exact)


def offer_redraw(session: Session) -> None:
    """For a pane that draws all its answers in the fragment `redraw.PANE`."""
    if outlook(session).exact and session.selection.tab != "evidence":
        redraw.offer(session)


def _way_back(session: Session) -> None:
    found = matters.conflicting(session)
    if (found and not found.findings) or not session.document.evidence:
        st.error("**No assignment is possible.** Some factor is 0 for each of them, so Z = 0.")
        st.button("Undo", "way-back", on_click=act(session.undo), type="primary", disabled=not session.history.past)
        return
    model, findings = session.document.model, found.findings if found else session.document.evidence
    why = markdown(words.conflict(model, found)) if found else "It has probability 0."
    st.error(f"**The evidence is impossible.** {why}")
    with st.container(horizontal=True, gap="xsmall", key="way-back"):
        for i, (name, label) in enumerate(words.retractions(model, findings)):
            retract = act(session.edit, edits.retract, [name])
            key = f"way-back-{sha256(name.encode()).hexdigest()[:12]}"  # A second click cannot fall on its successor.
            st.button(markdown(label), key, on_click=retract, type="secondary" if i else "primary")


def _unfinished(session: Session) -> None:
    name = next(iter(session.work.drafts))
    st.warning(f"The table of “{markdown(name)}” is unfinished. Answers return when its marked rows are mended.")
    with st.container(horizontal=True, gap="xsmall"):
        if session.selected != session.table_node(name):
            st.button(
                "Show that table", "show-draft", on_click=session.selection.jump_to, args=[session.table_node(name)]
            )
        rest = {**session.work.drafts, name: {}}
        st.button("Discard what was typed", "discard", on_click=lambda: session.commit(session.document, rest))
