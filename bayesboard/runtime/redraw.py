"""A click on a state changes only the workbench's answers, so only those are drawn again.

It is a third as many messages as the whole page.
"""

import time
from collections.abc import Sequence
from typing import Any

import streamlit as st

from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.runtime import launch, pacer
from bayesboard.runtime.connection import connection
from inference import budget
from inference.errors import Refusal

GRAPH, RACE, OUTBOX = "graph", "race", "outbox"
"""The keys of the fragments that depend on the evidence."""

_PATIENCE_SECONDS = 0.5
_HEAD_START_SECONDS = 0.05


def let_paint() -> None:
    """After the graph: the browser can then paint it before the charts arrive and keep it busy."""
    if not pacer.is_whole_page():
        time.sleep(_HEAD_START_SECONDS)


def offer(session: Session) -> None:
    """The page says that nothing on it but those fragments shows the evidence."""
    connection().shortcut = not (session.notice or session.work.drafts or session.predict.on)


def take(session: Session, events: Sequence[dict[str, Any]], page_seen: int | None) -> None:
    """From the callback that applied these events. If it returns, the whole page is drawn as usual."""
    simple = events and all(event["type"] == "observe" for event in events)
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
