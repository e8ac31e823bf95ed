"""The target as a function of one table entry x. It is A / (A + B), and both weights are linear in x."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from inference.analysis.logs import log_add, share
from inference.factor import Table


def weights_at(x: Table, base: Table, slope: Table, in_row: ArrayLike) -> Table:
    """(1 - x) base + x slope for an entry in a CPT's row, and base + x slope for one that moves alone."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return log_add(base + np.where(in_row, np.log1p(-x), 0.0), slope + np.log(x))


@dataclass(frozen=True, eq=False)
class Curve:
    """Call it with values of the entry. It gives NaN where the evidence is impossible or the entry cannot be."""

    base: Table
    slope: Table
    in_row: bool
    """Whether the entry is a probability, which stops at 1. A factor's entry has no upper end."""
    level: float | None = None
    """The target, if the entry does not move it."""

    def __call__(self, values: ArrayLike) -> Table:
        x = np.asarray(values, dtype=float)
        p = share(weights_at(x.ravel(), self.base[:, None], self.slope[:, None], self.in_row))
        if self.level is not None:
            p[~np.isnan(p)] = self.level
        return p.reshape(x.shape)[()]
