"""Cases with their gaps filled in by draws, for structural EM."""

import math
from dataclasses import replace

import numpy as np

from inference import budget
from inference.learning.counting import counted
from inference.learning.dataset import GAP, Dataset
from inference.learning.structure.arcs import Parents
from inference.learning.structure.tally import standardised
from inference.model import BayesNet

DRAWS = 4
"""Of each case that has a gap, as far as `_CELLS` allows. Each weighs that much less."""
SWEEPS = 5
_CELLS = 2_000_000
_PIECE = 2**20


class Completion:
    """Of standardised cases whose equal rows are merged. At first each gap is drawn from its own column."""

    def __init__(self, data: Dataset, rng: np.random.Generator) -> None:
        weights, has_gap = data.row_weights, np.any([data.codes[name] == GAP for name in data.gaps], axis=0)
        room = max(int(has_gap.sum()), _CELLS // len(data.variables))
        rate = 2.0 ** math.floor(math.log2(min(DRAWS, room / weights[has_gap].sum())))
        copies = np.where(has_gap, np.ceil(weights * rate), 1).astype(np.intp)
        copied = standardised(replace(data, weights=weights / copies).take(np.repeat(np.arange(len(data)), copies)))
        self._rng, self._copied = rng, copied
        self._codes = {name: codes.copy() for name, codes in copied.codes.items()}
        self._gaps = {name: np.flatnonzero(copied.codes[name] == GAP) for name in copied.gaps}
        for name, rows in self._gaps.items():
            shares = counted([data.variables[name]], {}, data, 0).factors[name].table
            self._codes[name][rows] = rng.choice(len(shares), len(rows), p=shares)

    @property
    def data(self) -> Dataset:
        """Until they are drawn again."""
        return replace(self._copied, codes=self._codes)

    def redraw(self, parents: Parents) -> None:
        """Stochastic EM under these arcs: count the tables, then draw each gap given the rest of its row."""
        for _ in range(SWEEPS):
            network = counted(self._copied.variables.values(), parents, self.data, 1)
            for name in self._gaps:
                budget.report()
                self._draw(network, name)

    def _draw(self, network: BayesNet, name: str) -> None:
        factors = [network.factors[table] for table in (name, *network.children[name])]
        tables = [np.moveaxis(np.log(factor.table), factor.scope.index(name), -1) for factor in factors]
        states = len(network.variables[name])
        for start in range(0, len(self._gaps[name]), _PIECE // states):
            rows = self._gaps[name][start : start + _PIECE // states]
            logs = self._rng.gumbel(size=(len(rows), states))  # The largest sum is then a draw.
            for factor, table in zip(factors, tables, strict=True):
                logs += table[tuple(self._codes[other][rows] for other in factor.scope if other != name)]
            self._codes[name][rows] = logs.argmax(axis=1)
