"""EM's E step: what the cases are expected to count, gaps and all."""

import math
from collections.abc import Iterator

import numpy as np

from inference import budget
from inference.exact.batch import Batch
from inference.factor import Table
from inference.learning.counting import log_likelihood
from inference.learning.dataset import GAP, Dataset, Indices
from inference.model import FactorGraph, Model

CHUNK_STATES = 4_000_000
"""Rows become findings a few at a time: about so many numbers."""


def findings(model: Model, data: Dataset) -> dict[str, Table]:
    """The rows as a `Batch` takes them. A gap is no finding."""
    found = {}
    for name in filter(data.codes.__contains__, model.variables):
        codes = data.codes[name]
        found[name] = ((np.arange(len(model.variables[name]))[:, None] == codes) | (codes == GAP)).astype(float).T
    return found or {name: np.ones((len(data), len(model.variables[name]))) for name in list(model.variables)[:1]}


def merged(data: Dataset) -> tuple[Dataset, Indices]:
    """Equal rows as one weighted row, and the new place of each old row."""
    table = np.stack([*data.codes.values(), np.zeros(len(data), np.int16)], axis=1)  # There may be no column.
    keys = table.view(np.dtype((np.void, table.itemsize * table.shape[1]))).ravel()
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    kept = data.take(first)
    return Dataset(kept.variables, kept.codes, kept.rows, np.bincount(places, data.weights).astype(float)), places


class Expectation:
    """For one set of arcs and cases. What no gap touches is counted once, and inference is only over the rest."""

    def __init__(self, network: Model, data: Dataset) -> None:
        self.data = data
        hidden = network.variables.keys() - data.variables.keys()
        unsure = hidden | data.gaps.keys()
        self._scopes = {name: table.scope for name, table in network.factors.items()}
        self.inferred = [name for name, scope in self._scopes.items() if not unsure.isdisjoint(scope)]
        """The tables whose counts are expected and not certain."""
        self._incomplete = np.full(len(data), bool(hidden))
        for name in data.gaps:
            self._incomplete |= data.codes[name] == GAP
        near = {name for table in self.inferred for name in self._scopes[table]}
        self._variables = [variable for name, variable in network.variables.items() if name in near]
        self._certain = {}
        if self.inferred:
            self._rows, self._places = merged(
                data.only(filter(near.__contains__, data.variables)).take(self._incomplete)
            )
            complete = data.take(~self._incomplete)
            for name in self.inferred:
                shape = network.factors[name].table.shape
                self._certain[name] = np.zeros(shape) if hidden else complete.counts(self._scopes[name])
        for name in self._scopes.keys() - self._certain.keys():
            budget.report()
            self._certain[name] = data.counts(self._scopes[name])

    def __call__(self, network: Model) -> tuple[dict[str, Table], float]:
        """The counts, shaped like the tables, and the log-likelihood of the cases under these tables."""
        counts = {name: self._certain[name].copy() for name in network.factors}
        terms = [log_likelihood(counts[name], factor.table) for name, factor in network.factors.items()]
        for batch, weights in self._batches(network):
            for name, table in batch.family_totals(weights).items():
                counts[name] += table
            terms.append(float(weights @ batch.log_z))
        return counts, math.fsum(terms)

    def impossible(self, network: Model) -> Indices:
        """The numbers of the rows that have probability zero."""
        marks = np.zeros(len(self.data), bool)
        for factor in network.factors.values():
            if self.data.variables.keys() >= set(factor.scope) and not factor.table.all():
                marks |= np.append(factor.table, 1)[self.data.cells(factor.scope)] == 0
        if logs := [batch.log_z for batch, _ in self._batches(network)]:
            marks[self._incomplete] |= np.concatenate(logs)[self._places] == -np.inf
        return self.data.rows[marks]

    def _batches(self, network: Model) -> Iterator[tuple[Batch, Table]]:
        if self.inferred:
            part = FactorGraph(self._variables, {name: network.factors[name] for name in self.inferred})
            for chunk in in_chunks(part, self._rows):
                yield Batch(part, findings(part, chunk)), chunk.row_weights


def in_chunks(model: Model, data: Dataset) -> Iterator[Dataset]:
    """The rows in order, few enough at a time for their `findings` to be small."""
    step = max(1, CHUNK_STATES // sum(map(len, model.variables.values())))
    for start in range(0, len(data), step):
        yield data.take(slice(start, start + step))
