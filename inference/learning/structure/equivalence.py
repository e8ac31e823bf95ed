"""Networks with the same edges and the same v-structures fit any cases equally well."""

from collections.abc import Collection
from graphlib import TopologicalSorter

from inference.learning.structure.arcs import Arc, parents_of


def reversible(arcs: Collection[Arc]) -> frozenset[Arc]:
    """Those that point the other way in some equivalent network, by Chickering's labelling (1995)."""
    parents = {name: set(own) for name, own in parents_of({end for arc in arcs for end in arc}, arcs).items()}
    place = {name: i for i, name in enumerate(TopologicalSorter(parents).static_order())}
    compelled: dict[str, set[str]] = {}
    for child in place:
        own = compelled[child] = parents[child]
        if own:
            last = max(own, key=place.__getitem__)
            if compelled[last] <= own and own - {last} <= parents[last]:
                compelled[child] = compelled[last]
    return frozenset((parent, child) for parent, child in arcs if parent not in compelled[child])


def are_equivalent(first: Collection[Arc], second: Collection[Arc]) -> bool:
    one, other = ({*arcs, *(arc[::-1] for arc in reversible(arcs))} for arcs in (first, second))
    return one == other
