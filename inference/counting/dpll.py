"""DPLL: choose a state, propagate, and go back on a conflict. Once every constraint holds, the rest is free."""

import math
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

from inference.counting.constraints import Problem, members
from inference.counting.propagation import Mark, Propagated, State

Kind = Literal["start", "choice", "forced", "conflict", "solution"]

WORK = 1_500_000
_WORK_PER_CONSTRAINT = 400  # Enough for a large but easy problem to reach its first solution.
KEPT_STEPS = 2000


@dataclass(frozen=True, eq=False, slots=True)
class SearchNode:
    """`parent` is the step before it on its branch, so the steps form the search tree."""

    kind: Kind
    parent: "SearchNode | None" = field(default=None, repr=False)
    variable: int = -1
    domain: int = 0
    """What a choice or propagation leaves of `variable`."""
    constraint: int = -1
    """The one that forced the step, or failed."""
    solutions: int = 0

    def branch(self) -> list["SearchNode"]:
        """The steps from the start to this one."""
        steps = [self]
        while parent := steps[-1].parent:
            steps.append(parent)
        return steps[::-1]

    def domains(self, problem: Problem) -> list[list[int]]:
        """The states that each variable has left."""
        narrowed = {step.variable: step.domain for step in self.branch()}
        return [members(narrowed.get(i, (1 << len(v)) - 1)) for i, v in enumerate(problem.variables)]


@dataclass(frozen=True, eq=False)
class Search:
    problem: Problem
    steps: tuple[SearchNode, ...]
    """The first ones only, if there are many."""
    tally: Counter[Kind]
    found: tuple[SearchNode, ...]
    finished: bool
    """False if the search was stopped at the limit on its work."""

    @property
    def total(self) -> int:
        return sum(step.solutions for step in self.found)

    def draw(self, count: int, seed: int | None = None) -> list[list[int]]:
        """Uniformly from the solutions found: a branch in proportion to its share, then any state left open."""
        rng, ends = random.Random(seed), list(accumulate(step.solutions for step in self.found))
        leaves = (self.found[bisect_right(ends, rng.randrange(ends[-1]))] for _ in range(count))
        return [list(map(rng.choice, leaf.domains(self.problem))) for leaf in leaves]


def search(problem: Problem, *, count_all: bool = True, in_order: bool = True, work: int = WORK) -> Search:
    """Branches on the variables in their own order, or else on the most constrained."""
    state, kept, found, tally = State(problem), list[SearchNode](), list[SearchNode](), Counter[Kind]()
    finished = True
    work += _WORK_PER_CONSTRAINT * len(problem.constraints)
    for step in _steps(state, in_order):
        if step.kind == "choice" and state.work > work:
            finished = False
            break
        tally[step.kind] += 1
        if len(kept) < KEPT_STEPS:
            kept.append(step)
        if step.solutions:
            found.append(step)
            if not count_all:
                break
    return Search(problem, tuple(kept), tally, tuple(found), finished)


def _steps(state: State, in_order: bool) -> Iterator[SearchNode]:
    pending: list[tuple[SearchNode, Mark, int, int]] = []
    step, outcome = SearchNode("start"), state.propagate(sorted(state.open))
    while True:
        if end := (yield from _consequences(state, step, outcome)):
            variable = state.first(max(step.variable, 0)) if in_order else state.most_constrained(state.open)
            pending += [(end, state.mark(), variable, s) for s in reversed(members(state.domains[variable]))]
        if not pending:
            return
        parent, mark, variable, chosen = pending.pop()
        state.undo(mark)
        step, outcome = SearchNode("choice", parent, variable, 1 << chosen), state.choose(variable, chosen)


def _consequences(
    state: State, step: SearchNode, outcome: Propagated
) -> Generator[SearchNode, None, SearchNode | None]:
    """The step and what it forces. Returns the last of these if the branch needs another choice."""
    yield step
    for variable, domain, constraint in outcome.forced:
        yield (step := SearchNode("forced", step, variable, domain, constraint))
    state.spend(20 * (1 + len(outcome.forced)))
    if outcome.conflict is not None:
        yield SearchNode("conflict", step, constraint=outcome.conflict)
    elif not state.open:
        state.spend(len(state.domains) // 4)
        yield SearchNode("solution", step, solutions=math.prod(map(int.bit_count, state.domains)))
    else:
        return step
    return None
