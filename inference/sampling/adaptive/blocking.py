"""Blocks that it is affordable to move, for variables that must move together."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from inference import budget
from inference.errors import TooLarge
from inference.exact.parts import connected_parts, reachable, scopes_by_variable
from inference.exact.plan import Plan, plan_elimination
from inference.sampling.target import Target

Scope = Sequence[int]

SMALL_BLOCK = 1024
"""The cells of elimination that are cheap to work through for every chain in every sweep."""
LARGE_BLOCK = 2**14
MOST_OVERLAP = 3
"""A tie whose variables are each in this many blocks already gets none of its own."""
TABLED_CELLS = 2**25
"""The cells of elimination for a block with no neighbours, whose tables are made once."""


class Blocking(NamedTuple):
    plans: Sequence[Plan[int]] = ()
    """The elimination of each block."""
    tail: Sequence[int] = ()
    """Variables with nothing observed below them, drawn forward as one block."""

    @property
    def groups(self) -> set[frozenset[int]]:
        return {frozenset(self.tail), *(frozenset(plan.order) for plan in self.plans)}

    def adds_to(self, other: "Blocking") -> bool:
        """Whether it moves together some variables that the other does not."""
        old = other.groups
        return any(not any(map(group.issubset, old)) for group in self.groups - old)


NO_BLOCKS = Blocking()


def tabled_cells() -> int:
    return min(TABLED_CELLS, max(budget.memory_limit() // 32, LARGE_BLOCK))


def plan_within(variables: Iterable[int], scopes: Iterable[Scope], sizes: Sequence[int], most: int) -> Plan[int] | None:
    """The elimination of these variables with all others known, unless it takes more than that many cells."""
    budget.report()
    inside = {v: sizes[v] for v in variables}
    try:
        scopes = [[v for v in scope if v in inside] for scope in scopes]
        plan = plan_elimination(scopes, inside, heuristic="weighted-min-fill")
        if 2**20 < plan.cells < 100 * most:  # Large enough for other orders to be worth trying.
            plan = plan_elimination(scopes, inside)
    except TooLarge:
        return None
    return plan if plan.cells <= most else None


def choose_blocks(target: Target, joined: Sequence[Scope], overlap: bool) -> Blocking:
    """Blocks in which the variables of each `joined` scope move together.

    A group too costly to eliminate in every sweep gives its barren variables to the tail. If that is not enough it
    takes in its whole connected part, and then depends on nothing, so that its tables are made once. Failing that
    too, it is covered by blocks that `overlap`, or left alone.
    """
    planner = _Planner(target, ())
    costly = {v for group in connected_parts(joined) if not planner.small(group) for v in group}
    tail: dict[int, None] = {}
    for variable in filter(target.barren.__contains__, target.order):
        if variable in costly or not tail.keys().isdisjoint(target.cpt(variable).scope):
            tail[variable] = None
    planner = _Planner(target, tail)
    joined = [scope for scope in joined if tail.keys().isdisjoint(scope)]
    groups = {group[0]: group for group in connected_parts(joined)}
    plans, room = [], tabled_cells()
    for part in connected_parts(planner.scopes):
        own = [(groups[v], planner.small(groups[v])) for v in part if v in groups]
        if not all(small for _, small in own) and (whole := planner.plan(part, room)):
            plans.append(whole)
            room -= whole.cells
            continue
        for group, small in own:
            if found := small or planner.plan(group, LARGE_BLOCK + 16 * len(group)):
                plans.append(found)
            elif overlap:
                plans += planner.overlapping(group, joined)
    return Blocking(plans, list(tail))


class _Planner:
    def __init__(self, target: Target, tail: Collection[int]) -> None:
        self.sizes = target.sizes
        self.scopes = [term.scope for term in target.terms if not any(v in tail for v in term.scope)]
        self.touching = scopes_by_variable(self.scopes)

    def plan(self, variables: Collection[int], most: int) -> Plan[int] | None:
        scopes = dict.fromkeys(scope for variable in variables for scope in self.touching[variable])
        return plan_within(variables, scopes, self.sizes, most)

    def small(self, group: Collection[int]) -> Plan[int] | None:
        return self.plan(group, SMALL_BLOCK)

    def overlapping(self, group: Sequence[int], joined: Sequence[Scope]) -> Iterator[Plan[int]]:
        """Round each scope, as many of its neighbours as make a small block."""
        tied = scopes_by_variable(joined)
        left = dict.fromkeys(scope for variable in group for scope in tied[variable])
        memberships: Counter[int] = Counter()
        while left:
            scope = left.popitem()[0]
            if min(memberships[variable] for variable in scope) >= MOST_OVERLAP:
                continue
            best, count = self.plan(scope, LARGE_BLOCK), len(scope)
            while best and count < len(group):
                count += (count + 1) // 2
                if not (larger := self.plan(list(islice(reachable(scope, tied), count)), SMALL_BLOCK // 2)):
                    break
                best = larger
            if best:
                yield best
                memberships.update(held := set(best.order))
                for scope in {scope for variable in held for scope in tied[variable] if held.issuperset(scope)}:
                    left.pop(scope, None)
