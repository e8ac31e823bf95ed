"""A second opinion where exact inference is out of reach, from a sampler unlike the one that is being checked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from inference import budget
from inference.errors import NoEstimate, TooLarge
from inference.sampling import gibbs
from inference.sampling.adaptive import lookahead
from inference.sampling.adaptive.particles import particles
from inference.sampling.chain_tally import ChainTally
from inference.sampling.chains import Chains, Sweeps
from inference.sampling.estimate import Z_95, Batch, Estimate, effective_samples, interval, student
from inference.sampling.settings import DEFAULTS
from inference.sampling.target import Target
from inference.sampling.terms import generator

REPLICATES = 32
POPULATION = 128
MOST_PARTICLE_CELLS = 2**25
MOST_LOOKAHEAD_CELLS = 2**24
BURN_IN = 4
ENOUGH_EFFECTIVE = 4000
FEWEST_EFFECTIVE = 200
"""With a vaguer second opinion than this, agreement would mean nothing."""
SEED = np.random.SeedSequence(0, spawn_key=[1])
"""Fixed, so that a verdict can be repeated, and unlike any that a user can give."""

Route = Callable[[Target], Iterator[Estimate]]
"""Gives ever sharper estimates."""


def by_particles(target: Target, causal: bool) -> Iterator[Estimate]:
    """Weights share the particles out among the modes, and Gibbs sweeps then spread them within each."""
    uniforms, size = generator(SEED), min(POPULATION, MOST_PARTICLE_CELLS // (REPLICATES * len(target.names)))
    cells = min(max(budget.memory_limit() // 32, lookahead.CELLS), MOST_LOOKAHEAD_CELLS)
    with budget.reserve(min(32 * cells, budget.memory_limit()), "Checking the estimate"):
        states = particles(target, lookahead.mini_buckets(target, cells, causal), REPLICATES, size, uniforms)
    if states.shape[1] < REPLICATES * size:
        return
    updates = gibbs.redraws((v for v in target.order if v not in target.barren), target.sizes, target.bearing)
    counts, population = np.zeros((target.starts[-1], REPLICATES)), np.arange(REPLICATES).repeat(size)
    for sweeps in range(1 - BURN_IN, 65):
        budget.report()
        gibbs.sweep(updates, "cyclic", states, uniforms)
        if sweeps <= 0:
            continue
        for step in target.forward:
            step.draw(states, uniforms(states.shape[1]))
        for row, own in zip(states, np.split(counts, target.starts[1:-1]), strict=True):
            own += np.bincount(row.astype(np.intp) * REPLICATES + population, minlength=own.size).reshape(own.shape)
        shares, samples = counts / (sweeps * size), sweeps * states.shape[1]
        p = shares.mean(axis=1)
        variance = np.maximum(shares.var(axis=1, ddof=1) / REPLICATES, p * (1 - p) / samples)
        effective = effective_samples(p, variance, samples)
        yield Estimate(p, *interval(p, variance, effective, student(Z_95, REPLICATES - 1)), None, effective)


def by_chains(target: Target) -> Iterator[Estimate]:
    chains = Chains(target, DEFAULTS, metropolis=False)
    draw, tally = Sweeps(chains, generator(SEED)), ChainTally(chains)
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
