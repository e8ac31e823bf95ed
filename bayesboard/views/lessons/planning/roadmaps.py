"""The visibility graph, beside the Voronoi roadmap or a cell decomposition. One search spreads over both."""

from functools import partial

import numpy as np
import shapely

from bayesboard.board.palette import BLUE, EXACT, ORANGE, SKY
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import NOTHING, Figures, Row, Verdict, percent
from bayesboard.board.plots.plot import Layer
from bayesboard.text import plural
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.planning import picture
from bayesboard.views.lessons.planning.setting import SETTINGS, Setting
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.planning.roadmap import Roadmap
from inference.planning.space import Space, length
from inference.planning.trapezoids import cell_roadmap, trapezoids
from inference.planning.visibility import visibility_graph
from inference.planning.voronoi import voronoi_roadmap
from inference.runs import Clock

_STEPS = 50
_EXACT, _VORONOI, _CELLS = "Visibility graph", "Voronoi roadmap", "Cell decomposition"
_COLOURS = {_EXACT: picture.SHORTEST, _VORONOI: BLUE, _CELLS: ORANGE}


class _Search:
    def __init__(self, space: Space, roadmap: Roadmap, name: str) -> None:
        self.roadmap, self.name, self.path = roadmap, name, roadmap.path()
        self.lines, self.distances = roadmap.search()
        self.end = length(self.path) if len(self.path) else self.distances.max(initial=0)
        self.clearance = space.clearance(shapely.LineString(self.path)) if len(self.path) else None

    def layers(self, reach: float) -> list[Layer]:
        """Once the search has gone this far from the start."""
        near, far = self.distances.T
        gone = np.clip((min(reach, self.end) - near) / np.maximum(far - near, 1e-12), 0, 1)[:, None]
        (x, y), (x2, y2) = self.lines[:, 0].T, ((1 - gone) * self.lines[:, 0] + gone * self.lines[:, 1]).T
        colour = _COLOURS[self.name]
        return [
            picture.strokes(self.roadmap.points[self.roadmap.edges], EXACT, "graph", 0.7),
            marks.segments(x, y, x2, y2, colour, "searched", 1.1),
            picture.route(self.path[: len(self.path) * (reach >= self.end)], colour, width=4),
        ]

    def row(self, exact: np.ndarray, shown: bool) -> Row:
        found = shown and self.clearance is not None
        cells = [*picture.measures(self.path, exact), f"{self.clearance:.2f}"] if found else [NOTHING] * 3
        return Row(self.name, _COLOURS[self.name], cells)


def _verdict(space: Space, exact: _Search, other: _Search) -> Verdict:
    if plain := picture.nothing_to_find(space, exact.path, "Each search runs out of graph, which proves it."):
        return plain
    if not len(other.path):
        return Verdict(False, "There is a path, but only by a gap too fine for this roadmap.")
    longer = percent(picture.excess(length(other.path), exact.path))
    way = "keeps to the middle of each gap" if other.name == _VORONOI else "goes from cell to cell by their middles"
    shortest = "grazes the corners" if len(exact.path) > 2 else "is a straight line"
    return Verdict(True, f"The shortest path {shortest}. The other {way}, and is {longer} longer.")


def _scene(beside: str, grazing: bool, space: Space) -> Scene[Clock]:
    cells = trapezoids(space)
    roadmaps = visibility_graph(space, grazing), voronoi_roadmap(space), cell_roadmap(space, cells)
    searches = {name: _Search(space, roadmap, name) for name, roadmap in zip(_COLOURS, roadmaps, strict=True)}
    exact, other = searches[_EXACT], searches[beside]
    walls = marks.latest(marks.outlines(cells, SKY, "cells", 1.5)) if beside == _CELLS else []
    spreading = Verdict(None, "The search spreads along each graph, to the nearest points first.")
    outcome = _verdict(space, exact, other)

    def draw(clock: Clock) -> Drawing:
        reach = max(exact.end, other.end) * (clock.samples / _STEPS)
        yield picture.room(_EXACT, space, *exact.layers(reach))
        yield picture.room(beside, space, *walls, *other.layers(reach), picture.shortest(exact.path))
        over = clock.samples >= _STEPS
        rows = [search.row(exact.path, over or reach >= search.end) for search in searches.values()]
        verdict = outcome if over else spreading
        yield Figures(plural(clock.samples, "step"), ["Length", "Longer by", "Clearance"], rows, verdict)

    return Scene(lambda _: Clock(), draw, '"a b" 1fr / 1fr 1fr')


def _roadmaps(controls: Controls) -> Scene[Clock]:
    beside = controls.choice("beside", "Compare with", [_VORONOI, _CELLS])
    grazing = controls.switch("grazing", "Only lines that graze")
    return Setting(controls).scene(partial(_scene, beside, grazing))


ROADMAPS = Topic(
    "Roadmaps",
    "Each method turns free space into a graph, and one search spreads over it from the start. The visibility graph "
    "joins corners that see each other, and holds the shortest path. The Voronoi roadmap gives up some length to "
    "keep clear of the obstacles.",
    _roadmaps,
    {**SETTINGS, "beside": _VORONOI, "grazing": False},
    (
        Preset("Voronoi: most clearance", True),
        Preset("Cells, for a point", True, {"beside": _CELLS, "robot": "Point"}),
        Preset("A wall with no door", False, {"room": "divided"}),
    ),
    head_start=_STEPS,
    limit=_STEPS,
    to_try=picture.DRAG,
    views=("beside", "grazing"),
    shared=True,
    random=False,
)
