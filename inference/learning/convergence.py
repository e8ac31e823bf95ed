"""Cases stream from a known Bayes net, and the tables that are learned from them are held against its own."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inference.errors import TooLarge
from inference.exact.batch import Batch
from inference.factor import Table
from inference.learning import dirichlet
from inference.learning.counting import estimate
from inference.learning.dataset import Indices
from inference.model import Model
from inference.runs import Run
from inference.sampling.proposals import likelihood_weighting
from inference.sampling.target import Target
from inference.sampling.terms import Rows, States, Uniforms, generator

MOST_ENTRIES = 1_000_000
"""Every keyframe reads them all."""
WEIGHING_CASES = 100_000
MOST_CHECKED = 1_200
"""An interval takes some microseconds to find, so a large network has only so many of its entries checked."""
_BLOCK, _BLOCK_CELLS = 4096, 4_000_000
_MILESTONES, _KEPT_COUNTS = 24, 600_000
"""For each power of ten, the counts are kept so many times, or as often as so many numbers allow."""


class Truth:
    """The network, with the entries of all its tables in one flat array. Tables of one width lie side by side."""

    def __init__(self, model: Model) -> None:
        if model.cells > MOST_ENTRIES:
            raise TooLarge(f"The tables have {model.cells:,} entries; the limit for watching them is {MOST_ENTRIES:,}.")
        self.model, self._forward = model, likelihood_weighting(Target(model, {}))
        self.places: dict[str, slice] = {}
        self._widths: dict[int, slice] = {}
        end = 0
        for name in sorted(model.variables, key=lambda name: len(model.variables[name])):
            width, start, end = len(model.variables[name]), end, end + model.factors[name].table.size
            self.places[name] = slice(start, end)
            self._widths[width] = slice(self._widths.get(width, self.places[name]).start, end)
        numbers = self._forward.target.numbers
        self._finders = [Rows([numbers[n] for n in cpt.scope], cpt.table.shape) for cpt in model.factors.values()]
        self.entries = np.concatenate([model.factors[name].table.ravel() for name in self.places])
        self.joint, self.is_exact = self._joint()
        """For each entry, P(parents, child). If that is not exact, P(parents) is its share of other cases."""
        self.checked, self.checkable, self.extreme = self._to_check()

    def __deepcopy__(self, _: object) -> Self:
        return self

    def table(self, flat: Table, name: str) -> Table:
        """That variable's part of a flat array, with a row for each state of its parents."""
        return flat[self.places[name]].reshape(-1, len(self.model.variables[name]))

    def rows(self, flat: Table) -> Iterator[Table]:
        """All rows of a flat array, those of one width at a time."""
        return (flat[place].reshape(-1, width) for width, place in self._widths.items())

    def draw(self, uniforms: Uniforms) -> tuple[States, NDArray[np.int32]]:
        """A block of cases, as columns: each variable's state, and the entry of its table that this adds to."""
        states = self._forward.draw(min(_BLOCK, _BLOCK_CELLS // len(self.places)), uniforms).states
        cells = np.empty(states.shape, np.int32)
        for row, name, find in zip(cells, self.model.factors, self._finders, strict=True):
            np.add(find(states), self.places[name].start, out=row, dtype=np.int32)
        return states, cells

    def learned(self, counts: Table, pseudocount: float) -> Table:
        return np.concatenate([estimate(rows, pseudocount).ravel() for rows in self.rows(counts)])

    def divergences(self, learned: Table) -> Table:
        """Each entry's term of KL(true ‖ learned), in nats. It is infinite where what can happen is learned as 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.joint > 0, self.joint * np.log(self.entries / learned), 0.0)

    def _joint(self) -> tuple[Table, bool]:
        try:
            families = Batch(self.model, {}).families
        except TooLarge:
            other = Counting(self, np.random.SeedSequence(0, spawn_key=[1]))  # No run has this seed.
            other.advance(WEIGHING_CASES)
            reached = [np.repeat(rows.sum(1), rows.shape[1]) for rows in self.rows(other.counts)]
            return np.concatenate(reached) / WEIGHING_CASES * self.entries, False
        return np.concatenate([families[name].ravel() for name in self.places]), True

    def _to_check(self) -> tuple[Indices, int, int]:
        """The entries to hold against their intervals, how many they stand for, and how many are 0 or 1.

        A central interval never holds 0 or 1, and a row that cannot occur is never learned. Of a row with two entries,
        the second says nothing new.
        """
        wanted = np.concatenate(
            [
                np.outer(rows.any(1), np.arange(rows.shape[1]) < (rows.shape[1] if rows.shape[1] > 2 else 1)).ravel()
                for rows in self.rows(self.joint)
            ]
        )
        inner = np.flatnonzero(wanted & (self.entries > 0) & (self.entries < 1))
        picked = np.random.default_rng(0).permutation(inner)[:MOST_CHECKED]
        return np.sort(picked), len(inner), int(wanted.sum()) - len(inner)


class Checked(NamedTuple):
    """Some entries: their true values, their estimates, and their 95% credible intervals."""

    true: Table
    learned: Table
    low: Table
    high: Table

    @property
    def inside(self) -> NDArray[np.bool_]:
        return (self.low <= self.true) & (self.true <= self.high)


class Counting(Run):
    """It keeps counts and not estimates, so one run serves every pseudocount."""

    def __init__(self, truth: Truth, seed: int | np.random.SeedSequence) -> None:
        self.truth, self._uniforms = truth, generator(seed)
        self.counts = np.zeros(len(truth.entries))
        self._states, self._cells, self._used = np.empty((0, 0), np.int16), np.empty((0, 0), np.int32), 0
        each = min(max(_KEPT_COUNTS // len(self.counts), 1), _MILESTONES)
        self._milestones = np.unique(np.round(10 ** (np.arange(15 * each) / each))).astype(np.int64)
        self._passed: list[NDArray[np.float32]] = []
        self._curve: tuple[float, list[float]] = (math.nan, [])

    @property
    def latest(self) -> dict[str, int]:
        """Each variable's state in the last case."""
        states = self._states[:, self._used - 1].tolist() if self.samples else ()
        return dict(zip(self.truth.model.variables, states, strict=bool(states)))

    def _draw(self, count: int) -> None:
        done, end = self.samples, self.samples + count
        while done < end:
            if self._used == self._cells.shape[1]:  # Whole blocks, so that the calls' sizes change no case.
                (self._states, self._cells), self._used = self.truth.draw(self._uniforms), 0
            milestone = int(self._milestones[len(self._passed)])
            cells = self._cells[:, self._used : self._used + min(end, milestone) - done]
            self.counts += np.bincount(cells.ravel(), minlength=len(self.counts))
            self._used, done = self._used + cells.shape[1], done + cells.shape[1]
            if done == milestone:
                self._passed.append(self.counts.astype(np.float32))

    def divergence(self, pseudocount: float, counts: Table | None = None) -> float:
        """KL(true ‖ learned) over the joint distribution, in nats."""
        learned = self.truth.learned(self.counts if counts is None else counts, pseudocount)
        return max(float(self.truth.divergences(learned).sum()), 0.0)

    def history(self, pseudocount: float) -> tuple[Table, Table]:
        """Numbers of cases up to the present, and the divergence at each."""
        if self._curve[0] != pseudocount:
            self._curve = pseudocount, []
        curve = self._curve[1]
        curve += [self.divergence(pseudocount, counts.astype(float)) for counts in self._passed[len(curve) :]]
        if not self.samples:
            return np.empty(0), np.empty(0)
        cases = np.append(self._milestones[: len(curve)], self.samples).astype(float)
        return cases, np.append(curve, self.divergence(pseudocount))

    def check(self, pseudocount: float) -> Checked:
        """Of the entries that the truth picks."""
        truth = self.truth
        pairs = [np.stack(dirichlet.beta(rows, pseudocount), -1).reshape(-1, 2) for rows in truth.rows(self.counts)]
        low, high = dirichlet.interval(np.concatenate(pairs)[truth.checked], 0)
        learned = truth.learned(self.counts, pseudocount)
        return Checked(truth.entries[truth.checked], learned[truth.checked], low[:, 0], high[:, 0])
