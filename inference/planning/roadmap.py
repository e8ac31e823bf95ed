"""Free space as a graph of straight lines, and the search for a path on it."""

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from inference.runs import Array

START, GOAL = 0, 1


class Roadmap:
    def __init__(self, points: Array, edges: ArrayLike) -> None:
        """The start and the goal are the first two points. An edge is a pair of their indices."""
        self.points, self.edges = points, np.asarray(edges, int).reshape(-1, 2)
        self.graph = nx.Graph()
        self.graph.add_nodes_from([START, GOAL])
        lengths = np.linalg.norm(np.subtract(*points[self.edges.T]), axis=1)
        self.graph.add_weighted_edges_from(zip(*self.edges.T.tolist(), lengths.tolist(), strict=True))

    def route(self) -> list[int]:
        """The points of the shortest path, if there is one."""
        try:
            return nx.bidirectional_dijkstra(self.graph, START, GOAL)[1]
        except nx.NetworkXNoPath:
            return []

    def path(self) -> Array:
        return self.points[self.route()]

    def search(self) -> tuple[Array, Array]:
        """Dijkstra's tree: the line by which each point is reached, and its two ends' distances from the start."""
        previous, distances = nx.dijkstra_predecessor_and_distance(self.graph, START)
        steps = np.array([(previous[point][0], point) for point in distances if point != START], int).reshape(-1, 2)
        return self.points[steps], np.array([distances[point] for point in steps.ravel()], float).reshape(-1, 2)
