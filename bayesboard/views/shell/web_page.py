"""Making a web page, in the Save and Share menus."""

from dataclasses import replace
from threading import Event, Semaphore, Thread

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor import setups
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.export.page import runtime
from bayesboard.runtime import launch
from bayesboard.text import file_name, markdown, plural
from bayesboard.views import publishing
from bayesboard.views.binding import act
from inference import budget
from inference.document import Document
from inference.errors import Refusal
from inference.model import BayesNet

_REDRAW_SECONDS = 0.2
_places = Semaphore(2)
"""Recording takes a process, so a class that publishes at once must queue."""


def _announced(download: str) -> None:
    """The menu has said so beside its button."""


class Publication(Thread):
    """A click would begin an ordinary job again, download and all. This one carries on while the user works."""

    def __init__(self, document: Document, subject: object) -> None:
        super().__init__(daemon=True)
        self.document, self.subject, self.cancelled = document, subject, Event()
        self.stage, self.done = "Waiting for other users’ pages", 0.0
        self.outcome: bytes | Exception = b""

    def run(self) -> None:
        try:
            with budget.allow(launch.memory(), self._report), budget.holding(_places):
                self.outcome = publishing.single(self.document, launch.runtime(), self._begin, _announced)
        except Exception as error:
            self.outcome = error

    def _begin(self, stage: str) -> None:
        self.stage = stage
        self._report(0.0)

    def _report(self, done: float | None) -> None:
        if self.cancelled.is_set():
            raise Cancelled("Publishing was cancelled.")
        self.done = self.done if done is None else min(max(done, 0.0), 1.0)


def _on_screen(session: Session) -> tuple[Document, object]:
    """What to publish, and what a page that was made earlier must agree in."""
    document, view = session.document, setups.shared(session)
    if lesson := setups.LESSONS.get(session.view.page):  # As in its link, the open model stays out of it.
        return Document(BayesNet(), title=lesson, view=view), view
    if not (document.scenes or setups.shows_network(view)):
        return Document(BayesNet(), title="Typed constraints", view=view), view
    subject = (document.scenes, document.title, document.description) if document.scenes else (document, view)
    return replace(document, view=view), subject


def _drop() -> None:
    if publication := st.session_state.pop("publication", None):
        publication.cancelled.set()


def _start(session: Session) -> None:
    _drop()
    st.session_state.publication = publication = Publication(*_on_screen(session))
    publication.start()


def _wait(publication: Publication, place: DeltaGenerator) -> None:
    """Drawing the bar is where Streamlit lets a click interrupt the wait."""
    row = place.container(horizontal=True, vertical_alignment="center")
    bar = row.empty()
    row.button("Cancel", "cancel-page", on_click=act(_drop))
    while publication.is_alive():
        bar.progress(publication.done, f"{publication.stage}…")
        publication.join(_REDRAW_SECONDS)
    place.empty()


def _explain(refusal: Refusal) -> None:
    cause, how, _ = str(refusal).partition(runtime.HOW_TO_SUPPLY)
    st.warning(markdown(cause))
    if how:
        st.markdown("To supply the runtime, run these in an empty folder, on any machine with a network:")
        st.code("\n".join(runtime.COMMANDS), language=None, wrap_lines=True)
        st.markdown("Then start the app with `bayesboard --runtime DIR`, or set `BAYESBOARD_RUNTIME` to that folder.")


def show(session: Session, primary: bool = True) -> None:
    """Nothing is worked out or downloaded before a press."""
    document, subject = _on_screen(session)
    if (publication := st.session_state.get("publication")) and publication.subject != subject:
        _drop()
        publication = None
    held = f"this deck of {plural(len(document.scenes), 'scene')}" if document.scenes else "what is on screen"
    st.markdown(f"A web page holds {held} in one file. It works in any browser, with no server and no network.")
    waiting, after = st.empty(), st.empty()  # Else the last run's button would stand, faded, below the bar.
    if publication and publication.is_alive():
        _wait(publication, waiting)
    with after.container():
        _offer(session, publication, document.title, primary)


def _offer(session: Session, publication: Publication | None, title: str, primary: bool) -> None:
    match publication and publication.outcome:
        case bytes(page):
            name, label = file_name(title, ".html"), f"Download ({len(page) / 1e6:.0f} MB)"
            icon = ":material/download:"
            st.download_button(
                label, page, name, "text/html", "download-page", on_click="ignore", type="primary", icon=icon
            )
            return
        case Refusal() as refusal:
            _explain(refusal)
        case Exception() as error:
            _drop()
            raise error
    if download := runtime.announcement(launch.runtime()):
        st.caption(markdown(download))
    label = "Try again" if publication else "Make the web page"
    st.button(label, "make-page", on_click=act(_start, session), type="primary" if primary else "secondary")
