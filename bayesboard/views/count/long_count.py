"""A count that is too long to show step by step. It runs only from when it is asked for until it is cancelled."""

from dataclasses import dataclass

import streamlit as st

from bayesboard.editor.session import Session
from bayesboard.text import markdown
from bayesboard.views.steps import frame
from inference.counting import OutOfWork, count_solutions
from inference.counting.dpll import Search
from inference.errors import TooLarge


@dataclass
class _Request:
    running: bool = False
    cancelled: bool = False
    total: int | None = None
    refusal: str = ""


def on_request(session: Session, search: Search) -> int | None:
    """The total, or else a line that says why there is none."""
    request = session.memo("long count", search.problem, _Request)
    known = "**Z > 0.** " * (bool(search.found) and not session.predict.on)
    line = st.empty()

    def start() -> None:
        request.running, session.memo.halted = True, False

    if request.running and session.memo.halted:
        # Cancel was meant for this job alone, and the button below takes the place of the notice's "Try again".
        request.running, request.cancelled = False, True
        session.memo.halted, session.notice = False, None
    if request.running:
        line.markdown(f"{known}Counting. The bar fills as the work allowed is used up, so the count may come sooner.")
        try:
            request.total = count_solutions(search.problem)
        except TooLarge as refusal:
            further = "The command can go further: `bayesboard count --work N`." * isinstance(refusal, OutOfWork)
            request.refusal = markdown(refusal) + frame.how(further)
        request.running = False
    if request.total is not None:
        line.empty()
    elif request.refusal:
        line.markdown(known + request.refusal)
    else:
        why = "The count was cancelled." if request.cancelled else "The count needs more work than this page can show."
        with line.container(horizontal=True, vertical_alignment="center"):
            st.markdown(known + why, width="content")
            st.button("Count without the steps", "count-anyway", on_click=start, type="primary")
    return request.total
