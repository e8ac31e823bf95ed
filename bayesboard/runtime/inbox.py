"""Numbered events from the browser, each applied exactly once."""

import time
from typing import Any

import streamlit as st

from bayesboard.editor import opening, presentation
from bayesboard.editor.gestures import GESTURES
from bayesboard.editor.setups import LESSONS
from bayesboard.runtime import redraw
from bayesboard.runtime.components import component
from bayesboard.runtime.connection import Connection, connection
from bayesboard.runtime.storage import browser

_GREETING_SECONDS = 8

_inbox = component("runtime/inbox.js")


def receive(tab: Connection, mail: dict[str, Any]) -> None:
    if not tab.restored:
        if not mail.get("hello"):
            return
        browser.restore(tab, mail["hello"])
    tab.session.cells.flush()
    for event in mail["events"]:
        client, last = tab.acknowledged
        if client == mail["client"] and event["number"] <= last:
            continue
        tab.acknowledged = (mail["client"], event["number"])
        session = tab.session
        if event.get("presented", tab.presented) != tab.presented:
            continue  # Made on a graph that was about to leave the screen.
        with session.refusals():
            if event["type"] == "follow":
                opening.open_link(tab.author, event["fragment"])
            elif event["type"] == "reopen":
                browser.reopen(tab.author, event["saved"])
            elif event["type"] == "taken":
                browser.release(tab.author, event["slots"])
            elif event["type"] == "cases-unkept":
                browser.warn_of_unkept_cases(session)
            elif event["type"] == "present":
                presentation.press(tab.author, event["name"])
            elif event["type"] == "paste":
                session.cells.paste(event["text"])
            elif event["type"] == "press":
                session.presses.append(event["name"])
            elif event["type"] == "describe":
                tab.author.describe(event.get("title"), event.get("description"))
            elif event["type"] == "unfold":
                session.selection.pane = "run"
            elif event["type"] == "speed":
                if tab.on_speed:
                    tab.on_speed(event["speed"])
            elif event["type"] == "handle" or (event["type"] in ("undo", "redo") and session.view.page in LESSONS):
                if tab.on_move:  # A lesson shows nothing of the document, so Ctrl+Z must leave that alone.
                    tab.on_move(event)
            elif "run" in event:
                for stream in tab.streams.values():
                    if stream.token == event["run"]:  # Else that run has been replaced.
                        stream.receive(event)
            elif event["type"] in GESTURES:  # Not "redraw", nor one that only the tab's last version knew.
                GESTURES[event["type"]](session, event)


def listen(tab: Connection) -> None:
    def on_mail() -> None:
        # Mail that coincides with a change of page finds no inbox, and is sent again.
        if mail := st.session_state.get("inbox", {}).get("mail"):
            model = tab.session.document.model
            receive(tab, mail)
            if tab.session.document.model is model:  # Not so if a cell was typed just before.
                redraw.in_part(tab, mail["events"], mail.get("page"))

    _inbox(key="inbox", data={"restored": tab.restored}, on_mail_change=on_mail)
    # Only a real browser reports a time zone. Its greeting interrupts this wait; until then nothing is drawn over
    # what it shows, so that after a server restart even a half-typed cell is still there.
    deadline = time.monotonic() + _GREETING_SECONDS
    while st.context.timezone and not connection().restored and time.monotonic() < deadline:
        time.sleep(0.01)
