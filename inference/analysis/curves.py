"""The target as a function of one table entry x. It is A / (A + B), where A and B are both linear in x.

A is the weight of the evidence with the target's state, and B its weight with any other. An array named for a weight
has the logarithms of A and B on its first axis, so nothing underflows and a probability near 1 keeps its digits.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from inference.exact.potential import log
from inference.factor import Table

ROUNDING = 1e-12
"""Logarithms closer than this are taken to be equal: rounding alone could part them so far."""


def share(weights: Table) -> Table:
    """A / (A + B). NaN where both are zero."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.exp(-np.logaddexp(0, weights[1] - weights[0])))


def log_difference(first: Table, second: Table, rounding: float = ROUNDING) -> tuple[Table, Table]:
    """The sign of exp(first) - exp(second), and the logarithm of its size."""
    with np.errstate(invalid="ignore"):
        gap = first - second
        gap = np.where(np.abs(gap) > rounding, gap, 0.0)
    return np.sign(gap), np.maximum(first, second) + log(-np.expm1(-np.abs(gap)))


def weights_at(x: Table, base: Table, slope: Table, in_row: ArrayLike) -> Table:
    """(1 - x) base + x slope for an entry in a CPT's row, and base + x slope for one that moves alone."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.logaddexp(base + np.where(in_row, np.log1p(-x), 0.0), slope + np.log(x)))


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
