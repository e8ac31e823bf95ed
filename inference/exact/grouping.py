"""Which tables to multiply before any evidence comes. A few tables of some size cost less than many tiny ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from inference.axes import Scope, cells_of
from inference.exact.buckets import Buckets
from inference.exact.plan import Plan

NEAREST = 2
"""A group tries to merge with this many others, so that a variable can have thousands of children."""


@dataclass(eq=False, slots=True)
class Group:
    """It waits by `scope`. Its tables, and the messages that meet them, are all over the variables `within`."""

    scope: Scope
    within: frozenset[str]
    tables: list[str]


def absorb(scopes: Mapping[str, Scope], sizes: Mapping[str, int], most_cells: int) -> list[Group]:
    """Tables within one clique of the model's graph go together, so it matters little how its factors are split."""
    around = _neighbours(scopes.values()) if most_cells else {}
    groups: list[Group] = []
    mentioning: dict[str, set[int]] = {name: set() for name in sizes}
    for table, scope in sorted(scopes.items(), key=lambda item: -len(item[1])):
        if scope and (hosts := set.intersection(*map(mentioning.__getitem__, scope))):
            groups[min(hosts)].tables.append(table)
        else:
            clique = _clique(scope, around, sizes, most_cells) if scope and around else scope
            for name in clique:
                mentioning[name].add(len(groups))
            groups.append(Group(clique, frozenset(clique), [table]))
    return groups


def _neighbours(scopes: Iterable[Scope]) -> Mapping[str, set[str]]:
    around = defaultdict[str, set[str]](set)
    for scope in scopes:
        for name in scope:
            around[name].update(scope)
    return around


def _clique(scope: Scope, around: Mapping[str, set[str]], sizes: Mapping[str, int], most_cells: int) -> Scope:
    """The scope, grown by neighbours of all its variables. The one that keeps most others in play goes first."""
    common = set.intersection(*map(around.__getitem__, scope)).difference(scope)
    while common:
        _, name = max((len(common & around[name]), name) for name in common)
        if cells_of(scope, sizes) * sizes[name] > most_cells:
            break
        scope, common = (*scope, name), (common - {name}) & around[name]
    return scope


def merge(groups: Iterable[Group], sizes: Mapping[str, int], plan: Plan[str], most_cells: int) -> list[Group]:
    """Neighbouring cliques of the plan become one, up to `most_cells`, and so do the groups that fall in them."""
    buckets, done = Buckets(plan.order, groups), []
    for step, (variable, bucket) in zip(plan.steps, buckets, strict=True):
        clique = Group(step.neighbours, frozenset((variable, *step.neighbours)), [])
        apart: list[Group] = []
        for group in bucket:
            for host in clique, *apart[-NEAREST:]:
                if cells_of(within := group.within | host.within, sizes) <= most_cells:
                    host.within = within
                    host.tables += group.tables
                    break
            else:
                apart.append(group)
        done += apart
        if clique.tables:
            buckets.place(clique)
    return done + buckets.left
