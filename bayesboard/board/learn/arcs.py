"""Learned arcs on the canvas: which way the cases decide, and how one network differs from another."""

from collections.abc import Collection, Iterable, Set
from typing import NamedTuple

from bayesboard.board.graph.overlay import ArcStyle, Link
from inference.document import Node
from inference.learning.structure.arcs import Arc
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.equivalence import reversible


class Differences(NamedTuple):
    """Of a second network from a first."""

    added: Collection[Arc] = ()
    removed: Collection[Arc] = ()
    turned: Collection[Arc] = ()
    """As the second has them."""


def differences(first: Set[Arc], second: Set[Arc]) -> Differences:
    return Differences(
        sorted(arc for arc in second - first if arc[::-1] not in first),
        sorted(arc for arc in first - second if arc[::-1] not in second),
        sorted(arc for arc in second if arc[::-1] in first),
    )


def links(arcs: Collection[Arc], constraints: Constraints, changes: Differences) -> list[Link]:
    """Highlights come first, so that they lie under their arcs."""
    imposed = set(filter(constraints.directs, arcs))
    undecided = reversible(arcs) if len(imposed) < len(arcs) else frozenset()  # Wishes alone may form a cycle.
    styled: dict[ArcStyle, Iterable[Arc]] = {
        "added": changes.added,
        "turned": changes.turned,
        "removed": changes.removed,
        "arc": set(arcs) - undecided - imposed,
        "undecided": undecided - imposed,
        "imposed": imposed,
    }
    return [
        Link(Node("variable", parent), Node("variable", child), style)
        for style, own in styled.items()
        for parent, child in sorted(own)
    ]
