"""Sharing one process among a class: users take turns, and keyframes thin out as more of them play at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, RLock

from bayesboard.board.player.playback import Allowance

_LONGEST_SECONDS = 0.15
_DRAWING_SHARE = 0.3
"""Of the process's time, for drawing everyone's keyframes. Their samples and their clicks need the rest."""
_GONE_SECONDS = 3


class Scheduler:
    """Thirty threads that fight for the interpreter get less done than one after another.

    Nobody waits for a turn that has gone on too long, so a long job holds no one up.
    """

    def __init__(self) -> None:
        self._lock, self._began = RLock(), 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        taken = self._lock.acquire(blocking=False)
        while not taken and time.monotonic() - self._began < _LONGEST_SECONDS:
            taken = self._lock.acquire(timeout=_LONGEST_SECONDS)
        if taken:
            self._began = time.monotonic()
        try:
            yield
        finally:
            if taken:
                self._lock.release()


class Audience:
    def __init__(self) -> None:
        self._seen: dict[int, float] = {}
        self._cost, self._lock = 0.001, Lock()

    def allowance(self, user: int, now: float) -> Allowance:
        """An equal share for each user who has asked for keyframes lately."""
        with self._lock:
            self._seen = {other: last for other, last in self._seen.items() if now - last < _GONE_SECONDS} | {user: now}
            users, alone = len(self._seen), Allowance()
        return Allowance(max(alone.interval, users * self._cost / _DRAWING_SHARE), alone.share / users)

    def note_cost(self, seconds: float) -> None:
        """Of drawing one keyframe. A chart's first also builds its spec, which says nothing of the next."""
        self._cost += (min(seconds, 4 * self._cost) - self._cost) / 16


turn, audience = Scheduler().take, Audience()
