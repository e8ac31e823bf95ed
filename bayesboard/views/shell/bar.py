"""The document's bar: its title, the menus, and the switches for teaching."""

from collections.abc import Callable
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.session import Session
from bayesboard.editor.view import Setting
from bayesboard.text import plural
from bayesboard.views.binding import act, bind, redraw_page
from bayesboard.views.shell import deck, menus, saving

_MENUS: dict[str, tuple[str, Callable[[Session], None]]] = {
    "Examples": (":material/grid_view:", menus.examples),
    "Open": (":material/folder_open:", menus.open_document),
    "Save": (":material/download:", saving.show),
    "Share": (":material/link:", menus.share),
}
# Shown by storage/outbox.js, where the browser has declined to make its storage persistent.
_EVICTABLE = (
    '<small title="Browsers clear a site’s storage when space is short, and Safari after a week without a visit.">'
    "Save a file: this browser may clear your work.</small>"
)


def reserve() -> DeltaGenerator:
    return st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")


def show(place: DeltaGenerator, session: Session, lesson: str | None) -> None:
    with place:
        _fill(session, lesson)


def _fill(session: Session, lesson: str | None) -> None:
    document = session.document
    title, description = (lesson, "") if lesson else (document.title, document.description[:600])
    scenes = f'<i class="scenes">{plural(len(document.scenes), "scene")}</i>' if document.scenes else ""
    st.html(
        f'<div class="title" title="{escape(description)}"><b>{escape(title[:200])}</b>{scenes}'
        f"<span>{escape(description)}</span>{'' if lesson else _EVICTABLE}</div>"
    )
    for name in ["Share"] if lesson else _MENUS:
        icon, fill = _MENUS[name]
        shown = name == "Examples"  # A lecturer changes the example without leaving the projector.
        key = f"{'' if shown else 'chrome-'}menu-{name}-{menus.generation()}"
        menu = st.popover(name, icon=icon, key=key, on_change=redraw_page, type="tertiary")
        if menu.open:
            with menu:
                fill(session)
        elif name == "Save":
            session.memo.forget("written")
    if not lesson:
        hint = "Predict, then reveal: hide each answer until it has been guessed."
        bind(st.toggle, "Predict", Setting("predict", session.predict.on, session.predict.switch), help=hint)
    if session.projector:
        leave = act(setattr, session, "projector", False)
        st.button("Leave", "leave-projector", on_click=leave, icon=":material/close:", type="tertiary")
        return
    key = f"menu-Present-{menus.generation()}"  # Another label would close it, so style.css marks a deck's.
    menu = st.popover("Present", icon=":material/co_present:", key=key, on_change=redraw_page, type="tertiary")
    if menu.open:
        with menu:
            deck.show(session)
