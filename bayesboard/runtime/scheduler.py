"""Users take turns to draw. Thirty threads that fight for the interpreter get less done than one after another."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_LONGEST_SECONDS = 0.15


class Turns:
    """Nobody waits for a turn that has gone on too long, so a long job holds no one up."""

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


turn = Turns().take
