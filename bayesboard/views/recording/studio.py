"""Draws a scene's page with no browser, as often as asked. Never make one in the server's process."""

from collections.abc import Collection, Hashable
from pathlib import Path
from typing import Any

import streamlit as st

from bayesboard.board.player.keyframes import Json
from bayesboard.board.player.playback import Playback
from bayesboard.board.standalone.questions import as_json
from bayesboard.editor import scenes
from bayesboard.editor.guesses import Expected
from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.runtime import compat
from bayesboard.runtime.connection import Connection
from bayesboard.views.recording.page import QUESTION, Page
from inference.document import Document


class Studio:
    def __init__(self, document: Document) -> None:
        self._app = compat.app_test(Path(__file__).with_name("script.py"))
        self._session = session = Session()
        session.open(Work(document))
        session.view.page = scenes.take_view(session, document.view)
        self._tab = Connection(session, restored=True, recorder=self._ask)
        self._numbers: dict[Hashable, int] = {}
        self.questions: dict[int, Json] = {}
        """All that Predict has asked so far, by number."""
        state = self._app.session_state
        state.session, state.connection, state.entered = session, self._tab, True

    def draw(self, step: int | None = None, revealed: Collection[int] = ()) -> Page:
        """With just these questions revealed. Without a `step`, at the one that the page itself then turns to."""
        session, questions = self._session, list(self._numbers)
        session.predict.switch(session.predict.on)
        session.predict.reveal(questions[number] for number in revealed)
        session.presses = [] if step is None else [step]
        app = self._app
        app.run()
        for failure in app.exception:
            raise RuntimeError("\n".join([failure.message, *failure.stack_trace]))
        return Page(app, {self._number(question) for question in session.predict.revealed})

    @property
    def predicting(self) -> bool:
        return self._session.predict.on

    @property
    def playback(self) -> Playback[Any]:
        return self._tab.streams[self._session.view.page].playback

    def _number(self, question: Hashable) -> int:
        return self._numbers.setdefault(question, len(self._numbers))

    def _ask(self, question: Hashable, label: str, answer: Expected | None) -> None:
        number = self._number(question)
        self.questions.setdefault(number, {"id": number, **as_json(label, answer)})
        st.html(f"{QUESTION}{number}")
