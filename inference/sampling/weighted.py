"""A stream of independent, weighted samples, and their tally."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from inference.factor import Table
from inference.sampling.estimate import Batch, Estimate, interval
from inference.sampling.proposals import Proposal
from inference.sampling.terms import Rows, States, Uniforms

FIRST_BATCH = 128
LARGEST_BATCH = 8192
BATCH_BYTES = 2**24
GROUP_VARIABLES = 8
GROUP_CELLS = 512


class Draws:
    """Batches start small, for the sake of a first frame, and grow by a fixed rule, so that only the seed matters."""

    def __init__(self, proposal: Proposal, uniforms: Uniforms) -> None:
        self.proposal, self.uniforms, self.count = proposal, uniforms, FIRST_BATCH
        each = 2 * len(proposal.target.names) + 24 * max((step.width for step in proposal.steps), default=1)
        self.largest = min(max(BATCH_BYTES // each, FIRST_BATCH), LARGEST_BATCH)

    def __call__(self) -> Batch:
        batch = self.proposal.draw(self.count, self.uniforms)
        self.count = min(4 * self.count, self.largest)
        return batch


@lru_cache(256)
def _indicators(sizes: tuple[int, ...]) -> Table:
    """A row for each assignment to some variables, with a 1 under each state that it has."""
    return np.hstack([np.eye(size)[states.ravel()] for size, states in zip(sizes, np.indices(sizes), strict=True)])


class _Group:
    """A few variables counted as one, since counting takes the same time however many states there are."""

    def __init__(self, variables: range, sizes: Sequence[int]) -> None:
        own = tuple(sizes[v] for v in variables)
        self.rows, self.indicators = Rows(variables, own), _indicators(own) if len(own) > 1 else None

    def totals(self, states: States, weights: Table) -> Table:
        rows = self.rows(states).astype(np.intp)
        joint = np.array([np.bincount(rows, values, self.rows.count) for values in weights], float)
        return joint if self.indicators is None else joint @ self.indicators


def _groups(sizes: Sequence[int]) -> Iterator[_Group]:
    first = 0
    for end in range(1, len(sizes) + 1):
        if end == len(sizes) or end - first == GROUP_VARIABLES or math.prod(sizes[first : end + 1]) > GROUP_CELLS:
            yield _Group(range(first, end), sizes)
            first = end


@dataclass(frozen=True, eq=False)
class _Sums:
    totals: Table
    """A row of weights and a row of their squares, summed for each state and lastly over all samples."""
    scale: float = -math.inf
    """The logarithm of the largest weight so far, which is the unit of the others."""
    samples: int = 0
    positive: int = 0


class WeightedTally:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.sums = _Sums(np.zeros((2, proposal.target.starts[-1] + 1)))
        self._groups = list(_groups(proposal.target.sizes))

    def add(self, batch: Batch) -> None:
        self.sums = self._with(batch)

    def _with(self, batch: Batch) -> _Sums:
        old, (states, log_weights, _) = self.sums, batch
        samples, positive = old.samples + len(log_weights), log_weights > -np.inf
        if not (count := int(np.count_nonzero(positive))):
            return replace(old, samples=samples)
        if 2 * count < len(positive):
            states, log_weights = states.compress(positive, 1), log_weights[positive]
        states = np.ascontiguousarray(states)
        scale = max(old.scale, float(log_weights.max()))
        weights = np.exp(log_weights - scale)
        both = np.stack([weights, weights * weights])
        found = np.hstack([*(group.totals(states, both) for group in self._groups), both.sum(axis=1, keepdims=True)])
        shrink = math.exp(old.scale - scale)
        return _Sums(old.totals * [[shrink], [shrink**2]] + found, scale, samples, old.positive + count)

    def estimate(self, partial: Batch) -> Estimate:
        """From the batches added, and a part of the next."""
        sums, rejects = self._with(partial), self.proposal.rejects
        acceptance = sums.positive / sums.samples if rejects else None
        if not sums.positive:
            fate = "was accepted" if rejects else "has a weight above zero"
            problem = f"No sample of {sums.samples:,} {fate}, so there is no estimate."
            return Estimate(acceptance_rate=acceptance, effective_samples=0.0, problem=problem)
        total, square = sums.totals[:, -1].tolist()
        p, inside = np.minimum(sums.totals[0, :-1] / total, 1.0), sums.totals[1, :-1]
        variance = (inside * (1 - p) ** 2 + np.maximum(square - inside, 0) * p**2) / total**2
        effective = total**2 / square
        log_z = sums.scale + math.log(total / sums.samples) + (self.proposal.log_bound if rejects else 0.0)
        return Estimate(p, *interval(p, variance, effective), acceptance, effective, None, log_z)
