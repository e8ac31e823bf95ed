"""Where a search stands: its arcs, and what each change to them would gain."""

from collections.abc import Collection
from copy import copy
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.learning.structure.arcs import Arc, matrix_of
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.moves import Kind, Move, Reason
from inference.learning.structure.scores import Scorer


class Change(NamedTuple):
    kind: Kind
    parent: int
    child: int
    gain: float


class Network:
    """Arcs that change in place, with the gain of every change. Matrices have a row for each child."""

    def __init__(self, scorer: Scorer, constraints: Constraints, arcs: Collection[Arc]) -> None:
        count = len(scorer.names)
        self.scorer, self.free = scorer, constraints.free(scorer.names)
        self.most_parents = count if constraints.max_parents is None else constraints.max_parents
        self.most_cells = constraints.most_cells(scorer.tally.data.variables)
        self.arcs, self.gains = np.zeros((count, count), bool), np.empty((count, count))
        self.reaches = np.eye(count, dtype=bool)
        """A row for each variable: itself and its descendants."""
        self.height = 0.0
        """The score, over that at the start."""
        for child, parent in np.argwhere(matrix_of(scorer.names, arcs)):
            self._link(parent, child)
        for child in range(count):
            budget.report()
            self._rescore(child)

    def copy(self) -> "Network":
        twin = copy(self)
        twin.arcs, twin.gains, twin.reaches = self.arcs.copy(), self.gains.copy(), self.reaches.copy()
        return twin

    def free_arcs(self) -> list[tuple[int, int]]:
        """Those that it has and may lose, the parent first."""
        return [(parent, child) for child, parent in np.argwhere(self.arcs & self.free).tolist()]

    def _rescore(self, child: int) -> None:
        parents, sizes = self.arcs[child].nonzero()[0].tolist(), self.scorer.sizes
        fits = sizes * self.scorer.tally.size([child, *parents]) <= self.most_cells
        allowed = self.free[child] & (self.arcs[child] | fits & (len(parents) < self.most_parents))
        self.gains[child] = np.where(allowed, self.scorer.gains(child, parents), -np.inf) if allowed.any() else -np.inf

    def _link(self, parent: int, child: int) -> None:
        self.arcs[child, parent] = True
        self.reaches[self.reaches[:, parent]] |= self.reaches[child]

    def _unlink(self, parent: int, child: int) -> None:
        self.arcs[child, parent] = False
        above = self.reaches[:, parent].nonzero()[0]
        for node in above[np.argsort(self.reaches[above].sum(axis=1))].tolist():  # Descendants reach fewer.
            self.reaches[node] = self.reaches[self.arcs[:, node]].any(axis=0)
            self.reaches[node, node] = True

    def reversal(self, parent: int, child: int) -> Change | None:
        """None if it is not allowed, or if another path would make it a cycle."""
        gain = self.gains[child, parent] + self.gains[parent, child]
        if gain == -np.inf or np.count_nonzero(self.arcs[child] & self.reaches[parent]) > 1:
            return None
        return Change("reverse", parent, child, float(gain))

    def best(self, tabu: Collection[Change] = ()) -> Change | None:
        """Of the changes between other pairs of variables than those of `tabu`. A tie goes to the first by name."""
        gains = np.where(self.reaches, -np.inf, self.gains)
        barred = {pair for _, a, b, _ in tabu for pair in ((a, b), (b, a))}
        for pair in barred:
            gains[pair] = -np.inf
        child, parent = divmod(int(gains.argmax()), len(gains))
        best = Change("remove" if self.arcs[child, parent] else "add", parent, child, float(gains[child, parent]))
        children, parents = np.divmod(np.flatnonzero(self.arcs), len(gains))
        turned = gains[children, parents] + self.gains[parents, children]
        for i in np.argsort(-turned, kind="stable").tolist():
            if turned[i] <= best.gain:
                break
            if change := self.reversal(int(parents[i]), int(children[i])):
                return change
        return best if best.gain > -np.inf else None

    def make(self, change: Change, reason: Reason) -> Move:
        kind, parent, child, gain = change
        (self._link if kind == "add" else self._unlink)(parent, child)
        self._rescore(child)
        if kind == "reverse":
            self._link(child, parent)
            self._rescore(parent)
        self.height += gain
        return Move(kind, (self.scorer.names[parent], self.scorer.names[child]), gain, reason)
