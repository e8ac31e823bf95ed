"""A room with obstacles, a start and a goal, and the robots that may cross it. Robots slide, and never turn."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from inference.runs import Array

WIDTH, HEIGHT = 12, 8
WALLS = shapely.box(0, 0, WIDTH, HEIGHT)
MOST_OBSTACLES = 20
MOST_CORNERS = 8

Point = tuple[float, float]
Outline = tuple[Point, ...]


def _regular(sides: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)]) / 2


BODIES: dict[str, Array] = {
    "Triangle": np.array([[-0.5, -0.35], [0.5, -0.35], [0, 0.65]]),
    "Square": np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]),
    "Round": _regular(16),
    "Point": np.zeros((1, 2)),
}
"""Corners about the robot's centre, for a width of 1."""


def rectangle(left: float, bottom: float, right: float, top: float) -> Outline:
    return (left, bottom), (right, bottom), (right, top), (left, top)


def hull(corners: ArrayLike) -> shapely.Geometry:
    return shapely.convex_hull(shapely.multipoints(np.asarray(corners, float)))


def is_obstacle(corners: Outline) -> bool:
    """Whether it covers some of the floor."""
    return 3 <= len(corners) <= MOST_CORNERS and hull(corners).intersection(WALLS).area > 0


def _shifted(point: Point, by: Point) -> Point:
    return round(point[0] + by[0], 6), round(point[1] + by[1], 6)


def _indoors(point: Point) -> Point:
    return min(max(point[0], 0.1), WIDTH - 0.1), min(max(point[1], 0.1), HEIGHT - 0.1)


@dataclass(frozen=True)
class Room:
    obstacles: tuple[Outline, ...]
    """Each is the convex hull of its corners. They may overlap each other and the walls."""
    start: Point
    goal: Point

    def with_ends_moved(self, start: Point = (0, 0), goal: Point = (0, 0)) -> "Room":
        return replace(self, start=_indoors(_shifted(self.start, start)), goal=_indoors(_shifted(self.goal, goal)))

    def with_obstacle_moved(self, index: int, by: Point) -> "Room":
        """One that leaves the room is gone."""
        corners = tuple(_shifted(corner, by) for corner in self.obstacles[index])
        return self._with(index, corners) if is_obstacle(corners) else self.without(index)

    def with_corner_moved(self, index: int, corner: int, by: Point) -> "Room":
        """The corner stays in reach, and never flattens its obstacle."""
        corners = list(self.obstacles[index])
        x, y = _shifted(corners[corner], by)
        corners[corner] = min(max(x, 0), WIDTH), min(max(y, 0), HEIGHT)
        return self._with(index, tuple(corners)) if is_obstacle(tuple(corners)) else self

    def without(self, index: int) -> "Room":
        return self._with(index)

    def with_another(self) -> "Room":
        """A square, where there is most space for it."""
        taken = shapely.GeometryCollection(
            [WALLS.exterior, shapely.MultiPoint([self.start, self.goal]), *map(hull, self.obstacles)]
        )
        places = np.mgrid[1:WIDTH, 1:HEIGHT].reshape(2, -1).T
        x, y = places[shapely.distance(taken, shapely.points(places)).argmax()].tolist()
        square = rectangle(x - 0.5, y - 0.5, x + 0.5, y + 0.5)
        return replace(self, obstacles=(*self.obstacles, square)[:MOST_OBSTACLES])

    def _with(self, index: int, *replacement: Outline) -> "Room":
        return replace(self, obstacles=(*self.obstacles[:index], *replacement, *self.obstacles[index + 1 :]))
