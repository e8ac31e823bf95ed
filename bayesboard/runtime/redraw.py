"""A click on a state changes only the workbench's answers, so only those are drawn again.

It is a third as many messages as the whole page.
"""

import time
from collections.abc import Sequence
from typing import Any

import streamlit as st

from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.runtime import launch
from bayesboard.runtime.connection import connection
from inference import budget
from inference.errors import Refusal

GRAPH, RACE, OUTBOX = "graph", "race", "outbox"
"""The keys of the fragments that depend on the evidence."""

_UNSEEN = {"rest", "speed"}
"""Gestures that the browser has shown already. They have only to be saved."""
_PATIENCE_SECONDS = 0.5


def offer(session: Session) -> None:
    """The page says that nothing on it but those fragments shows the evidence."""
    connection().shortcut = not (session.notice or session.work.drafts or session.predict.on)


def take(session: Session, events: Sequence[dict[str, Any]], page_seen: int | None) -> None:
    """From the callback that applied these events. If it returns, the whole page is drawn as usual."""
    types = {event["type"] for event in events}
    if types and types <= _UNSEEN and connection().is_drawn and page_seen == connection().pages:
        st.rerun([OUTBOX])
    simple = "observe" in types and types <= {"observe", *_UNSEEN}
    if (
        not (connection().shortcut and simple and page_seen == connection().pages)
        or session.notice
        or session.work.drafts
    ):
        return
    deadline = time.thread_time() + _PATIENCE_SECONDS

    def hurry(_: float | None) -> None:
        if time.thread_time() > deadline:
            raise Cancelled("This needs a progress bar.")

    try:
        with budget.allow(launch.memory(), hurry):
            session.exact()
    except Refusal:
        return
    st.rerun([GRAPH, OUTBOX, RACE])
