"""Keyframes go to the browser by a route of their own, so that playing a run reruns no script.

The browser asks for each batch, so a busy server sends fewer keyframes and never falls behind.
"""

import asyncio
import json
import signal
import time
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from secrets import token_urlsafe
from threading import Event, Lock, current_thread, main_thread
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bayesboard.board.player.keyframes import Json
from bayesboard.board.player.playback import Playback
from bayesboard.editor.memo import Cancelled
from bayesboard.runtime import launch
from bayesboard.runtime.scheduler import audience, turn
from inference import budget
from inference.errors import Refusal

_streams: WeakValueDictionary[str, "Stream"] = WeakValueDictionary()
_workers = ThreadPoolExecutor(256, "keyframes")
_stopping = Event()
# Compressing would hold up every other request, for little gain on numbers.
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


class Stream:
    """One run of one tab, for as long as the tab keeps it. Only that tab knows its token."""

    def __init__(self, playback: Playback[Any], subject: Hashable, count: int, user: int) -> None:
        self.playback, self.subject, self.user = playback, subject, user
        self.count = playback.shown = count
        """Where it was last paused."""
        self.pictures, self._look = 0, object()
        """Goes up whenever the same run is to be drawn in another way."""
        self.on_rest: Callable[[int], object] | None = None
        self.on_drag: Callable[..., object] | None = None
        self.preview: Callable[[Json], Json] | None = None
        """The first keyframe of the run that a move would lead to."""
        self.token, self._lock = token_urlsafe(16), Lock()
        _streams[self.token] = self

    def draw_as(self, draw: Callable[[Any, bool], Json], limit: int, look: object) -> None:
        if (limit, look) != self._look:
            self.playback.draw, self.playback.limit = draw, limit
            self.pictures, self._look = self.pictures + 1, (limit, look)

    def receive(self, gesture: Json) -> None:
        if gesture["type"] == "rest" and self.on_rest:
            self.count = self.playback.shown = int(gesture["count"])
            self.on_rest(self.count)
        elif gesture["type"] == "drag" and self.on_drag:
            self.on_drag(*(sorted(ends) for _, ends in sorted(gesture["stretches"].items())))

    def run_on_screen(self) -> Any:
        """A copy, since the stream's own runs ahead."""
        with budget.holding(self._lock):
            return deepcopy(self.playback.seek(self.count))

    def answer(self, request: Mapping[str, str], abandoned: Event) -> str:
        def watch(_: float | None) -> None:
            if abandoned.is_set() or _stopping.is_set():
                raise Cancelled("Sampling was stopped.")

        try:
            with budget.allow(launch.memory(), watch), budget.holding(self._lock), turn():
                budget.report()
                if "move" in request and self.preview:
                    return json.dumps({"keyframes": [self.preview(_move(request["move"]))]})
                keyframes = self.playback.answer(request, audience.allowance(self.user, time.monotonic()))
                audience.note_cost(self.playback.drawing_seconds)
                return json.dumps({"keyframes": keyframes})
        except Refusal as refusal:
            return json.dumps({"refusal": str(refusal)})


def _move(text: str) -> Json:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal("That is not a move.") from None


def stop_with_server() -> None:
    """Once it is told to stop, the server waits for every request, and one for keyframes may be endless."""
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)) and current_thread() is main_thread():
            signal.signal(number, partial(_stop, handler))


def _stop(handler: Callable[..., object], *arguments: object) -> None:
    _stopping.set()
    handler(*arguments)


async def _notice_leaving(request: Request, abandoned: Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    abandoned.set()


async def _serve(request: Request) -> Response:
    if not (stream := _streams.get(request.path_params["token"])):
        return Response(status_code=404, headers=_HEADERS)
    abandoned = Event()
    listening = asyncio.create_task(_notice_leaving(request, abandoned))
    try:
        answer = await asyncio.wrap_future(_workers.submit(stream.answer, request.query_params, abandoned))
    finally:
        abandoned.set()
        listening.cancel()
    return Response(answer, headers=_HEADERS, media_type="application/json")


ROUTE = Route("/{base:path}_run/{token}", _serve)
