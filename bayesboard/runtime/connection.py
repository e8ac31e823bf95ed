"""One browser tab, as the server knows it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from secrets import token_urlsafe
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from bayesboard.editor.guesses import Expected
from bayesboard.editor.presentation import Presentation
from bayesboard.editor.session import Session
from bayesboard.runtime import capacity
from bayesboard.runtime.streams import Stream


@dataclass(eq=False)
class Connection:
    author: Session
    """The work that the browser keeps. While a deck is presented, it is not the `session` on screen."""
    restored: bool = False
    """Whether the browser has said what it had saved."""
    grids: int = 0
    """Goes up when the table editor must be made anew."""
    acknowledged: tuple[str, int] = ("", 0)
    """The page load that is sending gestures, and the number of the last one applied."""
    pages: int = 0
    """Counts the times that the whole page was drawn."""
    is_drawn: bool = False
    """Whether the last of them came to its end, and no widget has changed anything since."""
    answers_apart: bool = False
    """Whether nothing on that page shows the evidence but the fragments that redraw.py names."""
    previewed: Session | None = None
    """A copy of the session, on which the last click on a state was tried."""
    streams: dict[str, Stream] = field(default_factory=dict)
    """By page, so that a paused run is still there after a visit to another."""
    on_speed: Callable[[str], object] | None = None
    """Hears of the speed that is chosen on the page's transport bar."""
    on_move: Callable[[dict[str, Any]], object] | None = None
    """Takes the gestures that move things on a map, or undo that. It outlives the run, as each move makes another."""
    job: Callable[[], object] | None = None
    """Slow work that a callback has left for the next run, where it can show its progress."""
    recorder: Callable[[Hashable, str, Expected | None], object] | None = None
    """Stands in for the browser while a scene is being published, and takes the questions of Predict."""

    @property
    def presented(self) -> int | None:
        """The index of the scene on screen."""
        return self.author.presentation.index if self.author.presentation else None

    def __post_init__(self) -> None:
        self.token = token_urlsafe(16)
        TABS[self.token] = self

    @property
    def session(self) -> Session:
        return _on_screen(self.author)


TABS: WeakValueDictionary[str, Connection] = WeakValueDictionary()
"""By a token that only the tab itself knows."""


def _on_screen(author: Session) -> Session:
    return author.presentation.session if author.presentation else author


def _author() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session(admit=capacity.admit, admit_cases=capacity.admit_cases)
    return st.session_state.session


def current() -> Session:
    return _on_screen(_author())


def presentation() -> Presentation | None:
    return _author().presentation


def connection() -> Connection:
    if "connection" not in st.session_state:
        st.session_state.connection = Connection(_author())
    return st.session_state.connection


def is_recorded() -> bool:
    """Whether the page is being drawn for readers who can only step through it."""
    return connection().recorder is not None
