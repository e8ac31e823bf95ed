"""The Voronoi roadmap: the lines that keep equally far from their two nearest obstacles."""

import numpy as np
import shapely
from scipy.spatial import Voronoi

from inference.planning.roadmap import Roadmap
from inference.planning.space import Space
from inference.runs import Array

_SPACING = 0.15
_HALVINGS = 6


def _sites(space: Space) -> Array:
    """Points along the boundary. They lie closer where another side is near, or the diagram would cross the walls."""
    pieces = space.sides()
    for _ in range(_HALVINGS + int(np.log2(space.free.length / _SPACING))):
        middles, lengths = pieces.mean(axis=1), np.linalg.norm(pieces[:, 1] - pieces[:, 0], axis=1)
        tree = shapely.STRtree(shapely.points(pieces[:, 0]))
        crowded, _ = tree.query(shapely.points(middles), "dwithin", distance=0.499 * lengths)
        split = lengths > _SPACING
        split[crowded] = lengths[crowded] > _SPACING / 2**_HALVINGS
        if not split.any():
            break
        halves = [np.stack(ends, axis=1)[split] for ends in ((pieces[:, 0], middles), (middles, pieces[:, 1]))]
        pieces = np.concatenate([pieces[~split], *halves])
    return pieces[:, 0]


def voronoi_roadmap(space: Space) -> Roadmap:
    """The diagram of points along the boundary, less the lines that run between neighbours into an obstacle."""
    if space.free.is_empty:
        return Roadmap(space.ends, [])
    diagram = Voronoi(_sites(space))  # Shapely's own fails where many points lie on one circle, as these do.
    free = np.flatnonzero(space.covers(shapely.points(diagram.vertices)))
    ridges = np.array(diagram.ridge_vertices)
    nodes, ridges = diagram.vertices[free], np.searchsorted(free, ridges[np.isin(ridges, free).all(axis=1)])
    edges = [2 + ridges[space.sees(*nodes[ridges.T])]]
    clearances = space.clearance(shapely.points(nodes))
    for number, end in enumerate(space.ends):
        # Each end joins the nearest point in sight that takes it no closer to an obstacle.
        seen = np.flatnonzero(space.sees(end, nodes))
        closer = clearances[seen] < space.clearance(shapely.Point(end))
        nearest = seen[np.lexsort([np.linalg.norm(nodes[seen] - end, axis=1), closer])[:1]]
        edges.append(np.column_stack([np.full_like(nearest, number), 2 + nearest]))
    return Roadmap(np.concatenate([space.ends, nodes]), np.concatenate(edges))
