"""A pilot run finds whether chains mix, and the smallest blocks with which they do."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.exact.parts import reachable, scopes_by_variable
from inference.sampling.adaptive.blocking import NO_BLOCKS, Scope, choose_blocks
from inference.sampling.adaptive.lookahead import mini_buckets
from inference.sampling.adaptive.particles import particles
from inference.sampling.adaptive.starts import Starts
from inference.sampling.adaptive.ties import NEAR_ZERO, find_ties
from inference.sampling.kernel import Kernel
from inference.sampling.terms import States, generator

LONGEST_LAG = 32
STRENGTHS = (math.inf, math.log(1000), NEAR_ZERO, math.log(6))


class Pilot(NamedTuple):
    kernel: Kernel
    lag: int | None
    """The sweeps after which chains have forgotten their state; None if they have not within the longest lag."""
    sticky: list[int]
    """The variables that they then remember."""
    states: States


def _remembered(before: States, after: States, starts: NDArray[np.integer]) -> NDArray[np.bool_]:
    """For each variable, whether more chains kept its state than chance explains, or its frequencies still drift."""
    chains = before.shape[1]
    p, q = (np.bincount((s + starts[:-1, None]).ravel(), minlength=starts[-1]) / chains for s in (before, after))
    chance, overlap = np.add.reduceat([p * q, p * q * (p + q)], starts[:-1], axis=1)
    deviation = np.sqrt(chains * np.maximum(chance + chance**2 - overlap, 0))
    kept = (before == after).sum(axis=1) - chains * chance > 4 * deviation + 2
    drifts = chains * np.abs(p - q) > 4 * np.sqrt(chains * (p * (1 - p) + q * (1 - q))) + 2
    return kept | np.logical_or.reduceat(drifts, starts[:-1])


def _fly(kernel: Kernel, first: States) -> Pilot:
    states, uniforms = first.copy(), generator(1)
    if not kernel.updates:
        return Pilot(kernel, 1, [], states)
    kernel.sweep(states, uniforms)
    for lag in (1 << bit for bit in range(LONGEST_LAG.bit_length())):
        before = states.copy()
        for _ in range(lag):
            budget.report()
            kernel.sweep(states, uniforms)
        remembered = _remembered(before, states, kernel.target.starts)
        if not (sticky := [variable for variable in kernel.core if remembered[variable]]):
            return Pilot(kernel, lag, [], states)
    return Pilot(kernel, None, sticky, states)


def pilot(textbook: Kernel, starts: Starts, count: int, blocks: bool) -> Pilot:
    """Of the textbook's kernel if it mixes; otherwise, with `blocks`, of the first in which enough moves together."""
    target, uniforms = textbook.target, generator(0)  # Not the run's seed, so that every run has the same settings.
    # Random starts find the wide modes, and particles the narrow ones, such as a rare disease with all its symptoms.
    likely, log_z = particles(target, mini_buckets(target), 1, count // 2, uniforms)
    first = np.hstack([starts.scattered(count // 2, uniforms), *[likely] * bool(log_z > -np.inf)])
    latest = _fly(textbook, first)
    if latest.lag or not blocks:
        return latest
    ties, blocking = find_ties(textbook.terms), NO_BLOCKS
    joined: dict[Scope, None] = {}

    def additions() -> Iterator[tuple[list[Scope], bool]]:
        """The ties between sticky variables, tightest first; then their Markov blankets; then all joined to them."""
        for strength in STRENGTHS:
            sticky = set(latest.sticky)
            tight = (tie.term.scope for tie in ties if tie.strength >= strength)
            yield [scope for scope in tight if len(sticky.intersection(scope)) > 1], strength >= NEAR_ZERO
        touching = scopes_by_variable(term.scope for term in textbook.terms)
        yield [scope for variable in latest.sticky for scope in touching.get(variable, ())], False
        yield [scope for variable in reachable(latest.sticky, touching) for scope in touching.get(variable, ())], False

    for scopes, overlap in additions():
        joined |= dict.fromkeys(scopes)
        larger = choose_blocks(target, list(joined), overlap)
        if larger.adds_to(blocking):
            blocking = larger
            latest = _fly(Kernel(target, textbook.metropolis, textbook.order, blocking), first)
            if latest.lag:
                break
    return latest
