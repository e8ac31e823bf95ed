"""Hill climbing: add, remove or reverse the arc that gains most. Tabu and restarts lead on from a local peak."""

from collections import deque
from collections.abc import Collection, Iterator

import numpy as np

from inference import budget
from inference.learning.structure.arcs import Arc
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.moves import Move
from inference.learning.structure.network import Change, Network
from inference.learning.structure.scores import Scorer

TABU = 10
RESTARTS = 100


def hill_climb(
    scorer: Scorer, constraints: Constraints, start: Collection[Arc], tabu: int, restarts: int, rng: np.random.Generator
) -> Iterator[Move]:
    """The moves from `start` to the best network that is found. Detours that find nothing better are left out."""
    best, moves = _ascend(Network(scorer, constraints, start), tabu)
    yield from moves
    untried = best.free_arcs()
    for done in range(restarts):
        if not untried:  # A restart from the same arc of the same network would end the same.
            break
        with budget.part(done + 1, restarts + 1):
            network = best.copy()
            shaken = list(_shake(network, *untried.pop(rng.integers(len(untried)))))
            peak, moves = _ascend(network, tabu)
        if peak.height > best.height + scorer.tolerance:
            best, untried = peak, peak.free_arcs()
            yield from shaken + moves


def _ascend(network: Network, tabu: int) -> tuple[Network, list[Move]]:
    """The highest network on the way, and the moves to it.

    Where nothing leads higher than before, it makes up to `tabu` of the least bad moves. So that it cannot just step
    back, it then leaves alone the pairs of variables that its last `tabu` moves were between.
    """
    moves: list[Move] = []
    recent: deque[Change] = deque(maxlen=tabu)
    peak, length = network, 0
    while change := network.best():
        budget.report()
        is_record = network.height + change.gain > peak.height + network.scorer.tolerance
        if not is_record:
            if len(moves) - length >= tabu or not (change := network.best(recent)):
                break
            peak = network.copy() if peak is network else peak
        moves.append(network.make(change, "climb" if is_record else "tabu"))
        recent.append(change)
        if is_record:
            peak, length = network, len(moves)
    return peak, moves[:length]


def _shake(network: Network, tail: int, head: int) -> Iterator[Move]:
    """Removes all arcs at the two ends of one arc, and puts that one back the other way.

    A climb gets stuck where an early arc points the wrong way and later ones make up for it. This undoes such a knot,
    and keeps the rest of the network, whose scores are cached.
    """
    for parent, child in network.free_arcs():
        if child in (head, tail) or parent in (head, tail):
            yield network.make(Change("remove", parent, child, float(network.gains[child, parent])), "restart")
    if network.gains[tail, head] > -np.inf and not network.reaches[tail, head]:
        yield network.make(Change("add", head, tail, float(network.gains[tail, head])), "restart")
