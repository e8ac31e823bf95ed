"""Counts of some variables with each other variable in turn, which is where a search spends its time.

Variables are numbered in the order of their names, and every sum is exact. So no order of columns or rows shows.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.factor import Table
from inference.learning.dataset import Dataset, Indices

_MOST_LANES = 8
"""A variable with more states, its first aside, is quicker to count from its codes."""
_FULL_LANE = 255
_PIECE = 2**21
"""Numbers that are worked on at once."""


def rounded(values: Table, largest: float) -> Table:
    """To multiples of one power of two, so fine that their sums up to `largest` are just exact, in any order."""
    unit = 2.0 ** (math.frexp(largest)[1] - 52)
    return np.rint(values / unit) * unit


def standardised(data: Dataset) -> Dataset:
    """With its columns in the order of their names, and with weights that are positive and add up exactly."""
    data = data.only(sorted(data.variables))
    if data.weights is None:
        return data
    weights = rounded(data.weights, math.fsum(data.weights))
    return replace(data, weights=weights).without_empty_rows()


def occupied(keys: Indices, size: int, weights: Table | None) -> tuple[Indices, Table]:
    """Those keys below `size` that occur, and the weight of each."""
    if size > 4 * len(keys):
        found, places = np.unique(keys, return_inverse=True)
        return found, np.bincount(places, weights).astype(float)
    counts = np.bincount(keys, weights)
    found = np.flatnonzero(counts)
    return found, counts[found].astype(float)


class Tally:
    """Of standardised cases without gaps."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.names = data, list(data.variables)
        self.codes = [np.ascontiguousarray(data.codes[name]) for name in self.names]
        self.sizes = np.array([len(variable) for variable in data.variables.values()])
        is_narrow = (self.sizes > 1) & (self.sizes <= _MOST_LANES + 1)
        self.narrow, self.wide = np.flatnonzero(is_narrow), np.flatnonzero(~is_narrow)
        lanes = self.sizes[self.narrow] - 1
        self._starts, self._width = np.cumsum(lanes) - lanes, int(lanes.sum())
        self.owners = np.concatenate([self.narrow, np.repeat(self.narrow, lanes)])
        """For each count on the last axis of `crossed`, whose state it is."""
        self._weights, self._classes = np.ones(1), None
        if data.weights is not None:
            self._weights, self._classes = np.unique(data.weights, return_inverse=True)

    @property
    def bytes_needed(self) -> int:
        return len(self.data) * (self._width + 64) + 64 * min(_PIECE, len(self.data) * len(self.names))

    def _cells(self, scope: Sequence[int], kind: type = np.intp) -> NDArray[np.integer]:
        cells: NDArray[np.integer] = np.zeros(len(self.data), kind)
        for member in scope:
            cells *= int(self.sizes[member])
            cells += self.codes[member]
        return cells

    def size(self, scope: Sequence[int]) -> int:
        return math.prod(self.sizes[list(scope)].tolist())

    def counts(self, scope: Sequence[int]) -> Table:
        """Those that are not zero, in no order."""
        return occupied(self._cells(scope).astype(np.intp, copy=False), self.size(scope), self.data.weights)[1]

    def beside(self, scope: Sequence[int], others: Indices) -> Iterator[tuple[Indices, Table]]:
        """The counts of `scope` with each of `others` that are not zero, and for each count, with which."""
        if not len(others):
            return
        cells, size, step = self._cells(scope), self.size(scope), max(1, _PIECE // 8 // len(self.data))
        for start in range(0, len(others), step):
            budget.report()
            some = others[start : start + step]
            ends = np.cumsum(self.sizes[some] * size)
            keys = np.array([self.codes[other] for other in some], np.intp) * size + cells
            keys[1:] += ends[:-1, None]
            weights = None if self.data.weights is None else np.tile(self.data.weights, len(some))
            found, counts = occupied(keys.ravel(), int(ends[-1]), weights)
            yield some[np.searchsorted(ends, found, "right")], counts

    def can_cross(self, scope: Sequence[int]) -> bool:
        groups = self.size(scope) * len(self._weights)
        return self._width > 0 and groups < 2**15 and groups * len(self.owners) <= _PIECE

    def crossed(self, scope: Sequence[int]) -> Table:
        """An axis for each of `scope`, and a last one for all states of the narrow variables."""
        groups = self._cells(scope, np.int16) * len(self._weights)
        if self._classes is not None:
            groups += self._classes
        sums = self._sums(groups, self.size(scope) * len(self._weights))
        table = self._weights @ sums.reshape(-1, len(self._weights), self._width + 1)
        others = table[:, :-1]
        firsts = table[:, -1:] - np.add.reduceat(others, self._starts, axis=1)
        return np.hstack([firsts, others]).reshape(*self.sizes[list(scope)], -1)

    @cached_property
    def _lanes(self) -> NDArray[np.uint64]:
        """A row for each case and a last one of zeros. A byte is 1 for a state that holds, and the final one always.

        To add two words is then to count eight states at once.
        """
        lanes = np.zeros((len(self.data) + 1, (self._width + 8) // 8 * 8), np.uint8)
        step = max(1, _PIECE // 2 // self._width)
        for start in range(0, len(self.data), step):
            rows = slice(start, min(start + step, len(self.data)))
            held = [self.codes[v][rows] == state for v in self.narrow for state in range(1, self.sizes[v])]
            lanes[rows, : self._width] = np.array(held).T
        lanes[:-1, self._width] = 1
        return lanes.view(np.uint64)

    @cached_property
    def _totals(self) -> NDArray[np.int64]:
        return self._lanes.view(np.uint8)[:, : self._width + 1].sum(axis=0, dtype=np.int64)

    def _sums(self, groups: NDArray[np.integer], count: int) -> NDArray[np.int64]:
        """The lanes, added up over each group's rows. The largest group is what the others leave of the totals."""
        sample = groups[:: len(groups) // 512 + 1]
        largest = int(np.bincount(sample).argmax())
        rows = np.flatnonzero(groups != largest)
        sums = np.zeros((count, self._width + 1), np.int64)
        if len(rows):
            groups = groups.take(rows).astype(np.uint8 if count <= 256 else np.int16)
            order = np.argsort(groups, kind="stable")
            lengths = np.diff(
                np.searchsorted(groups.take(order), np.arange(count, dtype=groups.dtype)), append=len(rows)
            )
            sums[lengths > 0] = self._run_sums(rows.take(order), lengths[lengths > 0])
        sums[largest] = self._totals - sums.sum(axis=0)
        return sums

    def _run_sums(self, rows: Indices, lengths: Indices) -> NDArray[np.int64]:
        """Each run of `rows` is padded to whole blocks, which are so short that no byte overflows."""
        depth = min(_FULL_LANE, len(rows) // len(lengths) // 4 + 1)
        blocks = -(-lengths // depth)
        firsts = np.cumsum(blocks) - blocks
        padded = np.full(blocks.sum() * depth, len(self.data))
        padded[np.arange(len(rows)) + np.repeat(firsts * depth - np.cumsum(lengths) + lengths, lengths)] = rows
        padded = padded.reshape(-1, depth)
        words = np.empty((len(padded), self._lanes.shape[1]), np.uint64)
        step = max(1, 2**15 // depth // words.shape[1])  # So that what is gathered stays in the processor's cache.
        for start in range(0, len(padded), step):
            gathered = self._lanes.take(padded[start : start + step].T, axis=0, mode="clip")
            gathered.sum(axis=0, out=words[start : start + step])
        return np.add.reduceat(words.view(np.uint8)[:, : self._width + 1], firsts, axis=0, dtype=np.int64)
