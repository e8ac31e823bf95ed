"""Which tables to multiply before any evidence comes. A few tables of some size cost less than many tiny ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from inference.axes import Scope, cells_of
from inference.exact.buckets import Buckets
from inference.exact.plan import Plan

NEAREST = 4
"""A group tries to merge with this many others, so that a variable can have thousands of children."""


@dataclass(eq=False, slots=True)
class Group:
    """It waits by `scope`. Its tables, and the messages that meet them, are all over the variables `within`."""

    scope: Scope
    within: frozenset[str]
    tables: list[str]


def absorb(scopes: Mapping[str, Scope]) -> list[Group]:
    """A table that lies within another goes with it, so that it matters little how a model's factors are split."""
    groups: dict[frozenset[str], Group] = {}
    larger: dict[str, list[Group]] = {name: [] for scope in scopes.values() for name in scope}
    for _, tables in groupby(sorted(scopes, key=lambda table: -len(scopes[table])), lambda table: len(scopes[table])):
        new = []
        for table in tables:
            within = frozenset(scope := scopes[table])
            rivals = min(map(larger.__getitem__, scope), key=len) if scope else ()
            if host := groups.get(within) or next((group for group in rivals if within < group.within), None):
                host.tables.append(table)
            else:
                groups[within] = Group(scope, within, [table])
                new.append(groups[within])
        for group in new:
            for name in group.scope:
                larger[name].append(group)
    return list(groups.values())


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
