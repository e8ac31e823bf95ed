"""The box of typed constraints. An example stands in front of the user's own text, and never takes its place."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.text import markdown
from bayesboard.views.binding import keyed
from bayesboard.views.count.source import EXAMPLES

_MOST_LETTERS = 30
_SEPARATOR = "\x1e"
"""ASCII's record separator. The browser keeps the user's texts as one string, the latest first."""


@dataclass
class _Box:
    example: str | None = None
    """Shown in front of the user's texts until it is edited."""


def _box(session: Session) -> _Box:
    return session.memo("count box", None, _Box)


def _texts(session: Session) -> list[str]:
    """The one in the box, then those that it has displaced."""
    kept = EXAMPLES["Clause chain"] if session.constraints is None else session.constraints
    example = _box(session).example
    return ([example] if example else []) + kept.split(_SEPARATOR)


def _own(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip() and text not in EXAMPLES.values()]


def _keep(session: Session, text: str, displaced: list[str]) -> None:
    session.constraints = _SEPARATOR.join([text.replace(_SEPARATOR, "\n"), *_own(displaced)])
    _box(session).example = None


def _take(session: Session, text: str) -> None:
    _keep(session, text, _texts(session)[1:])


def _start_from(session: Session, text: str) -> None:
    others = [other for other in _texts(session) if other != text]
    before, session.notice = _texts(session)[0], None
    if before in _own(others):
        back = ("Bring them back", partial(_start_from, session, before))
        session.notice = Notice("Your constraints are kept under Start from.", "info", back)
    if text in EXAMPLES.values():
        _box(session).example = text
    else:
        _keep(session, text, others)


def edit(session: Session) -> str:
    text = _texts(session)[0]
    st.text_area(
        "Constraints",
        text,
        height=round(125 * session.scale),
        placeholder="A or not B\nX, Y in 0..2\nX + Y >= 3",
        label_visibility="collapsed",
        **keyed("count-text", text, partial(_take, session)),
    )
    return text


def offer_examples(session: Session) -> None:
    displaced = _own(_texts(session)[1:])
    options = {f"Yours {n}: {markdown(_opening(text))}": text for n, text in enumerate(displaced, 1)} | EXAMPLES

    def load() -> None:
        if text := options.get(st.session_state["count-example"]):
            _start_from(session, text)

    st.menu_button("Start from", list(options), key="count-example", on_click=load)


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MOST_LETTERS else line[: _MOST_LETTERS - 1] + "…"
