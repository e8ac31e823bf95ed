"""Long jobs show their progress and can be cancelled."""

import time
from collections.abc import Callable
from contextvars import copy_context

from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.memo import CANCELLED, Cancelled
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import Connection, connection

_QUIET_SECONDS = 0.6
_REDRAW_SECONDS = 0.2


class Watcher:
    """Hears from the engine's long loops. Drawing the bar is also where Streamlit lets a click interrupt them."""

    def __init__(self, session: Session, slot: DeltaGenerator) -> None:
        self.session, self.slot = session, slot
        self.bar: DeltaGenerator | None = None
        self.due: float | None = None
        self.done = 0.0
        self.outside = copy_context()

    def __call__(self, done: float | None) -> None:
        self.done = self.done if done is None else done  # An inner loop may not know the share.
        now = time.monotonic()
        self.due = self.due or now + _QUIET_SECONDS
        if now < self.due:
            return
        if self.session.memo.halted:
            self.due = None  # What comes next on the page may be quick.
            raise Cancelled(CANCELLED)
        self.due = now + _REDRAW_SECONDS
        # Cancel must not belong to a fragment that happens to be running: its click would wait for the job's end.
        self.outside.run(self._draw)

    def _draw(self) -> None:
        if self.bar is None:
            row = self.slot.container(key="progress", horizontal=True, vertical_alignment="center")
            self.bar = row.empty()
            row.button("Cancel", key="cancel", on_click=halt, args=[self.session], size="medium")
        self.bar.progress(min(max(self.done, 0.0), 1.0), "Working…")

    def finish(self) -> None:
        if self.bar:
            self.slot.empty()


def halt(session: Session) -> None:
    def resume() -> None:
        session.memo.halted = False

    session.memo.halted, connection().job = True, None
    session.notice = Notice(CANCELLED, "info", ("Try again", resume))


def later(session: Session, job: Callable[[], object]) -> None:
    """From a callback: leaves slow work for the next run, where it can show its progress."""
    connection().job, session.memo.halted = job, False


def do_job(tab: Connection) -> None:
    """A click may interrupt it, and then the next run begins it again."""
    if job := tab.job:
        try:
            with tab.session.refusals():
                job()
        except Exception:
            tab.job = None
            raise
        tab.job = None
