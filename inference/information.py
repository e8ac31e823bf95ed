"""Entropy and mutual information, in bits. Zero times its logarithm counts as zero."""

import math

import numpy as np
from numpy.typing import ArrayLike

from inference.factor import Table

_ROUNDING = 1e-11
"""A cell within this of the product of its marginals, relatively, is taken to equal it."""
_SERIES = 1e-4
"""Below this, a cell's excess over that product is too small for the closed form to keep its digits."""


def entropy(p: ArrayLike) -> float:
    """Of a distribution of any shape."""
    return float(entropies(np.ravel(p)))


def mutual_information(joint: ArrayLike) -> float:
    """Between the two axes of a joint distribution."""
    return float(mutual_informations(np.asarray(joint, dtype=float)))


def entropies(p: Table) -> Table:
    """Of each distribution along the last axis."""
    with np.errstate(divide="ignore", invalid="ignore"):
        # A state that is all but certain rounds to 1, so its logarithm comes from what the others leave.
        likely = p > 0.75
        rest = np.where(likely, 0, p).sum(-1, keepdims=True)
        logs = np.where(likely, np.log1p(-rest), np.log(p))
        return np.asarray(np.where(p == 0, 0, -p * logs).sum(-1) / math.log(2) + 0.0)


def mutual_informations(joint: Table) -> Table:
    """Of each distribution over the last two axes.

    With q the product of the marginals, it adds up p ln(p / q) - p + q. The last two terms cancel in the sum, and
    they keep every cell from being negative, so a tiny total is not lost between large terms.
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        joint = joint / joint.sum((-2, -1), keepdims=True)
        rows, columns = joint.sum(-1, keepdims=True), joint.sum(-2, keepdims=True)
        product = rows * columns
        excess = joint / rows / columns - 1
        logs = np.where(np.abs(excess) < 0.5, np.log1p(excess), np.log(joint / rows) - np.log(columns))
        series = product * excess**2 * (1 / 2 - excess / 6 + excess**2 / 12)
        cells = np.where(np.abs(excess) < _SERIES, series, joint * logs - (joint - product))
        cells = np.where(joint == 0, product, np.where(np.abs(excess) < _ROUNDING, 0, cells))
    return np.asarray(cells.sum((-2, -1)) / math.log(2))
