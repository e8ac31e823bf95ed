"""Markov chains: a pilot run settles their blocks, number and burn-in; then they give a batch for each sweep."""

from functools import cached_property

import numpy as np

from inference import budget
from inference.sampling.adaptive.pilot import pilot
from inference.sampling.adaptive.starts import Starts
from inference.sampling.adaptive.ties import why_stuck
from inference.sampling.estimate import Batch
from inference.sampling.kernel import Kernel
from inference.sampling.settings import Settings
from inference.sampling.target import Target
from inference.sampling.terms import Uniforms

MOST_CHAINS = 256
FEWEST_CHAINS = 32
CHAIN_CELLS = 2**20
ALWAYS_ALLOWED = 128 * budget.MIB
"""The memory limit is meant for exact inference, so a low one does not stop an ordinary run of chains."""
SLOW_BURN_IN = 256


def _affordable(kernel: Kernel) -> int:
    each = int(kernel.target.starts[-1]) + sum(update.width for update in kernel.updates)
    return min(max(CHAIN_CELLS // max(each, 1), FEWEST_CHAINS), MOST_CHAINS)


class Chains:
    """Everything about a run of chains but its random numbers."""

    def __init__(self, target: Target, settings: Settings, metropolis: bool) -> None:
        textbook, self.starts = Kernel(target, metropolis, settings.order), Starts(target)
        self._pilot = pilot(textbook, self.starts, max(_affordable(textbook), 2 * FEWEST_CHAINS), settings.blocks)
        self.kernel, self.lag = self._pilot.kernel, self._pilot.lag
        # More chains cost less for each sample, but each must run long enough to be compared with the others.
        automatic = min(_affordable(self.kernel), 4096 // self.lag) if self.lag else FEWEST_CHAINS
        self.count, self.thinning = settings.chains or automatic, settings.thinning
        self.burn_in = (4 * self.lag if self.lag else SLOW_BURN_IN) if settings.burn_in is None else settings.burn_in
        widest = max((update.width for update in self.kernel.updates), default=0)
        if (size := self.count * (64 * int(target.starts[-1]) + 24 * widest)) > ALWAYS_ALLOWED:
            budget.check(size, f"Running {self.count:,} chains")

    @cached_property
    def stuck(self) -> str:
        """Why chains that move one variable at a time do not mix; empty if they do, or move in blocks."""
        kernel, lag, sticky, states = self._pilot
        return "" if lag or kernel.blocks else why_stuck(kernel.target, sticky, states)


class Sweeps:
    """Each batch is the next kept sweep of every chain. A call that is cancelled can be made again."""

    def __init__(self, chains: Chains, uniforms: Uniforms) -> None:
        self.chains, self.uniforms = chains, uniforms
        self.states = chains.starts.scattered(chains.count, uniforms)
        self.owed = chains.burn_in + chains.thinning

    def __call__(self) -> Batch:
        kernel = self.chains.kernel
        while self.owed > 1:
            budget.report()
            kernel.sweep(self.states, self.uniforms)
            self.owed -= 1
        accepted = kernel.sweep(self.states, self.uniforms)
        kernel.finish(self.states, self.uniforms)
        self.owed = self.chains.thinning
        acceptance = accepted / len(kernel.updates) if kernel.metropolis and kernel.updates else None
        return Batch(self.states.copy(), np.zeros(self.chains.count), acceptance)
