"""A random tree with its Voronoi regions, and its path's length beside the exact one."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from bayesboard.board.palette import BLUE, EXACT, GREEN, INK, ORANGE, PURPLE, VERMILION
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import NOTHING, Figures, Row, Verdict, percent
from bayesboard.board.plots.plot import Axis, Layer, Plot
from bayesboard.text import plural
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.planning import picture
from bayesboard.views.lessons.planning.setting import SETTINGS, Setting
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.planning.random_tree import RandomTree
from inference.planning.roadmap import GOAL, START
from inference.planning.space import Space, length
from inference.planning.visibility import shortest_path
from inference.runs import Array, Together

_STRIDE = 0.6
_HEAD_START = 600
_MOST_REGIONS = 500  # More would only grey the picture.
_CLOSE = 0.1
_KINDS = (("Tree alone", VERMILION), ("Cross-linked", GREEN))
_EXCESS = Axis("", 0.002, 1.5, log=True, ticks=(0.01, 0.1, 1), labels=("1%", "10%", "100%"))


def _regions(tree: RandomTree) -> list[Layer]:
    regions = tree.regions()
    largest, drawn = regions[shapely.area(regions).argmax()], len(regions) <= _MOST_REGIONS
    outlines = map(shapely.get_coordinates, regions if drawn else [])
    label = "blue tree’s largest region" if tree.both_ends else "largest region"
    return marks.latest(
        marks.polygons([shapely.get_coordinates(largest)], ORANGE, label, 0.2),
        marks.outlines(outlines, EXACT, "others" if drawn else "others too fine", 0.5),
    )


def _newest_links(tree: RandomTree) -> Layer:
    """All of them would hide the tree."""
    others = list(tree.links[-1].keys() - {tree.parents[-1]})
    lines = np.stack(np.broadcast_arrays(tree.points[-1], tree.points[others]), axis=1)
    return picture.strokes(lines, GREEN, "newest links")


def _branches(tree: RandomTree) -> list[Layer]:
    lines = np.stack([tree.points[tree.parents], tree.points], axis=1)
    aim = tree.latest[1:]
    return [
        picture.strokes(lines[tree.roots == START], BLUE, width=1.3),
        picture.strokes(lines[tree.roots == GOAL], PURPLE, width=1.3),
        picture.route(tree.latest, INK, dashed=True, width=1),
        *marks.latest(marks.rings(aim[:, 0], aim[:, 1], INK, "sample", 50)),
    ]


def _falling(tree: RandomTree, exact: Array, name: str, colour: str) -> Layer:
    """The path's excess holds from the sample that found it until the next improvement."""
    found = [sample for sample, _ in tree.history]
    counts = np.repeat([*found, tree.samples], 2)[1:-1]
    excess = np.repeat([picture.excess(own, exact) for _, own in tree.history], 2)
    return marks.line(counts, _EXCESS.pin(excess), colour, name.lower(), width=2.5)


def _verdict(trees: tuple[RandomTree, ...], exact: Array) -> Verdict:
    tree = trees[-1]
    if plain := picture.nothing_to_find(tree.space, exact, "A random tree can never tell, and would grow for ever."):
        return plain
    if not tree.history and tree.samples >= _HEAD_START:
        return Verdict(False, "There is a path, but the tree has not found it. Few random steps lead through its gaps.")
    if not tree.history:
        step = "The last step was blocked, and is dropped." if tree.blocked else "Large regions catch most points."
        return Verdict(None, f"No path yet. {step}")
    excess = picture.excess(length(tree.path), exact)
    longer = f"The path is {percent(excess)} longer than the shortest"
    if tree.cross_links:
        return Verdict(excess < _CLOSE or None, f"{longer}, and cross-links go on shortening it.")
    return Verdict(excess < _CLOSE, f"{longer}. Without cross-links it never improves.")


def _scene(both_ends: bool, cross_links: bool, regions: bool, space: Space) -> Scene[Together[RandomTree]]:
    exact = shortest_path(space)

    def start(seed: int) -> Together[RandomTree]:
        """Cross-links do not change where a tree grows, so these are one tree with and without them."""
        return Together(*(RandomTree(space, seed, _STRIDE, both_ends, linked) for linked in (False, True)))

    def draw(run: Together[RandomTree]) -> Drawing:
        trees = run.runs[: 1 + cross_links]
        shown = list(zip(trees, _KINDS, strict=False))
        yield picture.room(
            "The trees" if both_ends else "The tree",
            space,
            *(_regions(trees[0]) if regions else []),
            *_branches(trees[0]),
            *map(_newest_links, trees[1:]),
            picture.shortest(exact),
            *(picture.route(tree.path, colour) for tree, (_, colour) in shown),
        )
        samples = replace(marks.counting("Samples", run.samples, TREES.limit), low=30)
        yield Plot(
            "Longer than the shortest", samples, _EXCESS, *(_falling(tree, exact, *kind) for tree, kind in shown)
        )
        rows = [
            Row(
                name,
                colour,
                [f"{tree.history[0][0]:,}" if tree.history else NOTHING, *picture.measures(tree.path, exact)],
            )
            for tree, (name, colour) in shown
        ]
        rows.append(Row("Exact", picture.SHORTEST, ["", *picture.measures(exact, exact)]))
        yield Figures(plural(run.samples, "sample"), ["Found at", "Length", "Longer by"], rows, _verdict(trees, exact))

    return Scene(start, draw, '"a b" 1fr / 5fr 3fr')


def _trees(controls: Controls) -> Scene[Together[RandomTree]]:
    switches = {"both": "From both ends", "links": "Cross-links", "regions": "Voronoi regions"}
    both_ends, cross_links, regions = (controls.switch(name, label) for name, label in switches.items())
    return Setting(controls).scene(partial(_scene, both_ends, cross_links, regions))


TREES = Topic(
    "Random tree",
    "Pick a random point, and extend the nearest node one step towards it. A node with a large Voronoi region is "
    "picked most, so the search goes from coarse to fine. The first path is poor, but with cross-links it tends to "
    "the shortest.",
    _trees,
    {**SETTINGS, "both": False, "links": True, "regions": True},
    (
        Preset("Scattered obstacles", True),
        Preset("Both ends, out of a trap", True, {"room": "trap", "both": True}),
        Preset("No cross-links", False, {"links": False}),
        Preset("A narrow passage", False, {"room": "bend", "robot": "Square"}),
    ),
    head_start=_HEAD_START,
    limit=3000,
    most=10_000,
    to_try=picture.DRAG,
    views=("links", "regions"),
    shared=True,
)
