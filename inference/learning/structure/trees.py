"""The networks in which a variable has one parent: naive Bayes, and Chow and Liu's tree."""

import numpy as np

from inference import budget
from inference.errors import InvalidModel
from inference.factor import Table
from inference.learning.dataset import Dataset
from inference.learning.structure.arcs import Arc, parents_of
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.scores import LIKELIHOOD, Scorer


def naive_bayes(data: Dataset, constraints: Constraints, target: str) -> list[Arc]:
    """An arc from the target to each other variable, where the constraints allow it."""
    import networkx as nx

    required = nx.DiGraph(sorted(constraints.required))
    required.add_nodes_from(data.variables)
    above, most = {target, *nx.ancestors(required, target)}, constraints.max_parents
    children = [name for name in data.variables if name not in above and required.in_degree(name) != most]
    return [(target, name) for name in children if (target, name) not in constraints.forbidden | constraints.required]


def chow_liu(data: Dataset, constraints: Constraints, root: str | None) -> list[Arc]:
    """The tree with the most mutual information along its arcs, strongest first. Required arcs are not listed.

    It is a forest if the constraints allow no tree.
    """
    scorer, count = Scorer(data, LIKELIHOOD), len(data.variables)
    names, sizes = scorer.names, scorer.sizes
    information = np.empty((count, count))
    for child in range(count):
        budget.report(child / count)
        information[child] = scorer.gains(child, ())
    allowed = constraints.free(names) & (np.outer(sizes, sizes) <= constraints.most_cells(data.variables))
    allowed[[name == root or constraints.max_parents == 0 for name in names]] = False
    # A last variable may be anyone's parent, at a cost that nothing makes up for. Its children are the roots.
    weights = np.full((count + 1, count + 1), -np.inf)
    weights[:-1, :-1] = np.where(allowed, information, -np.inf)
    weights[:-1, -1] = -(2.0 ** np.ceil(np.log2(1 + np.abs(information).max(axis=1).sum())))
    for child, (name, parents) in enumerate(parents_of(names, constraints.required).items()):
        if len(parents) > 1:
            raise InvalidModel(f"In a tree “{name}” can have only one parent, but {len(parents)} are required.")
        if parents:
            weights[child] = np.where(np.arange(count + 1) == names.index(parents[0]), 0, -np.inf)
    chosen = [(parent, child) for child, parent in enumerate(arborescence(weights)) if parent < count]
    chosen.sort(key=lambda arc: -information[arc[1], arc[0]])
    arcs = [(names[parent], names[child]) for parent, child in chosen]
    if root is None and not (constraints.required or constraints.forbidden):
        return _from_centre(arcs)
    return [arc for arc in arcs if arc not in constraints.required]


def _from_centre(arcs: list[Arc]) -> list[Arc]:
    """Any root fits as well as any other, and this one makes the tree shallowest."""
    import networkx as nx

    forest = nx.Graph(arcs)
    trees = (forest.subgraph(part).copy() for part in nx.connected_components(forest))
    outward = {arc for tree in trees for arc in nx.bfs_edges(tree, min(nx.center(tree, usebounds=True)))}
    return [arc if arc in outward else (arc[1], arc[0]) for arc in arcs]


def arborescence(weights: Table) -> list[int]:
    """By Chu, Liu and Edmonds: each node's parent in the heaviest tree that grows from the last node.

    `weights` has a row for each child. Arcs with a direction need this, where edges would need only a spanning tree.
    """
    root = len(weights) - 1
    rows, members = list(weights[:root]), [[node] for node in range(root)]
    heads = [np.full(root + 1, node) for node in range(root)]
    """With `rows`, for each group of nodes: its best arc from each node, and where in the group that arc ends."""
    group, inside = np.arange(root + 1), {}
    group[root] = -1
    entering: dict[int, tuple[int, int]] = {}
    rooted = {-1}
    for first in range(root):
        path: list[int] = []
        current = int(group[first])
        while current not in rooted:
            if current in path:  # A cycle becomes one group, whose arcs count for what they gain over the cycle's.
                cycle, path = path[path.index(current) :], path[: path.index(current)]
                gains = np.array([rows[part] - rows[part][entering[part][0]] for part in cycle])
                current = len(rows)
                rows.append(gains.max(axis=0))
                heads.append(np.array([heads[part] for part in cycle])[gains.argmax(axis=0), np.arange(root + 1)])
                members.append([node for part in cycle for node in members[part]])
                group[members[current]], inside[current] = current, cycle
            parent = int(np.where(group == current, -np.inf, rows[current]).argmax())
            entering[current] = parent, int(heads[current][parent])
            path.append(current)
            current = int(group[parent])
        rooted.update(path)
    for outer in reversed(inside):  # The arc into a cycle takes the place of one of its own.
        entered = next(part for part in inside[outer] if entering[outer][1] in members[part])
        entering[entered] = entering[outer]
    return [entering[node][0] for node in range(root)]
