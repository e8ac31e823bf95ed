"""What every topic draws: the room under its own layers, and the figures of a path."""

from collections.abc import Iterator

import numpy as np
import shapely

from bayesboard.board.palette import ACCENT, EXACT, INK
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import NOTHING, Verdict, percent
from bayesboard.board.plots.maps import Handle, Map
from bayesboard.board.plots.plot import Layer
from inference.planning.room import BODIES, HEIGHT, WIDTH, rectangle
from inference.planning.space import Space, grown, length, within_walls
from inference.planning.visibility import shortest_path
from inference.runs import Array

SHORTEST = INK
DRAG = "Drag the obstacles, their corners, the start and the goal."
_FLOOR = np.array(rectangle(0, 0, WIDTH, HEIGHT))
_POINT = BODIES["Point"]


def _handles(space: Space) -> Iterator[Handle]:
    for index, corners in enumerate(space.room.obstacles):
        x, y = np.min(corners, axis=0)
        yield Handle(str(index), f"Obstacle {index + 1}, from {x:g}, {y:g}", grown(corners, _POINT), corners)
    grip = BODIES["Round"] * max(0.9, float(np.ptp(space.body[:, 0])))
    for name, (x, y) in zip(("start", "goal"), space.ends, strict=True):
        yield Handle(name, f"{name.title()}, at {x:g}, {y:g}", grip + np.array([x, y]))


def room(title: str, space: Space, *layers: Layer, growth: float = 1) -> Map:
    """The obstacles, grown by this share of the robot, and then the layers."""
    obstacles = space.room.obstacles
    inner = shapely.get_coordinates(within_walls(space.body * growth))[::-1]
    halos = [grown(corners, space.body, growth) for corners in obstacles]
    x, y = space.ends.T
    outwards = y + np.where(y > HEIGHT / 2, 0.85, -0.6)
    return Map(
        title,
        (WIDTH, HEIGHT),
        marks.polygons([_FLOOR, inner, *halos], EXACT, opacity=0.3),
        marks.polygons([grown(corners, _POINT) for corners in obstacles], EXACT, opacity=0.85),
        marks.outlines([_FLOOR], EXACT, width=3),
        *layers,
        marks.dots(x, y, ACCENT, size=13),
        marks.words(x.clip(0.6, WIDTH - 0.6), outwards.clip(0.3, HEIGHT - 0.3), ["Start", "Goal"], "center", True),
        handles=list(_handles(space)),
    )


def strokes(lines: Array, colour: str, label: str = "", width: float = 1) -> Layer:
    """Each line has its two ends."""
    (x, y), (x2, y2) = lines.transpose(1, 2, 0)
    return marks.segments(x, y, x2, y2, colour, label, width)._replace(eased=False)


def route(path: Array, colour: str, label: str = "", dashed: bool = False, width: float = 3.5) -> Layer:
    return marks.line(path[:, 0], path[:, 1], colour, label, dashed, width)._replace(eased=False)


def shortest(path: Array) -> Layer:
    return route(path, SHORTEST, "shortest", dashed=True, width=1.5)


def excess(own: float, exact: Array) -> float:
    """By what share a path of this length is longer than the shortest."""
    return max(own / length(exact) - 1, 0) if length(exact) else np.nan


def measures(path: Array, exact: Array) -> list[str]:
    """Under the headings "Length" and "Longer by"."""
    if not len(path):
        return [NOTHING, NOTHING]
    return [f"{length(path):.2f}", "" if path is exact else percent(excess(length(path), exact))]


def nothing_to_find(space: Space, exact: Array, consequence: str = "") -> Verdict | None:
    """The `consequence` is what the topic's method makes of a goal that cannot be reached."""
    if not space.fits.all():
        where = " or ".join(name for name, fits in zip(("start", "goal"), space.fits, strict=True) if not fits)
        return Verdict(False, f"There is no path: the robot does not fit at the {where}.")
    if len(exact):
        return None if length(exact) else Verdict(None, "The start is the goal, so there is nowhere to go.")
    cause = "no gap is wide enough for this robot" if len(of_a_point(space)[1]) else "the goal is walled off"
    return Verdict(False, f"There is no path: {cause}. {consequence}".strip())


def of_a_point(space: Space) -> tuple[Space, Array]:
    """The same room for a robot with no body, and its shortest path."""
    bare = Space(space.room, _POINT)
    return bare, shortest_path(bare)
