"""Long jobs show their progress and can be cancelled."""

import time
from contextvars import copy_context

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.memo import Cancelled
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import connection

_QUIET_SECONDS = 0.6
_REDRAW_SECONDS = 0.2


class Watcher:
    """Hears from the engine's long loops. Drawing the bar is also where Streamlit lets a click interrupt them.

    Without a slot it is watching one frame of a run, where only a button outside the frame can interrupt: Pause.
    """

    def __init__(self, session: Session, slot: DeltaGenerator | None = None) -> None:
        self.session, self.slot = session, slot
        self.bar: DeltaGenerator | None = None
        self.due: float | None = None
        self.outside = copy_context()

    def __call__(self, done: float | None) -> None:
        now = time.monotonic()
        self.due = self.due or now + _QUIET_SECONDS
        if now < self.due:
            return
        if self.session.memo.halted and self.slot:
            self.due = None  # What comes next on the page may be quick.
            raise Cancelled("The computation was cancelled.")
        self.due = now + _REDRAW_SECONDS
        # Cancel must not belong to a fragment that happens to be running: its click would wait for the job's end.
        self.outside.run(self._draw, done)

    def _draw(self, done: float | None) -> None:
        if self.bar is None and self.slot:
            row = self.slot.container(key="progress", horizontal=True, vertical_alignment="center")
            self.bar = row.empty()
            row.button("Cancel", key="cancel", on_click=halt, args=[self.session], size="medium")
        self.bar = self.bar or st.empty()
        self.bar.progress(min(max(done or 0.0, 0.0), 1.0), "Working…" if self.slot else "Sampling… Pause stops it.")

    def finish(self) -> None:
        if self.bar:
            (self.slot or self.bar).empty()


def halt(session: Session) -> None:
    def resume() -> None:
        session.memo.halted = False

    session.memo.halted, connection().job = True, None
    session.notice = Notice("The computation was cancelled.", "info", ("Try again", resume))
