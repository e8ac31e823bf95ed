"""How tightly a table ties its variables together, and what that does to a chain that moves one at a time."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from inference.exact.potential import FLOOR
from inference.sampling.target import Target, listed
from inference.sampling.terms import States, Term, merge

NEAR_ZERO = math.log(40)


class Tie(NamedTuple):
    term: Term
    strength: float
    """On the log scale, how much less likely the others can make one variable's state. Infinite for a zero."""


def _strength(term: Term) -> float:
    """Scaling one variable's states ties nothing, however small the numbers get, so only interaction counts."""
    most = 0.0
    for axis, size in enumerate(term.table.shape):
        rows = term.table.swapaxes(axis, -1).reshape(-1, size)
        peaks = rows.max(axis=1, keepdims=True)
        possible = peaks[:, 0] > -np.inf
        most = max(most, np.ptp(np.maximum(rows[possible] - peaks[possible], FLOOR), axis=0).max(initial=0))
        if most > -FLOOR / 2:
            return math.inf
    return most


def find_ties(terms: Iterable[Term]) -> list[Tie]:
    """Factors over the same variables act as one, so they are multiplied first."""
    alike: dict[frozenset[int], list[Term]] = {}
    for term in terms:
        if len(term.scope) > 1:
            alike.setdefault(frozenset(term.scope), []).append(term)
    return [Tie(term, _strength(term)) for group in alike.values() for term in merge(group, 0)]


def _separates(term: Term, states: States) -> bool:
    """Whether its zeros stand between two of these chains, so that no changes of one variable lead across."""
    possible, outside = term.table > -np.inf, term.table.size
    islands, before = np.where(possible, np.arange(outside).reshape(possible.shape), outside), np.zeros(0)
    while not np.array_equal(islands, before):
        before = islands
        for axis in range(islands.ndim):
            islands = np.where(possible, islands.min(axis, keepdims=True), outside)
    return np.ptp(islands[tuple(states[list(term.scope)])]) > 0


def why_stuck(target: Target, sticky: Collection[int], states: States) -> str:
    """Why chains in these `states`, moving one variable at a time, seldom or never change the `sticky` variables."""
    held = set(sticky)
    ties = find_ties(term for term in target.terms if len(held.intersection(term.scope)) > 1)
    for tie in ties:
        if tie.strength == math.inf and _separates(tie.term, states):
            return (
                f"Zeros in a table tie {listed(target.named(tie.term.scope))}. They cut its states into groups "
                "that a chain moving one variable at a time can never leave."
            )
    if (tightest := max(ties, key=lambda tie: tie.strength, default=None)) and tightest.strength > NEAR_ZERO:
        return (
            f"Entries {'at or near' if tightest.strength == math.inf else 'near'} zero in a table tie "
            f"{listed(target.named(tightest.term.scope))}. A chain that moves one variable at a time must cross "
            "states of very low probability to change them, which it seldom does."
        )
    return f"Together, the factors round {listed(target.named(sticky))} make a change of one variable unlikely."
