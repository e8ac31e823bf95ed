"""A run that can be shown at any count of samples, though it can only be drawn forwards."""

import time
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from itertools import pairwise
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from bayesboard.board.player.keyframes import Json, patch
from bayesboard.editor.speeds import SPEEDS, Speed
from inference.errors import Refusal

_SNAPSHOT_SECONDS = 0.2
"""About the most work that going back has to repeat."""
_LONGEST_BATCH = 1.0
_clock = getattr(time, "thread_time", time.perf_counter)
"""Other users' work must not count. Pyodide has no such clock, and no other user."""


class Allowance(NamedTuple):
    """What a host can spare for one run."""

    interval: float = 1 / 15
    """Seconds between keyframes."""
    share: float = 0.8
    """Of that time, for drawing samples."""


class Advancing(Protocol):
    """The same seed must give the same samples, however they are split over calls to `advance`."""

    @property
    def samples(self) -> int: ...

    @property
    def settled(self) -> bool: ...

    def advance(self, n: int, /) -> object: ...


R = TypeVar("R", bound=Advancing)


class Playback(Generic[R]):
    """The run is ahead of the screen. To go on from where the user paused, it starts again from a snapshot."""

    def __init__(self, start: Callable[[], R], draw: Callable[[R, bool], Json], limit: int, most: int) -> None:
        """`draw(run, lit)` gives a picture. Playing ends at `limit`, and single steps go on to `most`."""
        self.start, self.draw, self.limit, self.most = start, draw, limit, most
        self.run = start()
        self.shown = 0
        """The count that the screen was last known to show."""
        self.drawing_seconds = 0.0
        """What the last keyframe cost, apart from its samples."""
        self._snapshots: list[R] = []
        self._unsaved_seconds, self._stride, self._sound = 0.0, 1, True

    def answer(self, request: Mapping[str, Any], allowance: Allowance) -> list[Json]:
        """The keyframes that player.js asks for: the first whole, and each other as a patch on the one before."""
        try:
            count = int(request["at" if "at" in request else "after"])
            shown, speed = int(request.get("shown", count)), SPEEDS[request.get("speed", "Normal")]
            seconds = min(_LONGEST_BATCH, float(request.get("seconds", 0)))
        except (KeyError, ValueError):
            raise Refusal("That is not a request for keyframes.") from None
        if "at" in request:
            return [self.keyframe_at(count, "lit" in request)]
        self.shown = shown
        batch = list(self._play(count, speed, seconds, allowance))
        return [batch[0], *(patch(old, new) for old, new in pairwise(batch))]

    def keyframe_at(self, count: int, lit: bool = False) -> Json:
        self.shown = self.seek(count).samples
        return self._keyframe(0, lit)

    def seek(self, count: int) -> R:
        if not self._sound or self.run.samples > count:
            self._snapshots = [snapshot for snapshot in self._snapshots if snapshot.samples <= count]
            self.run = deepcopy(self._snapshots[-1]) if self._snapshots else self.start()
            self._unsaved_seconds, self._sound = 0.0, True
        self._advance(min(count, self.most) - self.run.samples)
        return self.run

    def _play(self, after: int, speed: Speed, seconds: float, allowance: Allowance) -> Iterator[Json]:
        self.seek(after)
        # Unless the user asks for all of it, half is left to the browser, which may be on the same machine.
        work = allowance.interval * allowance.share / (2 if speed.duration else 1)
        deadline = time.monotonic() + seconds
        while True:
            self._keep_snapshot()
            size, lasts = speed.stride(self.run.samples, self.limit, allowance.interval)
            self._advance_for(size, work)
            yield (keyframe := self._keyframe(lasts, speed.lit))
            seconds -= lasts
            if keyframe["finished"] or seconds <= 0 or time.monotonic() > deadline:
                return

    def _advance(self, size: int) -> float:
        """Gives the seconds that it took."""
        if size <= 0:
            return 0.0
        began, self._sound = _clock(), False  # If it is cancelled, its parts may stand at different counts.
        self.run.advance(size)
        self._sound, took = True, _clock() - began
        self._unsaved_seconds += took
        return took

    def _advance_for(self, size: int, seconds: float) -> None:
        """That many samples, or as many as fit in about that long."""
        spent = 0.0
        while size > 0 and spent < seconds:
            count = min(size, self._stride)
            took = self._advance(count)
            size, spent = size - count, spent + took
            if took > seconds / 2:
                self._stride = max(1, self._stride // 2)
            elif count == self._stride:
                self._stride *= 2

    def _keep_snapshot(self) -> None:
        """Two at most: one that the screen has passed, and one that it is coming to."""
        passed = not self._snapshots or self._snapshots[-1].samples <= self.shown
        if passed and self._unsaved_seconds > _SNAPSHOT_SECONDS:
            self._snapshots, self._unsaved_seconds = [*self._snapshots[-1:], deepcopy(self.run)], 0.0

    def _keyframe(self, seconds: float, lit: bool) -> Json:
        began, run = _clock(), self.run
        picture = self.draw(run, lit)
        self.drawing_seconds = _clock() - began
        final = run.settled or run.samples >= self.most
        finished = final or run.samples >= self.limit
        return {"count": run.samples, "seconds": seconds, "finished": finished, "final": final, **picture}
