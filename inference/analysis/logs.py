"""Sums, differences and shares of numbers that are held as logarithms."""

import numpy as np
from numpy.typing import NDArray

from inference.exact.potential import FLOOR, log
from inference.factor import Table

Integers = NDArray[np.intp]

ROUNDING = 1e-12
"""Logarithms closer than this are taken to be equal: rounding alone could part them so far."""


def share(logs: Table) -> Table:
    """A / (A + B), from ln A and ln B on the first axis. NaN where both are zero."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.exp(-np.logaddexp(0, logs[1] - logs[0])))


def log_add(first: Table, second: Table) -> Table:
    """As `np.logaddexp`, but several times faster on long arrays."""
    high = np.maximum(first, second)
    return np.asarray(high + np.log1p(np.exp(np.minimum(first, second) - np.maximum(high, FLOOR))))


def log_difference(first: Table, second: Table, rounding: float) -> tuple[Table, Table]:
    """The sign of exp(first) - exp(second), and the logarithm of its size."""
    with np.errstate(invalid="ignore"):
        gap = first - second
        gap = np.where(np.abs(gap) > rounding, gap, 0.0)
    return np.sign(gap), np.maximum(first, second) + log(-np.expm1(-np.abs(gap)))


def log_sums(logs: Table, lengths: Integers) -> tuple[Table, Table]:
    """In runs of these lengths along the last axis: each run's sum, and for each term the sum of the others."""
    starts = np.cumsum(lengths) - lengths

    def scaled(terms: Table) -> tuple[Table, Table, Table]:
        peaks = np.maximum(np.maximum.reduceat(terms, starts, -1), FLOOR)
        ratios = np.exp(terms - peaks.repeat(lengths, -1))
        return peaks, ratios, np.add.reduceat(ratios, starts, -1)

    peaks, ratios, totals = scaled(logs)
    remainders = totals.repeat(lengths, -1) - ratios
    # Taking away a term that is most of its sum would cancel, so the others are added up afresh without it.
    dominant = remainders < ratios / 2
    lower_peaks, _, lower_totals = scaled(np.where(dominant, -np.inf, logs))
    afresh = (lower_peaks + log(lower_totals)).repeat(lengths, -1)
    return peaks + log(totals), np.where(dominant, afresh, peaks.repeat(lengths, -1) + log(remainders))
