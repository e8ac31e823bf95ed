"""What simple runs share: a count of samples, and tallies that stay small however long they run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference import budget

Array = NDArray[np.floating]

# The sample counts at which a running mean is remembered: evenly spaced on a log axis.
MILESTONES = np.unique(np.round(10 ** np.arange(0, 15, 1 / 24))).astype(np.int64)


class Run(ABC):
    """A seed gives the same result however the samples are split over calls to `advance`."""

    batch = 8192
    samples = 0

    @property
    def settled(self) -> bool:
        """Whether more samples would change nothing."""
        return False

    def advance(self, count: int) -> None:
        for done in range(0, count, self.batch):
            size = min(self.batch, count - done)
            self._draw(size)
            self.samples += size
            budget.report((done + size) / count)

    @abstractmethod
    def _draw(self, count: int) -> None:
        """Take `count` more samples, using the same random numbers for each as a smaller batch would."""


R = TypeVar("R", bound=Run)


class Together(Run, Generic[R]):
    """Several runs kept level, for comparison."""

    def __init__(self, *runs: R) -> None:
        self.runs = runs

    @property
    def settled(self) -> bool:
        return all(run.settled for run in self.runs)

    def _draw(self, count: int) -> None:
        for run in self.runs:
            run.advance(count)


class Clock(Run):
    """Only counts, for a picture that is a function of time."""

    def _draw(self, count: int) -> None:
        pass


def running_sums(total: Array, values: Array) -> Array:
    """The total after each row of `values`. Rows are added one by one, so rounding does not depend on the batches."""
    return np.cumsum(np.concatenate([total[None], values]), axis=0)[1:]


class Mean:
    """The running mean of numbers or arrays, with its standard error and its history."""

    def __init__(self, *shape: int, about: ArrayLike = 0.0) -> None:
        """Squares are taken `about` a value near the mean, if one is known, so that a small spread keeps its digits."""
        self.count, self.about = 0, np.asarray(about)
        self.total, self.squares = np.zeros(shape), np.zeros(shape)
        self._passed = np.empty((0, 2, *shape))

    def add(self, values: Array) -> None:
        sums = running_sums(self.total, values), running_sums(self.squares, (values - self.about) ** 2)
        passed = MILESTONES[len(self._passed) : np.searchsorted(MILESTONES, self.count + len(values), "right")]
        self._passed = np.concatenate([self._passed, np.stack([one[passed - self.count - 1] for one in sums], 1)])
        self.total, self.squares = (one[-1].copy() for one in sums)
        self.count += len(values)

    @property
    def value(self) -> Array:
        return ratio(self.total, self.count)

    @property
    def standard_error(self) -> Array:
        return self._error(self.count, self.total, self.squares)

    def _error(self, count: int | Array, total: Array, squares: Array) -> Array:
        spread = np.maximum(ratio(squares, count) - (ratio(total, count) - self.about) ** 2, 0)
        return np.sqrt(ratio(spread, count - 1))

    @property
    def effective_size(self) -> Array:
        """How many equal weights would be worth as much as the values added. Their squares must be about 0."""
        return np.nan_to_num(ratio(self.total**2, self.squares))

    def history(self) -> tuple[Array, Array]:
        """Sample counts up to the present, and the mean at each."""
        counts, totals, _ = self._history()
        return counts.ravel(), totals / counts

    def error_history(self) -> Array:
        """The standard error at the same counts."""
        return self._error(*self._history())

    def _history(self) -> tuple[Array, Array, Array]:
        counts, sums = MILESTONES[: len(self._passed)].astype(float), self._passed
        if self.count:
            counts, sums = np.append(counts, self.count), np.concatenate([sums, [[self.total, self.squares]]])
        return counts.reshape(-1, *[1] * self.total.ndim), sums[:, 0], sums[:, 1]


class Histogram:
    """Counts in equal bins. Values outside the range count towards the total only."""

    def __init__(self, low: float, high: float, bins: int = 40) -> None:
        self.edges = np.linspace(low, high, bins + 1)
        self.counts = np.zeros(bins)
        self.total = 0.0

    def add(self, values: Array, weights: Array | None = None) -> None:
        self.counts += np.histogram(values, len(self.counts), (self.edges[0], self.edges[-1]), weights=weights)[0]
        self.total += len(values) if weights is None else weights.sum()

    @property
    def heights(self) -> Array:
        """The bars on the scale of a density."""
        return self.counts / (self.total or 1) / np.diff(self.edges)

    def distance(self, cdf: Callable[[Array], Array]) -> float:
        """The share of the samples that would have to change bins to match this distribution."""
        return float(np.abs(ratio(self.counts, self.total) - np.diff(cdf(self.edges))).sum() / 2)


class Recent:
    """The latest rows of a stream, oldest first."""

    def __init__(self, size: int, *shape: int) -> None:
        self.size = size
        self.rows: Array = np.empty((0, *shape))

    def add(self, rows: Array) -> None:
        self.rows = np.concatenate([self.rows, rows[-self.size :]])[-self.size :]


def ratio(top: ArrayLike, bottom: ArrayLike) -> Array:
    """A quotient that is NaN, "no estimate yet", where there is nothing to divide by."""
    return np.divide(top, np.where(np.greater(bottom, 0), bottom, np.nan))
