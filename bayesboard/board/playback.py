"""The pace of a run: one sample a frame at first, then faster and faster."""

import math
import time
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

SPEEDS = {"One by one": math.inf, "Slow": 45.0, "Normal": 15.0, "Fast": 5.0, "Flat out": 0.0}
"""Seconds from the first sample to the limit."""


class Advancing(Protocol):
    @property
    def samples(self) -> int: ...

    def advance(self, n: int, /) -> object: ...


R = TypeVar("R", bound=Advancing)


def frame_size(samples: int, limit: int, duration: float, elapsed: float) -> int:
    """The count grows by a constant factor each second, so the error plot, being logarithmic, moves evenly."""
    if duration == 0:
        return limit - samples
    rate = math.log(max(limit / 20, 2)) / (0.87 * duration)  # The first 20 or so, singly, take the other 13%.
    return min(limit - samples, max(1, round(samples * math.expm1(rate * min(elapsed, 1.0)))))


@dataclass
class Playback(Generic[R]):
    run: R
    limit: int
    duration: float
    playing: bool = False
    owed: int = 0
    """Single steps that were asked for and not yet taken."""
    due: bool = False
    """Whether the browser has asked for a frame."""
    last_frame: float = 0.0
    stride: int = 1

    @property
    def finished(self) -> bool:
        return self.run.samples >= self.limit or getattr(self.run, "settled", False)

    def play(self) -> None:
        self.playing, self.last_frame = True, time.monotonic()

    def advance(self, seconds: float) -> None:
        """Take this frame's samples, or as many as fit in about that long."""
        start, left = time.monotonic(), min(self.owed, self.limit - self.run.samples)
        if self.playing and self.due:
            left = frame_size(self.run.samples, self.limit, self.duration, start - self.last_frame)
            self.last_frame = start
        self.owed, self.due = 0, False
        while left > 0:
            before, count = time.thread_time(), min(left, self.stride)
            self.run.advance(count)
            left -= count
            if time.thread_time() - before > seconds:
                self.stride = max(1, self.stride // 2)
            elif count == self.stride:
                self.stride *= 2
            if self.playing and time.monotonic() - start > seconds:
                break
        self.playing = self.playing and not self.finished
