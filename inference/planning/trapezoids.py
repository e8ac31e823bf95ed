"""Exact cell decomposition: a vertical line through each corner cuts free space into trapezoids."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from inference.planning.roadmap import GOAL, START, Roadmap
from inference.planning.space import Space
from inference.runs import Array

_DECIMALS = 4
"""Corners that lie above one another to this many places share a line, so that no cell is a sliver."""


def trapezoids(space: Space) -> Array:
    """The four corners of each, anticlockwise from the lower left."""
    sides = space.sides().round(_DECIMALS)
    sides = sides[sides[:, 0, 0] != sides[:, 1, 0]]
    (x, y), (x2, y2) = sides.transpose(1, 2, 0)

    def height(side: np.ndarray | int, at: float) -> Array:
        return y[side] + (y2[side] - y[side]) * (at - x[side]) / (x2[side] - x[side])

    cells: list[list[tuple[float, Array]]] = []
    unfinished: dict[tuple[int, int], int] = {}
    for left, right in pairwise(np.unique([x, x2])):
        crossing = np.flatnonzero((np.minimum(x, x2) <= left) & (right <= np.maximum(x, x2)))
        upwards = crossing[np.argsort(height(crossing, (left + right) / 2))].tolist()
        before, unfinished = unfinished, {}
        # Going up, the sides enter and leave free space by turns. A cell goes on while it has the same two.
        for floor, ceiling in zip(upwards[::2], upwards[1::2], strict=True):
            unfinished[floor, ceiling] = cell = before.get((floor, ceiling), len(cells))
            if cell == len(cells):
                cells.append([(left, height(floor, left)), (left, height(ceiling, left))])
            cells[cell][1:-1] = [(right, height(floor, right)), (right, height(ceiling, right))]
    return np.array(cells, float).reshape(-1, 4, 2)


def cell_roadmap(space: Space, cells: Array) -> Roadmap:
    """Each cell's centre is joined to the middles of the sides that it shares."""
    low = np.maximum(cells[:, None, 1, 1], cells[None, :, 0, 1])
    high = np.minimum(cells[:, None, 2, 1], cells[None, :, 3, 1])
    lefts, rights = np.nonzero((cells[:, None, 1, 0] == cells[None, :, 0, 0]) & (high - low > 10.0**-_DECIMALS))
    doors = np.column_stack([cells[lefts, 1, 0], (low + high)[lefts, rights] / 2])
    numbers = 2 + len(cells) + np.arange(len(doors))
    edges: list[tuple[Any, Any]] = [*zip(2 + lefts, numbers, strict=True), *zip(2 + rights, numbers, strict=True)]
    if space.fits.all():
        homes = [shapely.distance(shapely.polygons(cells), shapely.Point(end)).argmin() for end in space.ends]
        for end, home in enumerate(homes):
            edges += [(end, door) for door in numbers[(lefts == home) | (rights == home)]]
        edges += [(START, GOAL)] * int(homes[0] == homes[1])
    return Roadmap(np.concatenate([space.ends, cells.mean(axis=1), doors]), edges)
