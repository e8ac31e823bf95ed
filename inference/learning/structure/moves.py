"""A search, as the changes that lead from no arcs to its result."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from inference.learning.structure.arcs import Arc

Kind = Literal["add", "remove", "reverse", "fill"]
Reason = Literal["required", "method", "climb", "tabu", "restart"]


class Move(NamedTuple):
    kind: Kind
    """To "fill" is to draw the gaps anew, which changes the score and no arc."""
    arc: Arc
    """As it was, if it is reversed."""
    gain: float
    reason: Reason


def after(moves: Iterable[Move], start: Iterable[Arc] = ()) -> frozenset[Arc]:
    arcs = set(start)
    for kind, arc, *_ in moves:
        if kind in ("remove", "reverse"):
            arcs.remove(arc)
        if kind in ("add", "reverse"):
            arcs.add(arc if kind == "add" else (arc[1], arc[0]))
    return frozenset(arcs)
