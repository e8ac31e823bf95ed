"""The tally of Markov chains: frequencies, error bars from how the chains differ, and split R-hat."""

import math

import numpy as np
from numpy.typing import NDArray

from inference.factor import Table
from inference.sampling.chains import Chains
from inference.sampling.estimate import COMMON, Z_95, Batch, Estimate, effective_samples, interval, student

R_HAT_LIMIT = 1.05
PIECES = 32
"""Error bars compare at least this many stretches of chain: whole chains, or parts of them if they are few."""
FEWEST_SWEEPS = 20

Counts = NDArray[np.int64]


class ChainTally:
    """Keeps each chain's counts now and at a few evenly spaced earlier sweeps, however long the run."""

    def __init__(self, chains: Chains) -> None:
        self.chains, self.target = chains, chains.kernel.target
        self.counts = np.zeros((chains.count, self.target.starts[-1]), np.int64)
        self.cells = self.target.starts[:-1, None] + self.counts.shape[1] * np.arange(chains.count)
        self.sweeps, self.accepted = 0, 0.0
        self.parts = -(-PIECES // chains.count)
        self.marks: dict[int, Counts] = {}
        self.spacing = 1

    def add(self, batch: Batch) -> None:
        np.add.at(self.counts.reshape(-1), (self.cells + batch.states).ravel(), 1)
        self.sweeps += 1
        if batch.acceptance is not None:
            self.accepted += float(batch.acceptance.sum())
        if self.sweeps % self.spacing == 0:
            self.marks[self.sweeps] = self.counts.copy()
            if len(self.marks) == max(4, 2 * self.parts):
                self.spacing *= 2
                self.marks = {sweep: counts for sweep, counts in self.marks.items() if sweep % self.spacing == 0}

    def _spread(self, parts: int) -> tuple[Table, int]:
        """With each chain cut in about that many pieces: their sum of n (mean - grand mean)², and their number."""
        cuts = {min(self.marks, key=lambda sweep: abs(sweep - i * self.sweeps / parts)) for i in range(1, parts)}
        ends = sorted(cuts | {self.sweeps})
        mean = self.counts.mean(axis=0) / self.sweeps
        total, start, before = np.zeros_like(mean), 0, np.zeros((), np.int64)
        for end in ends:
            counts = self.marks.get(end, self.counts)
            total += np.square(counts - before - (end - start) * mean).sum(axis=0) / (end - start)
            start, before = end, counts
        return total, len(ends) * self.chains.count

    def _r_hats(self, spread: Table) -> Table:
        """Gelman and Rubin's statistic for each state, with every chain split in two."""
        between, halves = self._spread(2)
        kept = self.sweeps * self.chains.count
        within, length = np.maximum(kept * spread - between, 0) / (kept - halves), kept / halves
        ratio = np.divide(between / (halves - 1), within, out=np.full_like(within, np.inf), where=within > 1e-12)
        return np.where(spread >= COMMON, np.sqrt((length - 1 + ratio) / length), 0.0)

    def estimate(self, partial: Batch) -> Estimate:
        """From the sweeps added, and some chains' samples of the next."""
        totals = self.counts.sum(axis=0)
        samples = self.sweeps * self.chains.count + len(partial.log_weights)
        extra = np.bincount((partial.states + self.target.starts[:-1, None]).ravel(), minlength=len(totals))
        p = (totals + extra) / samples
        variance, z, r_hats = p * (1 - p) / samples, Z_95, None
        if self.sweeps >= 2:
            between, pieces = self._spread(self.parts)
            variance = np.maximum(between / (pieces - 1) / samples, variance)
            z = student(z, pieces - 1)
        if self.sweeps >= 4:
            mean = totals / (self.sweeps * self.chains.count)
            r_hats = self._r_hats(mean * (1 - mean))
        effective = effective_samples(p, variance, samples)
        acceptance = None if partial.acceptance is None else (self.accepted + float(partial.acceptance.sum())) / samples
        r_hat = None if r_hats is None else float(r_hats.max(initial=0)) or 1.0
        lower, upper = interval(p, variance, effective, z)
        return Estimate(p, lower, upper, acceptance, effective, r_hat, None, self._problem(r_hats))

    def _problem(self, r_hats: Table | None) -> str:
        """Error bars come from how chains differ, so they mean nothing until the chains are known to mix."""
        if self.chains.lag:
            return ""  # The pilot saw them mix. While they are short, R-hat is high all the same.
        if r_hats is None or self.sweeps < FEWEST_SWEEPS:
            return "The chains are too short yet to tell whether they agree."
        if (worst := r_hats.max(initial=0)) <= R_HAT_LIMIT:
            return ""
        name, _ = self.target.state_at(int(r_hats.argmax()))
        figure = f"{worst:.2f}" if math.isfinite(worst) else "infinite"
        who = "chains disagree" if self.chains.count > 1 else "chain’s two halves disagree"
        return f"The {who} about “{name}”: R-hat is {figure}, and should be below {R_HAT_LIMIT}."
