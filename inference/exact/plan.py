"""Elimination planned on scopes alone: the order, the tables it will form and what they cost."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

from inference import budget
from inference.errors import TooLarge

V = TypeVar("V", bound=Hashable)

HEURISTICS = ("weighted-min-fill", "min-fill", "min-degree")
HOPELESS_BITS = 48
"""Planning stops at a table of more than 2 to this power cells, which no memory limit could allow."""
CELLS_PER_TRY = 400_000
"""Past this many cells a variable, more orders are tried. Their number soon grows, since memory is at stake."""
MOST_TRIES = 24
MOST_EDGES_TRIED = 50_000
REPORT_EDGES = 4096


class PlannedStep(NamedTuple, Generic[V]):
    """Eliminating `variable` forms a product of `cells` cells over it and its neighbours, and joins those."""

    variable: V
    neighbours: tuple[V, ...]
    cells: int
    fill: tuple[tuple[V, V], ...]


_Step = tuple[int, list[int], int, Sequence[tuple[int, int]]]
"""The same over the variables' numbers."""


@dataclass(frozen=True)
class Plan(Generic[V]):
    steps: tuple[PlannedStep[V], ...]

    @cached_property
    def order(self) -> tuple[V, ...]:
        return tuple(step.variable for step in self.steps)

    @cached_property
    def cells(self) -> int:
        """The cells of all the products together: the cost in time."""
        return sum(step.cells for step in self.steps)

    @property
    def peak_cells(self) -> int:
        return max((step.cells for step in self.steps), default=0)

    @property
    def width(self) -> int:
        return max((len(step.neighbours) for step in self.steps), default=0)

    def reporting(self, steps: Iterable[PlannedStep[V]]) -> Iterator[PlannedStep[V]]:
        """Its steps, in any order, with the share of the work that is done reported as they are taken."""
        done = 0
        for i, step in enumerate(steps):
            if step.cells > 100_000 or not i % 256:
                budget.report(done / self.cells)
            yield step
            done += step.cells


def plan_elimination(
    scopes: Iterable[Iterable[V]],
    sizes: Mapping[V, int],
    *,
    keep: Collection[V] = (),
    last: Collection[V] = (),
    first: Sequence[V] = (),
    heuristic: str | None = None,
) -> Plan[V]:
    """Eliminate every variable of `sizes` but `keep`: those in `first` in that order, those in `last` at the end.

    Without a heuristic, the cheapest of several orders, trying more the larger the tables are.
    """
    names = list(sizes)
    index = {name: i for i, name in enumerate(names)}
    edges = list(
        dict.fromkeys(edge for scope in scopes for edge in combinations(sorted(map(index.__getitem__, scope)), 2))
    )
    states = list(sizes.values())
    _refuse_dense(edges, states)
    given, late = [index[name] for name in first], [index[name] for name in last]
    others = {*given, *late, *(index[name] for name in keep)}
    stages = [*([v] for v in given), [v for v in range(len(names)) if v not in others], late]

    best: list[_Step] | None = None
    cost = math.inf
    for attempt in range(1 if heuristic else MOST_TRIES):
        if attempt and not _worth_trying(attempt, cost, len(names), len(edges)):
            break
        bias = [_noise(attempt, name) for name in names] if attempt >= len(HEURISTICS) else [1.0] * len(names)
        graph = _Graph(edges, states, heuristic or HEURISTICS[attempt % len(HEURISTICS)], bias)
        if (steps := graph.eliminate_all(stages, cost)) is not None:
            best, cost = steps, sum(cells for _, _, cells, _ in steps)
    if best is None:
        raise hopeless()
    name_of = names.__getitem__
    return Plan(
        tuple(
            PlannedStep(names[v], tuple(map(name_of, around)), cells, tuple([(names[a], names[b]) for a, b in fill]))
            for v, around, cells, fill in best
        )
    )


def _noise(attempt: int, name: Hashable) -> float:
    """From 1 to 2. It goes by the name, so that an order does not change with variables that are beside the point."""
    return 1 + int.from_bytes(blake2b(ascii((attempt, name)).encode(), digest_size=2).digest()) / 2**16


def _worth_trying(attempt: int, cost: float, variables: int, edges: int) -> bool:
    """Each heuristic gets a turn if the tables are large, and a small graph gets noisy ones too."""
    if cost == math.inf:
        return attempt < len(HEURISTICS) and edges < MOST_EDGES_TRIED // 10
    return cost > math.sqrt(attempt) * CELLS_PER_TRY * variables and (
        attempt < len(HEURISTICS) or attempt * edges <= MOST_EDGES_TRIED
    )


def hopeless() -> TooLarge:
    size, limit = budget.format_bytes(8 * 2**HOPELESS_BITS), budget.format_bytes(budget.memory_limit())
    return TooLarge(f"Exact inference needs more than {size} of memory; the limit is {limit}.")


def _refuse_dense(edges: Collection[tuple[int, int]], states: list[int]) -> None:
    """Where some variables all have many neighbours among themselves no order helps, and scoring is itself slow."""
    if len(edges) < max(HOPELESS_BITS**2, 8 * len(states)):
        return
    around: list[set[int]] = [set() for _ in states]
    for a, b in edges:
        if states[a] > 1 and states[b] > 1:
            around[a].add(b)
            around[b].add(a)
    sparse = [v for v, others in enumerate(around) if len(others) < HOPELESS_BITS]
    for v in sparse:
        for other in around[v]:
            around[other].remove(v)
            if len(around[other]) == HOPELESS_BITS - 1:
                sparse.append(other)
    if len(sparse) < len(states):
        raise hopeless()


class _Graph:
    """The interaction graph under elimination. Scores are kept up edge by edge, so a hub costs no more than a leaf."""

    def __init__(self, edges: Sequence[tuple[int, int]], states: list[int], heuristic: str, bias: list[float]) -> None:
        self.states = states
        self.weight = states if heuristic == "weighted-min-fill" else [1] * len(states)
        self.around: list[set[int]] = [set() for _ in states]
        self.degree = [0] * len(states)  # The neighbours' weights, summed.
        self.fill = [0] * len(states)  # Over each pair of neighbours not yet joined, their weights' product.
        self.score = self.degree if heuristic == "min-degree" else self.fill
        self.bias = bias
        for start in range(0, len(edges), REPORT_EDGES):
            budget.report()
            self.join(edges[start : start + REPORT_EDGES])

    def join(self, edges: Iterable[tuple[int, int]]) -> set[int]:
        """Add the edges; return the other variables whose scores that changes."""
        around, weight, degree, fill = self.around, self.weight, self.degree, self.fill
        changed: set[int] = set()
        for a, b in edges:
            shared = 0
            if common := around[a] & around[b]:
                changed |= common
                both = weight[a] * weight[b]
                for c in common:
                    fill[c] -= both
                    shared += weight[c]
            fill[a] += weight[b] * (degree[a] - shared)
            fill[b] += weight[a] * (degree[b] - shared)
            degree[a] += weight[b]
            degree[b] += weight[a]
            around[a].add(b)
            around[b].add(a)
        return changed

    def eliminate_all(self, stages: list[list[int]], ceiling: float) -> list[_Step] | None:
        """Greedily, one stage after another. None as soon as the order is hopeless or costs `ceiling` cells."""
        around, weight, degree, fill = self.around, self.weight, self.degree, self.fill
        score, bias, states = self.score, self.bias, self.states
        steps: list[_Step] = []
        effort = 0
        for stage in stages:
            waiting = {v: (score[v] * bias[v], degree[v], v) for v in stage}
            heap = list(waiting.values())
            heapify(heap)
            while waiting:
                entry = heappop(heap)
                if waiting.get(v := entry[2]) is not entry:
                    continue
                del waiting[v]
                neighbours = sorted(around[v])
                cells = states[v] * math.prod([states[a] for a in neighbours])
                ceiling -= cells
                if ceiling <= 0 or cells >> HOPELESS_BITS:
                    return None
                added = [(a, b) for a, b in combinations(neighbours, 2) if b not in around[a]] if fill[v] else ()
                changed = self.join(added).union(neighbours) if added else neighbours
                for a in neighbours:
                    around[a].remove(v)
                    degree[a] -= weight[v]
                    fill[a] -= weight[v] * (degree[a] - degree[v] + weight[a])
                for a in changed:
                    if a in waiting:
                        waiting[a] = entry = (score[a] * bias[a], degree[a], a)
                        heappush(heap, entry)
                steps.append((v, neighbours, cells, added))
                if (effort := effort + len(changed) + len(added) + 1) > REPORT_EDGES:
                    budget.report()
                    effort = 0
        return steps
