"""The box of typed constraints. An example stands in front of the user's own text, and never takes its place."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from bayesboard.bound import bound
from bayesboard.session import Notice, Session
from bayesboard.steps.count.source import EXAMPLES
from bayesboard.text import markdown

_MOST_LETTERS = 30


@dataclass
class _Texts:
    example: str | None = None
    """Shown until it is edited. Meanwhile the browser still keeps the user's text."""
    own: list[str] = field(default_factory=list)
    """What stood in the box whenever Start from put something else there."""


def _texts(session: Session) -> _Texts:
    return session.memo("count texts", None, _Texts)


def _shown(session: Session) -> str:
    return _texts(session).example or (EXAMPLES["Clause chain"] if session.constraints is None else session.constraints)


def _take(session: Session, text: str) -> None:
    session.constraints, _texts(session).example = text, None


def _start_from(session: Session, text: str) -> None:
    texts, before = _texts(session), _shown(session)
    if before in EXAMPLES.values():
        session.notice = None
    elif text != before and before.strip():
        texts.own += [before] * (before not in texts.own)
        back = ("Bring them back", partial(_start_from, session, before))
        session.notice = Notice("Your constraints are kept under Start from.", "info", back)
    if text in EXAMPLES.values():
        texts.example = text
    else:
        _take(session, text)


def edit(session: Session) -> str:
    text = _shown(session)
    st.text_area(
        "Constraints",
        text,
        height=round(125 * session.scale),
        placeholder="A or not B\nX, Y in 0..2\nX + Y >= 3",
        label_visibility="collapsed",
        **bound("count-text", text, partial(_take, session)),
    )
    return text


def offer_examples(session: Session) -> None:
    own = {f"Yours {number}: {markdown(_opening(text))}": text for number, text in enumerate(_texts(session).own, 1)}
    options = own | EXAMPLES

    def load() -> None:
        _start_from(session, options.get(st.session_state["count-example"], _shown(session)))

    st.menu_button("Start from", list(options), key="count-example", on_click=load)


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MOST_LETTERS else line[: _MOST_LETTERS - 1] + "…"
