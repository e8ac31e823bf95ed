"""The visibility graph. A shortest path bends only round obstacles' corners, so the graph holds one."""

import numpy as np

from inference.planning.roadmap import Roadmap
from inference.planning.space import Space
from inference.runs import Array


def _cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def visibility_graph(space: Space, grazing: bool = False) -> Roadmap:
    """With `grazing`, it has only the lines that are tangent at both ends. No others can be on a shortest path."""
    corners = [np.stack([space.ends] * 3, axis=1)]
    for ring in space.rings():
        before, after = np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0)
        corners.append(np.stack([before, ring, after], axis=1)[_cross(ring - before, after - ring) < 0])
    before, points, after = np.concatenate(corners).swapaxes(0, 1)
    pairs = np.column_stack(np.triu_indices(len(points), 1))
    if grazing:
        along = points[None] - points[:, None]
        tangent = _cross(along, (before - points)[:, None]) * _cross(along, (after - points)[:, None]) > -1e-9
        pairs = pairs[(tangent & tangent.T)[*pairs.T]]
    return Roadmap(points, pairs[space.sees(*points[pairs.T])])


def shortest_path(space: Space) -> Array:
    """Its corners; none if there is no path."""
    return visibility_graph(space, grazing=True).path()
