"""What surrounds every page: style, the document's bar, notices, and the line to the browser."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from bayesboard.editor import setups
from bayesboard.editor.encodings import EncodingNotice
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.runtime import compat, inbox, launch, redraw, styles
from bayesboard.runtime.connection import connection
from bayesboard.runtime.jobs import Watcher, do_job
from bayesboard.runtime.scheduler import turn
from bayesboard.runtime.storage import browser
from bayesboard.views import encoding_menu
from bayesboard.views.binding import act, refusals_shown
from bayesboard.views.shell import bar, help, navigation, present, warming
from inference import budget
from inference.table_names import quoted

_HERE = Path(__file__).parent
_LOGO = (_HERE / "logo.svg").read_text("utf-8")


def enter() -> None:
    """Every page begins with this. With no server, as in a recording, Streamlit first runs a page without app.py."""
    if compat.leave_pages_directory() or not st.session_state.get("entered"):
        st.session_state.entered = True
        st.rerun()


def _go_to_destination(session: Session, pages: Mapping[str, StreamlitPage]) -> None:
    """It is forgotten only on arrival, since a click may interrupt the way there."""
    if session.destination not in (None, session.view.page):
        compat.switch_page(pages[session.destination])
    session.destination = None


def show() -> None:
    page = navigation.show(pages := navigation.pages())
    lesson = page.url_path in setups.LESSONS
    compat.finish_callbacks()
    st.set_page_config(page_title=f"{page.title} · Bayesboard", page_icon=_LOGO, layout="wide")
    tab, st.session_state.entered = connection(), True
    author, session, talk = tab.author, tab.session, tab.author.presentation
    tab.pages, tab.is_drawn, tab.answers_apart, session.cells.unapplied = tab.pages + 1, False, False, []
    author.view.page = page.url_path or "workbench"
    # The same elements in the same order on every run: one that came and went would remount the canvas below it.
    with st.container(key="unseen"):
        sheets = ["style.css", *["projector.css"] * session.projector, *["present.css"] * bool(talk), "phone.css"]
        styles.add(*(_HERE / sheet for sheet in sheets))
        navigation.mark(author.view.page)
        inbox.listen(tab)
    warming.wait()
    title = page.title if lesson else None
    corner = st.container(key="corner")
    floating = st.container(key="floating")
    notices, watcher = floating.empty(), Watcher(session, floating.empty())
    with turn(), budget.allow(launch.memory(), watcher):
        opened = tab.job is not None
        do_job(tab)
        _go_to_destination(author, pages)
        revision = author.view.revision
        with st.container(key="unseen-save"):  # Before the page, which may take long or fail.
            if tab.restored:
                st.fragment(browser.save, key=redraw.OUTBOX)(tab)
        if talk:
            place, *_ = st.container(gap=None), st.empty(), st.empty()  # The bar and the page go at once.
            with place:
                present.show(talk)
        else:
            _show_page(session, page, title, opened)
        session.presses.clear()  # Those that this page had no use for.
    watcher.finish()
    with corner:
        help.show(session, presenting=bool(talk))
    if talk and talk.follow_presses():
        st.rerun()
    _drop_notice_left_behind(session)
    elsewhere = session.view.page in setups.PAGES and session.view.page != "workbench"
    if notice := session.notice or (_unfinished(session) if elsewhere else None):
        with notices.container(key=f"notice-{notice.tone}", horizontal=True, vertical_alignment="center"):
            _show_notice(session, notice)
    if tab.restored and author.view.revision != revision:
        with st.container(key="unseen-view"):
            browser.save_view(author, "after-page")
    browser.mark_end(tab)
    tab.is_drawn = True
    warming.calm_the_collector()


def _show_page(session: Session, page: StreamlitPage, lesson: str | None, opened: bool) -> None:
    st.empty()  # A presentation's place.
    top = bar.reserve()
    if opened:
        bar.show(top, session, lesson)
    with st.container(key="page"), session.view.drawing(), refusals_shown():
        page.run()
    if not opened:  # The bar is as it was, so a click's answer can go first.
        bar.show(top, session, lesson)


def _drop_notice_left_behind(session: Session) -> None:
    """One that only informs stays for as long as the page and the tab on which it first showed."""
    notice, view = session.notice, session.view
    place = view.page, view.stored(view.page, "tab")
    shown, first_place = st.session_state.get("notice shown", (None, None))
    if notice is not shown:
        st.session_state["notice shown"] = notice, place
    elif type(notice) is Notice and notice.tone == "info" and not notice.action and place != first_place:
        session.notice = None


def _unfinished(session: Session) -> Notice | None:
    for name in session.work.drafts:
        table = quoted(session.document.model, name)
        text = f"The table of {table} is unfinished on the workbench."
        text += " This page uses its last complete numbers." * (session.view.page != "time")
        return Notice(text, "info", ("Discard what was typed", lambda: session.commit(session.document, {})))
    return None


def _show_notice(session: Session, notice: Notice) -> None:
    st.text(notice.text, width="stretch")
    if isinstance(notice, EncodingNotice):
        encoding_menu.show_menu(session, notice)
    if notice.action:
        st.button(
            notice.action[0], key="notice-action", on_click=act(session.accept_offer), type="primary", size="medium"
        )
    if notice is session.notice:
        st.button("Dismiss", key="dismiss", on_click=setattr, args=(session, "notice", None), size="medium")
