"""The browser asks for each frame, at a rate that falls as more users stream at once."""

import time
from collections.abc import Callable, Mapping
from threading import Lock
from typing import Any

import streamlit as st

from bayesboard.runtime.components import component
from bayesboard.runtime.connection import connection, current

FRAME_SECONDS = 0.1
_SHARE_SECONDS = 0.019  # Of the server's time, for each user's frame; the rest of it is left for clicks.

_pacer = component("runtime/pacer.js")
_streams: dict[int, float] = {}
_lock = Lock()


def _audience() -> int:
    """How many tabs have asked for a frame lately, this one included."""
    me, now = id(current()), time.monotonic()
    with _lock:
        _streams[me] = now
        for stream in [stream for stream, last in _streams.items() if now - last > 2]:
            del _streams[stream]
        return len(_streams)


def work_seconds(flat_out: bool) -> float:
    """How long one frame may compute. The browser needs most of a frame's time for painting."""
    return (0.1 if flat_out else 0.012) / _audience()


def ask_again(key: str, seconds: float | None, on_tick: Callable[[], object]) -> None:
    """Have the browser call back after this long, and rerun the enclosing fragment or page. None stops it."""
    interval = None if seconds is None else 1000 * max(seconds, _audience() * _SHARE_SECONDS)
    frame = time.monotonic_ns() if interval else 0
    _pacer(key=f"pacer-{key}", data={"frame": str(frame), "interval": interval}, on_tick_change=on_tick)


def begin_page() -> None:
    st.session_state.drawn = None


def _inputs(widgets: Mapping[str, Any]) -> tuple[object, ...]:
    return current().work, connection().acknowledged, widgets


def end_page() -> None:
    plain = (bool, int, float, str, list, tuple, type(None))
    state = st.session_state.to_dict()
    st.session_state.drawn = _inputs({k: v for k, v in state.items() if isinstance(v, plain) and k != "drawn"})


def is_whole_page() -> bool:
    """Whether this run draws the page, and not only some fragments."""
    return st.session_state.get("drawn") is None


def accept_document() -> None:
    """The document has changed, and all that shows the change has been drawn."""
    if drawn := st.session_state.get("drawn"):
        st.session_state.drawn = _inputs(drawn[-1])


def catch_up() -> None:
    """A click that leaves the browser together with a tick reruns only the frame. Then redraw the whole page."""
    drawn = st.session_state.get("drawn")
    if drawn and drawn != _inputs({key: st.session_state.get(key) for key in drawn[-1]}):
        st.rerun()
