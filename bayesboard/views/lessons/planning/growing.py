"""Configuration space: the obstacles grow as the robot shrinks to a point, and then both cross the room."""

import numpy as np
import shapely

from bayesboard.board.palette import ACCENT, EXACT
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import Figures, Row, Verdict, percent
from bayesboard.text import plural
from bayesboard.views.lessons.planning import picture
from bayesboard.views.lessons.planning.setting import SETTINGS, Setting
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.planning.room import WALLS
from inference.planning.space import Space, length
from inference.planning.visibility import shortest_path
from inference.runs import Array, Clock

_GROWING, _STEPS = 30, 80
_GHOSTS = 12


def _along(path: Array, shares: Array) -> Array:
    return shapely.get_coordinates(shapely.line_interpolate_point(shapely.LineString(path), shares, normalized=True))


def _scene(space: Space) -> Scene[Clock]:
    exact, (bare, direct) = shortest_path(space), picture.of_a_point(space)
    way = exact if len(exact) else space.ends[[0, 0]]
    rows = [
        Row(name, colour, [percent(one.free.area / WALLS.area), picture.measures(path, path)[0]])
        for name, colour, one, path in (
            ("This robot", ACCENT, space, exact),
            ("A point", EXACT, bare, direct),
        )
    ]
    grazes = (
        f"The robot fits wherever its centre is clear of the grown obstacles. Its path is {length(exact):.2f} long."
    )
    verdict = picture.nothing_to_find(space, exact) or Verdict(True, grazes)

    def draw(clock: Clock) -> Drawing:
        growth, gone = min(clock.samples / _GROWING, 1), max(clock.samples - _GROWING, 0) / (_STEPS - _GROWING)
        shares = np.linspace(0, 1, _GHOSTS)
        [centre] = _along(way, np.array([gone]))
        path = picture.route(exact if growth == 1 else exact[:0], ACCENT, width=2)
        ghosts = marks.outlines([space.body + place for place in _along(way, shares[shares <= gone])], ACCENT)
        yield picture.room(
            "The room",
            space,
            picture.route(direct, EXACT, "a point’s path", dashed=True, width=1.5),
            *marks.latest(ghosts),
            path,
            marks.polygons([space.body + centre], ACCENT, "robot", 0.55),
            marks.dots(centre[0], centre[1], ACCENT, size=7),
            growth=0,
        )
        yield picture.room(
            "Configuration space",
            space,
            path,
            marks.polygons([space.body * (1 - growth) + centre], ACCENT, opacity=0.55),
            marks.dots(centre[0], centre[1], ACCENT, "its centre", size=7),
            growth=growth,
        )
        yield Figures(plural(clock.samples, "step"), ["Free floor", "Shortest path"], rows, verdict)

    return Scene(lambda _: Clock(), draw, '"a b" 1fr / 1fr 1fr')


GROWING = Topic(
    "Configuration space",
    "A robot with a body is hard to plan for, and a point is easy. So the robot shrinks to its centre, while each "
    "obstacle and wall grows by the robot’s shape, turned half round. The point then touches a grown obstacle just "
    "when the robot touches a real one.",
    lambda controls: Setting(controls).scene(_scene),
    SETTINGS,
    (
        Preset("A triangular robot", True),
        Preset("A square in a passage", True, {"room": "passage", "robot": "Square"}),
        Preset("Too wide for it", False, {"room": "passage", "robot": "Round", "size": 1.2}),
    ),
    head_start=_STEPS,
    limit=_STEPS,
    to_try=picture.DRAG,
    shared=True,
    random=False,
)
