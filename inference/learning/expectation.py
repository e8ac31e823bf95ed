"""EM's E step: what the cases are expected to count, gaps and all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.exact.batch import Batch
from inference.factor import Table
from inference.learning.dataset import GAP, Dataset, Indices
from inference.model import Model

CHUNK_STATES = 4_000_000
"""Rows become findings a few at a time: about so many numbers."""


class Expectation(NamedTuple):
    counts: dict[str, Table]
    """Shaped like the tables. Impossible cases add nothing."""
    log_likelihoods: Table
    """Of one case of each row."""


def findings(model: Model, data: Dataset) -> dict[str, Table]:
    """The rows as a `Batch` takes them. A gap is no finding."""
    found = {}
    for name in filter(data.codes.__contains__, model.variables):
        codes = data.codes[name]
        found[name] = ((np.arange(len(model.variables[name]))[:, None] == codes) | (codes == GAP)).astype(float).T
    return found or {name: np.ones((len(data), len(model.variables[name]))) for name in list(model.variables)[:1]}


def merged(data: Dataset) -> tuple[Dataset, Indices]:
    """Equal rows as one weighted row, and the new place of each old row."""
    table = np.stack(list(data.codes.values()), axis=1)
    keys = table.view(np.dtype((np.void, table.strides[0]))).ravel()
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    kept = data.take(first)
    return Dataset(kept.variables, kept.codes, kept.rows, np.bincount(places, data.weights).astype(float)), places


def expect(model: Model, data: Dataset) -> Expectation:
    counts = {name: np.zeros(factor.table.shape) for name, factor in model.factors.items()}
    logs = []
    for chunk in _chunks(model, data):
        batch = Batch(model, findings(model, chunk))
        for name, table in batch.family_totals(np.ones(len(chunk)) if chunk.weights is None else chunk.weights).items():
            counts[name] += table
        logs.append(batch.log_z)
    return Expectation(counts, np.concatenate(logs))


def _chunks(model: Model, data: Dataset) -> Iterator[Dataset]:
    step = max(1, CHUNK_STATES // sum(map(len, model.variables.values())))
    count = -(-len(data) // step)
    for i in range(count):
        budget.report()
        yield data.take(slice(i * step, (i + 1) * step))
