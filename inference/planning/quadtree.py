"""Adaptive cells. A plan is made as if partly blocked cells could be crossed, and cells are split until it works."""

import numpy as np
import shapely

from inference.planning.roadmap import Roadmap
from inference.planning.room import HEIGHT, WIDTH
from inference.planning.space import Space, lines
from inference.runs import Array, Run

DEPTH = 6


def _quarters(cells: Array) -> Array:
    x, y, x2, y2 = cells.T
    across, up = (x + x2) / 2, (y + y2) / 2
    parts = (x, y, across, up), (across, y, x2, up), (x, up, across, y2), (across, up, x2, y2)
    return np.concatenate([np.column_stack(part) for part in parts])


def _crosses(cells: Array) -> Array:
    x, y, x2, y2 = cells.T
    across, up = (x + x2) / 2, (y + y2) / 2
    return np.column_stack([across, y, across, y2, x, up, x2, up]).reshape(-1, 2, 2)


class Quadtree:
    def __init__(self, space: Space, everywhere: bool) -> None:
        """A round splits every partly blocked cell or, as in parti-game, only those in which the plan fails."""
        self.space, self.everywhere = space, everywhere
        self.cuts = np.empty((0, 2, 2))
        """The two lines that split each cell."""
        self._take(np.array([[0.0, 0, WIDTH, HEIGHT]]))

    @property
    def count(self) -> int:
        """Of the cells, with those that were given up."""
        return 1 + 3 * len(self.cuts) // 2

    @property
    def finished(self) -> bool:
        """Either the plan works, or there is none left to try."""
        return not len(self.failing)

    @property
    def path(self) -> Array:
        return self.plan if self.finished else self.plan[:0]

    def refine(self) -> None:
        """One of the finest cells is given up once a plan has failed in it."""
        if not self.finished:
            divisible = self.cells[:, 2] - self.cells[:, 0] > WIDTH / 2**DEPTH
            split = np.union1d(self.failing, np.flatnonzero(self.mixed & divisible & self.everywhere))
            coarse = self.cells[split[divisible[split]]]
            self.cuts = np.concatenate([self.cuts, _crosses(coarse)])
            self._take(np.concatenate([np.delete(self.cells, split, axis=0), _quarters(coarse)]))

    def _take(self, cells: Array) -> None:
        """Each has its left, bottom, right and top. Free cells are tried alone first: a plan in them must work."""
        boxes = shapely.box(*cells.T)
        free = self.space.covers(boxes)
        self.cells, self.mixed = cells, self.space.meets(boxes) & ~free
        for usable in map(np.flatnonzero, (free, free | self.mixed)):
            if len(crossed := usable[self._search(cells[usable], boxes[usable])]):
                break
        doors = np.mean(self._shared(cells[crossed[:-1]], cells[crossed[1:]]), axis=0)
        start, goal = self.space.ends
        self.plan = np.vstack([start, doors, goal]) if len(crossed) else doors
        self.failing = crossed[~self.space.sees(self.plan[:-1], self.plan[1:])]

    @staticmethod
    def _shared(cells: Array, others: Array) -> tuple[Array, Array]:
        """The ends of the side that each pair has in common."""
        return np.maximum(cells[:, :2], others[:, :2]), np.minimum(cells[:, 2:], others[:, 2:])

    def _search(self, cells: Array, boxes: np.ndarray) -> np.ndarray:
        """The cells on the shortest way from centre to centre, through sides that are at least partly free."""
        tree = shapely.STRtree(boxes)
        pairs = tree.query(boxes).T
        pairs = pairs[pairs[:, 0] < pairs[:, 1]]
        low, high = self._shared(*cells[pairs.T])
        passable = (low != high).any(axis=1) & self.space.meets(lines(low, high))
        ends, homes = tree.query(shapely.points(self.space.ends))
        entries = np.column_stack([ends, 2 + homes])[self.space.fits[ends]]
        points = np.concatenate([self.space.ends, (cells[:, :2] + cells[:, 2:]) / 2])
        return np.array(Roadmap(points, np.concatenate([entries, 2 + pairs[passable]])).route()[1:-1], int) - 2


class Refinement(Run):
    """Both kinds of quadtree, round by round."""

    def __init__(self, space: Space) -> None:
        self.trees = Quadtree(space, everywhere=True), Quadtree(space, everywhere=False)

    @property
    def settled(self) -> bool:
        return all(tree.finished for tree in self.trees)

    def advance(self, count: int) -> None:
        for _ in range(count):
            if self.settled:
                break
            super().advance(1)

    def _draw(self, count: int) -> None:
        for tree in self.trees:
            tree.refine()
