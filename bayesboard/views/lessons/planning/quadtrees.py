"""A quadtree that is refined everywhere, beside one that is refined only where the plan fails."""

from bayesboard.board.palette import GREEN, PURPLE, VERMILION
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import Figures, Row, Verdict
from bayesboard.text import plural
from bayesboard.views.lessons.planning import picture
from bayesboard.views.lessons.planning.setting import SETTINGS, Setting
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.planning.quadtree import Refinement
from inference.planning.space import Space
from inference.planning.visibility import shortest_path
from inference.runs import Array

_KINDS = (("Everywhere", "Refined everywhere", PURPLE), ("Parti-game", "Only where the plan fails", GREEN))


def _corners(cells: Array) -> Array:
    return cells[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]


def _verdict(run: Refinement, exact: Array) -> Verdict:
    everywhere, parti_game = run.trees
    if plain := picture.nothing_to_find(everywhere.space, exact, "No plan is left to try." if run.settled else ""):
        return plain
    if not run.settled:
        return Verdict(None, "A plan still runs into an obstacle, so its cells will be split again.")
    if missed := sum(not len(tree.path) for tree in run.trees):
        who = "Both miss it" if missed == 2 else "One misses it, and the other is lucky"
        return Verdict(False, f"There is a path, but it is a tight fit even for the finest cells. {who}.")
    counts = f"{plural(parti_game.count, 'cell')}, where refining everywhere takes {everywhere.count:,}"
    return Verdict(True, f"Both find a path. Parti-game takes {counts}.")


def _scene(space: Space) -> Scene[Refinement]:
    exact = shortest_path(space)

    def draw(run: Refinement) -> Drawing:
        rows = []
        for (name, title, colour), tree in zip(_KINDS, run.trees, strict=True):
            yield picture.room(
                title,
                space,
                *marks.latest(marks.polygons(_corners(tree.cells[tree.failing]), VERMILION, "fails", 0.25)),
                picture.strokes(tree.cuts, colour, width=0.6),
                picture.shortest(exact),
                picture.route(tree.plan, colour, "plan"),
            )
            rows.append(Row(name, colour, [f"{tree.count:,}", *picture.measures(tree.path, exact)]))
        rows.append(Row("Exact", picture.SHORTEST, ["", *picture.measures(exact, exact)]))
        yield Figures(plural(run.samples, "round"), ["Cells", "Length", "Longer by"], rows, _verdict(run, exact))

    return Scene(lambda _: Refinement(space), draw, '"a b" 1fr / 1fr 1fr')


QUADTREES = Topic(
    "Quadtrees",
    "A quadtree starts with one cell, and plans as if a partly blocked cell could be crossed. When the plan hits an "
    "obstacle, the first of these splits every partly blocked cell into four. The second, like parti-game, splits only "
    "where it hit.",
    lambda controls: Setting(controls).scene(_scene),
    SETTINGS,
    (
        Preset("Scattered obstacles", True),
        Preset("A narrow passage", True, {"room": "passage", "robot": "Square"}),
        Preset("A very tight fit", False, {"room": "slit", "robot": "Square"}),
    ),
    head_start=60,
    limit=1000,
    to_try=picture.DRAG,
    shared=True,
    random=False,
    speed="Slow",
)
