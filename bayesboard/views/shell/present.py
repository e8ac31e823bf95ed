"""A scene before an audience: its title, note and place, above its page."""

from functools import cache
from types import CodeType

import streamlit as st

from bayesboard.editor.presentation import Presentation
from bayesboard.editor.setups import LESSONS, PAGES
from bayesboard.export.prose import note_html
from bayesboard.runtime import server
from bayesboard.runtime.components import component
from bayesboard.views.binding import refusals_shown
from inference.document import Scene

_LONGEST_NOTE = 10_000

_heading = component("views/shell/heading.js")


def _note(scene: Scene) -> str:
    return note_html(scene.note[:_LONGEST_NOTE] + "…" * (len(scene.note) > _LONGEST_NOTE))


def _show_heading(talk: Presentation) -> None:
    place = {"title": talk.scene.title[:200], "index": talk.index, "count": len(talk.scenes), "score": str(talk.score)}
    _heading(key="heading", data={"note": _note(talk.scene), "place": place})


def preview(scene: Scene) -> None:
    """The note alone, as the audience will see it."""
    _heading(key="note-preview", data={"note": _note(scene), "of": id(scene)})


@cache
def _script(page: str) -> CodeType:
    path = server.app_script().with_name("pages") / f"{page}.py"
    return compile(path.read_text("utf-8"), path, "exec")


def show(talk: Presentation) -> None:
    """At the address that the author was on. Switching pages would blank the screen, and lose presses on their way."""
    page = talk.session.view.page
    with st.container(key="scene-heading"):
        _show_heading(talk)
    # A page drawn over another would inherit its graph until the run ends, so each has a place of its own.
    places = {name: st.container(key="page") if name == page else st.empty() for name in PAGES | LESSONS}
    with places[page], talk.drawing(), talk.session.view.drawing(), refusals_shown():
        exec(_script(page), {"__name__": "__main__"})
