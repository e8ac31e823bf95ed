"""The rapidly exploring random tree, from one end or both, with or without cross-links."""

import math
from copy import copy, deepcopy
from heapq import heappop, heappush

import numpy as np
import shapely

from inference.planning.roadmap import GOAL, START
from inference.planning.room import HEIGHT, WALLS, WIDTH
from inference.planning.space import Space
from inference.runs import Array, Run

_NEIGHBOURS = 1.5 * math.e
"""Linking to this many times ln n of the nearest nodes makes the path tend to the shortest."""
_LONGEST_LINK = 2.5
"""In steps. Else the first few nodes would be linked across the whole room."""


class RandomTree(Run):
    """The goal is the root of a second tree. From one end, that tree never grows."""

    batch = 100

    def __init__(self, space: Space, seed: int, stride: float, both_ends: bool, cross_links: bool) -> None:
        self.space, self.stride, self.both_ends, self.cross_links = space, stride, both_ends, cross_links
        self.rng = np.random.default_rng(seed)
        self.points, self.roots, self.parents = space.ends, np.array([START, GOAL]), [START, GOAL]
        self.links: list[dict[int, float]] = [{}, {}]
        """Each node's neighbours, and how far they are."""
        self._distances, self._previous = [0.0, math.inf], [START, GOAL]
        self.history: list[tuple[int, float]] = []
        """The path's length, at each sample that shortened it."""
        self.latest, self.blocked = np.empty((0, 2)), False
        """The last sample's nearest node, and its random point."""

    def __deepcopy__(self, _: object) -> "RandomTree":
        """Numbers need no copying, and the links hold very many."""
        twin = copy(self)
        vars(twin).update({name: value.copy() for name, value in vars(self).items() if isinstance(value, list)})
        twin.links, twin.rng = [one.copy() for one in self.links], deepcopy(self.rng)
        return twin

    @property
    def path(self) -> Array:
        route = [GOAL] if self.history else []
        while route and route[-1] != START:
            route.append(self._previous[route[-1]])
        return self.points[route[::-1]]

    def regions(self) -> np.ndarray:
        """The Voronoi region of each node of the start's tree. Its area is that node's chance to be extended next."""
        nodes = shapely.multipoints(self.points[self.roots == START])
        regions = shapely.get_parts(shapely.voronoi_polygons(nodes, extend_to=WALLS))
        return shapely.clip_by_rect(regions, *WALLS.bounds) if len(regions) > 1 else np.array([WALLS])

    def _draw(self, count: int) -> None:
        for sample, aim in enumerate(self.rng.random((count, 2)) * (WIDTH, HEIGHT), self.samples + 1):
            before = self._distances[GOAL]
            self._extend(GOAL if self.both_ends and sample % 2 == 0 else START, aim)
            if self._distances[GOAL] < before:
                self.history.append((sample, self._distances[GOAL]))

    def _away(self, point: Array) -> Array:
        return np.hypot(*(self.points - point).T)

    def _extend(self, root: int, aim: Array) -> None:
        distances = np.where(self.roots == root, self._away(aim), np.inf)
        parent = int(distances.argmin())
        origin = self.points[parent]
        point = origin + (aim - origin) * min(1, self.stride / distances[parent])
        self.latest, self.blocked = np.array([origin, aim]), not self.space.sees(origin, point)
        if self.blocked:
            return
        distances, node = self._away(point), len(self.points)
        near = self._candidates(root, distances)
        others = [parent, *near[self.space.sees(point, self.points[near])].tolist()]
        self.links.append(dict(zip(others, distances[others].tolist(), strict=True)))
        for other, distance in self.links[node].items():
            self.links[other][node] = distance
        self.points, self.roots = np.vstack([self.points, point]), np.append(self.roots, root)
        self.parents.append(parent)
        self._shorten(node)

    def _candidates(self, root: int, distances: Array) -> np.ndarray:
        """The nodes that a new one is linked to besides its parent, if it can see them."""
        if self.cross_links:
            count = min(len(distances), math.ceil(_NEIGHBOURS * math.log(len(distances))))
            nearest = np.argpartition(distances, count - 1)[:count]
            return nearest[distances[nearest] <= _LONGEST_LINK * self.stride]
        within_reach = np.flatnonzero((self.roots != root) & (distances <= self.stride) & (not self.history))
        return within_reach[np.argsort(distances[within_reach])[:1]]

    def _shorten(self, node: int) -> None:
        """Dijkstra's algorithm, carried on from the new node. Starting it anew for each sample would be too slow."""
        known, goal = self._distances, self.space.room.goal
        distance, previous = min((known[other] + step, other) for other, step in self.links[node].items())
        known.append(distance)
        self._previous.append(previous)
        waiting = [(distance, node)]
        while waiting:
            distance, node = heappop(waiting)
            if distance > known[node] or distance + math.dist(self.points[node], goal) >= known[GOAL]:
                continue
            for other, step in self.links[node].items():
                if distance + step < known[other]:
                    known[other], self._previous[other] = distance + step, node
                    heappush(waiting, (distance + step, other))
