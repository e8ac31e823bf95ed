"""The room and the robot that all the topics share, and how the user changes them."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from bayesboard.board.player.keyframes import Json
from bayesboard.editor.fields import Field
from bayesboard.editor.history import MOST_STEPS
from bayesboard.editor.view import Setup
from bayesboard.runtime.connection import current
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.topic import Scene
from inference.planning.room import BODIES, HEIGHT, MOST_OBSTACLES, WIDTH, Point, Room, is_obstacle
from inference.planning.rooms import ROOMS
from inference.planning.space import Space

SETTINGS: dict[str, Any] = {"room": "scattered", "robot": "Triangle", "size": 0.8}
_OWN = "own"
_Kept = tuple[str, Room | None]
"""Which room is shown, and the user's own."""


def _point(stored: Any) -> Point:
    match stored:
        case [int() | float() as x, int() | float() as y] if abs(x) < 1000 and abs(y) < 1000:
            return float(x), float(y)
    raise ValueError(stored)


class _Drawn(Field[Room | None]):
    """The user's own room. It is kept apart from the settings, so that no preset replaces it."""

    def read(self, stored: Any, setup: Setup) -> Room | None:
        try:
            obstacles = tuple(tuple(map(_point, corners)) for corners in stored["obstacles"])
            room = Room(obstacles, _point(stored["start"]), _point(stored["goal"]))
        except (KeyError, TypeError, ValueError):
            return None
        indoors = all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in (room.start, room.goal))
        return room if indoors and len(obstacles) <= MOST_OBSTACLES and all(map(is_obstacle, obstacles)) else None

    def stored(self, value: Room | None, setup: Setup) -> Any:
        return value and asdict(value)


def moved(room: Room, move: Any) -> Room:
    """After a move from handles.js. One that no longer fits the room changes nothing."""
    try:
        name, corner, by = move["name"], move.get("corner"), _point(move.get("by", (0, 0)))
        if name in ("start", "goal"):
            return room.with_ends_moved(**{name: by})
        index = range(len(room.obstacles)).index(int(name))
        if "by" not in move:
            return room.without(index)
        return room.with_obstacle_moved(index, by) if corner is None else room.with_corner_moved(index, corner, by)
    except (LookupError, TypeError, ValueError):
        return room


@lru_cache(maxsize=64)
def _space(room: Room, robot: str, size: float) -> Space:
    return Space(room, BODIES[robot] * size)


class Setting:
    """Draws the robot's controls where it is made."""

    def __init__(self, controls: Controls) -> None:
        self._controls, self._own = controls, Setup(current(), "planning", {"drawn": _Drawn(None)})
        steps: tuple[list[_Kept], list[_Kept]] = current().memo("lesson-rooms", (), lambda: ([], []))
        self._past, self._future = steps
        self._robot = controls.choice("robot", "Robot", list(BODIES))
        self._size = 0 if self._robot == "Point" else controls.slider("size", "Its width", 0.2, 2, 0.1)

    @property
    def _room(self) -> Room:
        name = self._controls.values["room"]
        return (name == _OWN and self._own.get("drawn")) or ROOMS.get(name, ROOMS[SETTINGS["room"]])

    def _edit(self, change: Callable[[Room], Room]) -> None:
        if (room := change(self._room)) != self._room:
            self._past[:], self._future[:] = [*self._past, self._become(_OWN, room)][-MOST_STEPS:], []

    def _become(self, name: str, drawn: Room | None) -> _Kept:
        """Gives what was kept before."""
        before = self._controls.values["room"], self._own.get("drawn")
        self._own.set("drawn", drawn)
        self._controls.change(room=name)
        return before

    def _receive(self, gesture: Json) -> None:
        if gesture["type"] == "handle":
            self._edit(lambda room: moved(room, gesture["move"]))
        elif gesture["type"] == "undo":
            self._undo()
        elif self._future:
            self._past.append(self._become(*self._future.pop()))

    @property
    def _is_set_aside(self) -> bool:
        """Whether a preset has taken the place of the user's room."""
        return self._own.get("drawn") not in (None, self._room)

    def _undo(self) -> None:
        if self._is_set_aside:
            self._controls.change(room=_OWN)
        elif self._past:
            self._future.append(self._become(*self._past.pop()))

    def scene(self, of: Callable[[Space], Scene]) -> Scene:
        """Draws the room's buttons, and makes the topic's scene movable."""
        room, robot, size = self._room, self._robot, self._size
        with st.container(key="chrome-room", horizontal=True, gap="xsmall"):
            full = len(room.obstacles) >= MOST_OBSTACLES
            limit = f"A room holds {MOST_OBSTACLES}." if full else None
            add = partial(self._edit, Room.with_another)
            st.button("Add an obstacle", "add-obstacle", limit, add, icon=":material/add:", disabled=full)
            back = "Back to your room" if self._is_set_aside else "Undo"
            st.button(back, "undo-room", on_click=self._undo, disabled=not (self._is_set_aside or self._past))

        return replace(
            of(_space(room, robot, size)),
            subject=room,
            on_move=self._receive,
            moved=lambda move: of(_space(moved(room, move), robot, size)),
        )
