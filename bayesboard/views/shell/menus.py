"""What the bar's menus hold."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from bayesboard.decks import DECKS, deck_document
from bayesboard.editor import opening, packing, presentation, setups
from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.editor.view import Setup
from bayesboard.runtime.jobs import later
from bayesboard.runtime.storage import browser
from bayesboard.text import markdown, plural
from bayesboard.views.binding import act, bind, refusals_shown
from bayesboard.views.shell import web_page
from bayesboard.views.shell.saving import say_unfinished
from bayesboard.views.uploads import upload_box
from inference import formats
from inference.examples import EXAMPLES, example_document
from inference.kinds import KINDS, Kind, kind_of


def generation() -> int:
    return st.session_state.get("menus closed", 0)


def close() -> None:
    """By making the menus anew. Setting them to closed would be lost if the run were interrupted."""
    st.session_state["menus closed"] = generation() + 1


def new_document(session: Session) -> None:
    def start(kind: Kind) -> None:
        close()
        opening.open_empty(session, kind)

    with st.container(key="new", width=230, gap="xsmall"):
        for kind in KINDS.values():
            st.button(f"New {kind.title}", f"new-{kind.name}", on_click=act(start, kind), width="stretch")
        st.caption("Your work stays under Open, Recent.")


def examples(session: Session) -> None:
    def choose(name: str) -> None:
        close()
        opening.open_example(session, name)

    def present(name: str) -> None:
        close()
        session.open(Work(deck_document(name), pristine=True))
        presentation.start(session)

    gallery = st.container(key="gallery", width=760)
    with gallery.container(key="lectures", horizontal=True, gap="medium"):
        for name in DECKS:
            deck = deck_document(name)
            label = f"**{markdown(deck.title)}** :small[Present a lecture of {len(deck.scenes)} scenes]"
            st.button(label, f"deck-{name}", None, act(present, name), icon=":material/co_present:", width="stretch")
    with gallery.container(horizontal=True, gap="xxsmall"):
        for kind in KINDS.values():
            with st.container(gap=None):
                st.html(f'<p class="kind">{kind.heading}s</p>')
                for name in EXAMPLES:
                    example = example_document(name)
                    if kind_of(example.model) is kind:
                        label = f"**{markdown(example.title)}** :small[{markdown(example.description)}]"
                        st.button(label, f"example-{name}", None, act(choose, name), type="tertiary", wrap=True)


def open_document(session: Session) -> None:
    def upload(data: bytes, name: str) -> None:
        close()
        later(session, partial(opening.open_upload, session, data, name))

    with st.container(width=460):
        upload_box("Open a file", "upload", upload)
        models = ", ".join(entry.name for entry in formats.FORMATS)
        st.caption(f"{models}; UAI evidence for the open model; or cases to learn from, as CSV, .xlsx or .cas.")
        st.markdown("**Recent**")
        browser.show_recents()


def _is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rpartition(".")[2] == "localhost"


def _link(session: Session, page: str, lesson: bool) -> None:
    document, view = session.document, setups.shared(session)
    scenes = () if lesson else document.scenes
    if scenes:
        label = f"With the deck’s {plural(len(scenes), 'scene')}, notes and worked answers included"
        scenes = scenes * bind(st.toggle, label, Setup(session, "menus", {"scenes": True})["scenes"])

    def pack() -> str:
        return (
            packing.lesson_fragment(view)
            if lesson
            else packing.to_fragment(replace(document, view=view, scenes=scenes))
        )

    fragment = session.memo("link", (document, view, scenes), pack)
    if lesson:
        st.markdown("This link opens this lesson as you have set it up.")
    else:
        typed = "constraints" in view["setups"].get("count", ())
        given = "its timeline" if document.model.temporal_parents else "its evidence"
        held = f"the whole model, {given} and the typed constraints" if typed else f"the whole model and {given}"
        hidden = " The answers are hidden." * (session.predict.on and not scenes)
        cases = " It also holds the cases that you kept with the document." * bool(LearnCases(session).kept)
        st.markdown(f"This link opens this page as you have set it up, with {held}.{cases}{hidden}")
    st.code(page + fragment, language=None)
    if _is_loopback(page):
        st.markdown(
            "**The link works only on this machine.** To serve a room, start with `bayesboard --host 0.0.0.0` "
            "and open the app by its network address."
        )


def share(session: Session) -> None:
    page, lesson = st.context.url or "", session.view.page in setups.LESSONS
    with st.container(width=420, key="share"):
        with refusals_shown():
            _link(session, page, lesson)
        if not lesson:
            say_unfinished(session)
        if lesson or _is_loopback(page):  # A lesson has no Save menu.
            web_page.show(session, primary=False)
