"""Tables held as logarithms, so that no product of them underflows or overflows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from inference.axes import align, combine
from inference.factor import Table

Axes = int | tuple[int, ...]

FLOOR = -1e300
"""Stands in for the logarithm of zero where it is subtracted."""


@dataclass(frozen=True, eq=False)
class Potential:
    """`name` is that of the model's factor, of the variable with the finding, or of the variable eliminated."""

    scope: tuple[str, ...]
    logs: Table
    name: str = ""
    origin: Literal["factor", "finding", "elimination"] = "elimination"

    def aligned(self, scope: Sequence[str]) -> Table:
        """The logarithms arranged to broadcast over a scope that contains this one."""
        return align(self.logs, self.scope, scope)


def product(potentials: Iterable[Potential], scope: Sequence[str], sizes: Mapping[str, int]) -> Table:
    """A new array of logarithms over `scope`."""
    return combine(np.add, (potential.aligned(scope) for potential in potentials), tuple(sizes[name] for name in scope))


def log(table: Table) -> Table:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(table))


def log_sum(logs: Table, axis: Axes) -> Table:
    """The logarithm of the sum of the numbers whose logarithms these are."""
    if logs.size <= 128 and isinstance(axis, int):
        return np.asarray(np.logaddexp.reduce(logs, axis))
    peak = np.maximum(logs.max(axis, keepdims=True), FLOOR)
    shifted = np.asarray(logs - peak)
    return np.asarray(log(np.exp(shifted, out=shifted).sum(axis)) + peak.squeeze(axis))


def probabilities(logs: Table, axis: Axes | None = None) -> Table:
    """Normalised over `axis`, or over the whole table. NaN where there is no weight at all."""
    with np.errstate(invalid="ignore"):
        weights = np.exp(logs - logs.max(axis, keepdims=True))
        return np.asarray(weights / weights.sum(axis, keepdims=True))
