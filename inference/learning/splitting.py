"""Cases set aside to test on."""

from dataclasses import replace

import numpy as np

from inference.errors import Refusal
from inference.factor import Table
from inference.learning.dataset import Dataset

_MOST_DEALT = 10**9
"""NumPy's limit. Of more cases, each is held out by a toss of its own."""
_MOST_IN_A_ROW = 2**53


def split(data: Dataset, share: float, seed: int = 1) -> tuple[Dataset, Dataset]:
    """The cases to learn from, and that share of them held out at random.

    A row that stands for several cases is split case by case. A weight of 2.4 counts as three cases of 0.8.
    """
    if not 0 < share < 1:
        raise Refusal("The share that is held out must be between 0 and 1.")
    cases = np.ceil(np.minimum(data.row_weights, _MOST_IN_A_ROW)).astype(np.int64)
    total, rng = round(cases.sum(dtype=float)), np.random.default_rng([seed, 2])
    if total < 2:
        raise Refusal("It takes two cases or more to hold some out.")
    if total < _MOST_DEALT:
        held = rng.multivariate_hypergeometric(cases, min(max(round(share * total), 1), total - 1))
    else:
        held = rng.binomial(cases, share)
    each = data.row_weights / np.maximum(cases, 1)
    return _weighted(data, (cases - held) * each), _weighted(data, held * each)


def _weighted(data: Dataset, weights: Table) -> Dataset:
    return (data if data.weights is None else replace(data, weights=weights)).take(weights > 0)
