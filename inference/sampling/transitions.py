"""A tiny model's Markov chain as a matrix, worked out from the sampler's own updates."""

import math
from functools import cached_property, reduce

import numpy as np

from inference.errors import TooLarge
from inference.exact.potential import probabilities
from inference.factor import Table
from inference.sampling.kernel import Kernel
from inference.sampling.metropolis import DirectDraw, Move
from inference.sampling.steps import Assignment
from inference.sampling.terms import widths

MOST_ASSIGNMENTS = 2**14
MOST_STATES = 64


class Transitions:
    """Over the possible assignments to the variables that the chain updates: the columns of `states`."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.variables = kernel, kernel.core
        sizes = [kernel.target.sizes[v] for v in self.variables]
        too_large = TooLarge(f"The transition matrix is shown for chains of up to {MOST_STATES} states.")
        if (count := math.prod(sizes)) > MOST_ASSIGNMENTS:
            raise too_large
        states = kernel.target.blank(count)
        states[self.variables] = np.indices(sizes).reshape(len(sizes), count)
        logs = sum((term(states) for term in kernel.terms), np.zeros(count))
        if np.count_nonzero(possible := logs > -np.inf) > MOST_STATES:
            raise too_large
        self.states, self.posterior = states[:, possible], probabilities(logs[possible])
        self.updates = [self._matrix(update) for update in kernel.updates]
        """Each has the probability of going from the state of its row to that of its column."""

    def _matrix(self, update: DirectDraw | Move) -> Table:
        count = self.states.shape[1]
        source, destination = self.states.repeat(count, 1), np.tile(self.states, count)
        others = [v for v in self.variables if v not in update.variables]
        chance, moving = (source[others] == destination[others]).all(axis=0).astype(float), source.copy()
        for variable, ends in (update.proposal if isinstance(update, Move) else update).choices(moving):
            chance *= np.take_along_axis(widths(ends), destination[[variable]], 0)[0]
            moving[variable] = destination[variable]
        if not isinstance(update, Move):
            return chance.reshape(count, count)
        moves = (chance * update.acceptance(update.log_weight(source), update.log_weight(destination))).reshape(
            count, -1
        )
        return moves + np.diag(np.maximum(1 - moves.sum(axis=1), 0))  # A rejected move stays where it is.

    @cached_property
    def random_update(self) -> Table:
        return np.mean(self.updates, axis=0)

    @cached_property
    def sweep(self) -> Table:
        factors = self.updates if self.kernel.order == "cyclic" else [self.random_update] * len(self.updates)
        return reduce(np.matmul, factors, np.eye(self.states.shape[1]))

    @cached_property
    def limits(self) -> Table:
        """A row for each start: the stationary distribution that the chain settles into."""
        power = self.sweep
        for _ in range(80):
            power = power @ power
            power /= power.sum(axis=1, keepdims=True)
        return power

    @property
    def classes(self) -> int:
        """The number of sets of states that the chain cannot leave. A sound sampler has one."""
        return len(np.unique(self.limits > 0, axis=0))

    def index(self, states: Assignment) -> int:
        return int((self.states[self.variables] == states[self.variables, None]).all(axis=0).argmax())
