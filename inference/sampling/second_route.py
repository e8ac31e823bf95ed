"""A second opinion where exact inference is out of reach, from a sampler unlike the one that is being checked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from inference import budget
from inference.errors import NoEstimate, TooLarge
from inference.exact.potential import log_sum
from inference.factor import Table
from inference.sampling import gibbs
from inference.sampling.adaptive import lookahead
from inference.sampling.adaptive.particles import Particles, particles
from inference.sampling.chain_tally import ChainTally
from inference.sampling.chains import Chains, Sweeps
from inference.sampling.estimate import Z_95, Batch, Estimate, effective_samples, interval, student
from inference.sampling.settings import DEFAULTS
from inference.sampling.target import Target
from inference.sampling.terms import States, generator

REPLICATES = 32
POPULATION = 128
MOST_PARTICLE_CELLS = 2**25
MOST_LOOKAHEAD_CELLS = 2**24
BURN_IN = 4
ENOUGH_EFFECTIVE = 4000
FEWEST_EFFECTIVE = 200
"""With a vaguer second opinion than this, agreement would mean nothing."""
SEED, SWEEPS_SEED = np.random.SeedSequence(0).spawn(2)
"""Fixed, so that a verdict can be repeated, and unlike any that a user can give."""

Route = Callable[[Target], Iterator[Estimate]]
"""Gives ever sharper estimates."""


def _filter(target: Target, causal: bool = False, peaks: bool = False) -> Particles:
    size = min(POPULATION, MOST_PARTICLE_CELLS // (REPLICATES * len(target.names)))
    cells = min(max(budget.memory_limit() // 32, lookahead.CELLS), MOST_LOOKAHEAD_CELLS)
    with budget.reserve(min(32 * cells, budget.memory_limit()), "Checking the estimate"):
        buckets = lookahead.mini_buckets(target, cells, causal, peaks)
        return particles(target, buckets, REPLICATES, size, generator(SEED))


def _shares(target: Target, states: States) -> Table:
    """A row for each state of each variable, and a column for each population."""
    size = states.shape[1] // REPLICATES
    population = np.arange(REPLICATES).repeat(size)
    counts = [
        np.bincount(row.astype(np.intp) * REPLICATES + population, minlength=REPLICATES * states_of_row)
        for row, states_of_row in zip(states, target.sizes, strict=True)
    ]
    return np.concatenate(counts).reshape(-1, REPLICATES) / size


def _mean(shares: Table, samples: int) -> Estimate:
    """Of the populations, with error bars from how they differ."""
    p = shares.mean(axis=1)
    variance = np.maximum(shares.var(axis=1, ddof=1) / REPLICATES, p * (1 - p) / samples)
    effective = effective_samples(p, variance, samples)
    return Estimate(p, *interval(p, variance, effective, student(Z_95, REPLICATES - 1)), None, effective)


def by_particles(target: Target, causal: bool) -> Iterator[Estimate]:
    """Weights share the particles out among the modes, and Gibbs sweeps then spread them within each."""
    (states, log_z), uniforms = _filter(target, causal), generator(SWEEPS_SEED)
    if log_z.min() == -np.inf:
        return
    updates = gibbs.redraws((v for v in target.order if v not in target.barren), target.sizes, target.bearing)
    total = np.zeros((target.starts[-1], REPLICATES))
    for sweeps in range(1 - BURN_IN, 65):
        budget.report()
        gibbs.sweep(updates, "cyclic", states, uniforms)
        if sweeps > 0:
            for step in target.forward:
                step.draw(states, uniforms(states.shape[1]))
            total += _shares(target, states)
            yield _mean(total / sweeps, sweeps * states.shape[1])


def floors(target: Target) -> Estimate:
    """Probabilities that the states have at least, by particles that are led to the highest peaks.

    A mode that many factors make together can be too narrow for any sampler, but it is high. Its particles weigh it.
    If it is apart from what the others find, its share is its Z over the sum of both; if not, its share is more.
    """
    states, log_z = _filter(target, peaks=True)
    rest = max(float(log_sum(_filter(target, causal).log_z, 0)) for causal in (False, True)) - np.log(REPLICATES)
    share = np.exp(log_z - np.logaddexp(log_z, rest)) if rest > -np.inf else 0.0
    return _mean(share * _shares(target, states), states.shape[1])


def by_chains(target: Target) -> Iterator[Estimate]:
    chains = Chains(target, DEFAULTS, metropolis=False)
    draw, tally = Sweeps(chains, generator(SWEEPS_SEED)), ChainTally(chains)
    for _ in range(16):
        for _ in range(64):
            budget.report()
            tally.add(draw())
        yield tally.estimate(Batch(target.blank(0), np.zeros(0)))


PARTICLES: tuple[Route, ...] = (partial(by_particles, causal=False), partial(by_particles, causal=True))
CHAINS: tuple[Route, ...] = (by_chains,)


def second_opinion(target: Target, route: Route) -> Estimate | None:
    """None if the route has nothing sharp enough to say."""
    sound, effective = None, 0.0
    with suppress(NoEstimate, TooLarge):
        for found in route(target):
            sound, effective = found, 0.0 if found.problem else found.effective_samples or 0.0
            if effective >= ENOUGH_EFFECTIVE:
                break
    return sound if effective >= FEWEST_EFFECTIVE else None
