"""The browser asks for each frame, at a rate that falls as more users stream at once."""

import time
from collections.abc import Callable
from threading import Lock

from bayesboard.runtime.components import component
from bayesboard.runtime.connection import current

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
