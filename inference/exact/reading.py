"""Every variable's marginal from some small joint tables, with one matrix product for each table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain

import numpy as np

from inference.factor import Table


class Reader:
    """Each variable is in one of the scopes."""

    def __init__(self, sizes: Mapping[str, int], scopes: Sequence[Sequence[str]]) -> None:
        shapes = [tuple(map(sizes.__getitem__, scope)) for scope in scopes]
        indicators = {shape: _indicators(shape) for shape in set(shapes) if len(shape) > 1}
        self.indicators = list(map(indicators.get, shapes))
        first = dict(zip(chain(*scopes), accumulate(chain(*shapes), initial=0), strict=False))
        self.names = list(sizes)
        self.sizes = np.array(list(sizes.values()), int)
        self.starts = self.sizes.cumsum() - self.sizes
        shifts = (np.array(list(map(first.__getitem__, sizes)), int) - self.starts).repeat(self.sizes)
        self.rows = shifts + np.arange(len(shifts))

    def __call__(self, joints: Iterable[Table]) -> Table:
        """From weights with a row for each cell, to probabilities with a row for each state of each variable."""
        parts = [joint if sums is None else sums @ joint for sums, joint in zip(self.indicators, joints, strict=True)]
        if not parts:
            return np.zeros((0, 1))
        if (cases := max(part.shape[1] for part in parts)) > 1:
            parts = [np.broadcast_to(part, (len(part), cases)) for part in parts]
        totals = np.concatenate(parts).take(self.rows, 0)
        totals /= np.add.reduceat(totals, self.starts).repeat(self.sizes, 0)
        return totals

    def split(self, probabilities: Table) -> dict[str, Table]:
        """Those rows, variable by variable."""
        return dict(zip(self.names, np.split(probabilities, self.starts[1:]), strict=False))


def _indicators(shape: tuple[int, ...]) -> Table:
    """For each state of each variable of a table, 1 in the cells that have it."""
    cells = np.arange(math.prod(shape))
    found = np.zeros((sum(shape), len(cells)))
    firsts = np.array(list(accumulate(shape[:-1], initial=0)))
    found[firsts[:, None] + np.unravel_index(cells, shape), cells] = 1
    return found
