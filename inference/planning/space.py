"""Configuration space, in which a robot with a body is a point among grown obstacles."""

from collections.abc import Iterator
from threading import Lock
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from inference.planning.room import HEIGHT, WIDTH, Outline, Room, hull
from inference.runs import Array

_MARGIN = 1e-6
"""Obstacles that touch leave no way between them, and a robot as wide as a gap does not pass."""


def grown(obstacle: Outline, body: Array, share: float = 1) -> Array:
    """The Minkowski sum of the obstacle and this share of the reflected body. Every share has as many corners."""
    corners, offsets = np.repeat(obstacle, len(body), axis=0), np.tile(-body, (len(obstacle), 1))
    outline = shapely.get_coordinates(shapely.orient_polygons(hull(corners + offsets)))[:-1]
    pairs = np.linalg.norm(outline[:, None] - (corners + offsets), axis=2).argmin(axis=1)
    return corners[pairs] + share * offsets[pairs]


def within_walls(body: Array) -> shapely.Polygon:
    return shapely.box(*-body.min(axis=0), *((WIDTH, HEIGHT) - body.max(axis=0)))


def lines(starts: ArrayLike, ends: ArrayLike) -> NDArray[np.object_]:
    return shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=-2))


def length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


class Space:
    def __init__(self, room: Room, body: Array) -> None:
        self.room, self.body = room, body
        self.ends = np.array([room.start, room.goal], float)
        obstacles = [shapely.Polygon(grown(obstacle, body)) for obstacle in room.obstacles]
        blocked = shapely.union_all(shapely.buffer(obstacles, _MARGIN, join_style="mitre", mitre_limit=1000))
        self.free = shapely.orient_polygons(within_walls(body).difference(blocked))
        # A line along an obstacle's side must count as free, however it is rounded.
        self._lenient = self.free.buffer(_MARGIN / 4, join_style="mitre")
        shapely.prepare(self._lenient)
        self._lock = Lock()  # A prepared geometry builds its index as it is used, and Shapely releases the GIL.
        self.fits = self.covers(shapely.points(self.ends))
        """Whether the robot does, at the start and at the goal."""

    def __deepcopy__(self, _: object) -> "Space":
        return self

    def covers(self, shapes: Any) -> NDArray[np.bool_]:
        """Whether each is wholly free."""
        with self._lock:
            return shapely.covers(self._lenient, shapes)

    def meets(self, shapes: Any) -> NDArray[np.bool_]:
        """Whether each is at least partly free."""
        with self._lock:
            return shapely.intersects(self._lenient, shapes)

    def sees(self, starts: ArrayLike, ends: ArrayLike) -> NDArray[np.bool_]:
        return self.covers(lines(starts, ends))

    def rings(self) -> Iterator[Array]:
        """The corners of each boundary, in order, with the free space on their left."""
        for ring in shapely.get_rings(shapely.get_parts(self.free)):
            yield shapely.get_coordinates(ring)[:-1]

    def sides(self) -> Array:
        """Both ends of each straight piece of those boundaries."""
        pieces = [np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in self.rings()]
        return np.concatenate([np.empty((0, 2, 2)), *pieces])

    def clearance(self, shapes: Any) -> Any:
        return shapely.distance(self.free.boundary, shapes)
