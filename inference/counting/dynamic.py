"""Counting by dynamic programming: variable elimination over exact integers."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget, limits
from inference.axes import align
from inference.counting.constraints import Allowed, Linear, Problem
from inference.exact.buckets import Buckets, Eliminated, bucket_elimination
from inference.exact.plan import Plan, plan_elimination
from inference.model import Variable

_INT64_BITS = 62
_JOB = "Counting by dynamic programming"


@dataclass(frozen=True, eq=False)
class Counts:
    """For each assignment to `scope`, the ways to fill in what was summed out. `name` is a constraint's, or empty."""

    scope: tuple[int, ...]
    table: NDArray[Any]
    name: str = ""


Summed = Eliminated[int, Counts]


@dataclass(frozen=True, eq=False)
class Tabulated:
    """A problem as tables, and an order for them. Running totals of long sums follow the problem's own variables."""

    problem: Problem
    variables: tuple[Variable, ...]
    tables: tuple[Counts, ...]
    plan: Plan[int]


@dataclass(frozen=True, eq=False)
class Counted:
    tabulated: Tabulated
    steps: tuple[Summed, ...]
    constants: tuple[Counts, ...]
    """One for each part of the problem that shares no variable with the rest."""

    @cached_property
    def total(self) -> int:
        return math.prod(int(counts.table) for counts in self.constants)

    def draw(self, count: int, seed: int | None = None) -> list[list[int]]:
        """Uniformly, where there are solutions: back through the tables, each state in proportion to its count."""
        rng, draws = random.Random(seed), list[list[int]]()
        for _ in range(count):
            budget.report(len(draws) / count)
            states: dict[int, int] = {}
            for step in reversed(self.steps):
                ends = list(accumulate(self.ways(step, states)))
                states[step.variable] = bisect_right(ends, rng.randrange(ends[-1]))
            draws.append([states[v] for v in range(len(self.tabulated.problem.variables))])
        return draws

    def ways(self, step: Summed, states: Mapping[int, int]) -> list[int]:
        """The terms of one cell of a step's table: one for each state of the variable that it sums out."""
        ways = [1] * len(self.tabulated.variables[step.variable])
        for counts in step.used:
            row = counts.table[tuple(slice(None) if v == step.variable else states[v] for v in counts.scope)]
            ways = [a * b for a, b in zip(ways, row.tolist(), strict=True)]
        return ways


def tabulate(problem: Problem) -> Tabulated:
    variables, tables, cells = list(problem.variables), [], 0
    for constraint in problem.constraints:
        for part in _running_totals(constraint, variables) if isinstance(constraint, Linear) else [constraint]:
            limits.check_model_cells(cells := cells + part.table.size)
            tables.append(Counts(part.scope, part.table, part.name))
    plan = plan_elimination((counts.scope for counts in tables), dict(enumerate(map(len, variables))))
    return Tabulated(problem, tuple(variables), tuple(tables), plan)


def _running_totals(constraint: Linear, variables: list[Variable]) -> Iterator[Allowed]:
    """A chain of small tables, linked by new variables. Totals that cannot fail merge, and hopeless ones go."""
    least, most = sum(map(min, constraint.terms)), sum(map(max, constraint.terms))
    totals: list[int | None] = [0]
    before: tuple[int, ...] = ()
    for variable, row in sorted(zip(constraint.scope, constraint.terms, strict=True)):
        budget.report()
        least, most = least - min(row), most - max(row)
        limits.check_table([len(totals), len(row)], "The table of a running total")
        moves: dict[tuple[int, int], int | None] = {}
        for (i, total), (state, term) in ((a, b) for a in enumerate(totals) for b in enumerate(row)):
            if total is None or constraint.low - least <= total + term <= constraint.high - most:
                moves[i, state] = None
            elif constraint.low - most <= total + term <= constraint.high - least:
                moves[i, state] = total + term
        reached = sorted(set(moves.values()) or {None}, key=lambda total: (total is None, total))
        place = {total: i for i, total in enumerate(reached)}
        limits.check_table(shape := (len(totals), len(row), len(reached)), "The table of a running total")
        table = np.zeros(shape, bool)
        for move, total in moves.items():
            table[(*move, place[total])] = True
        states = tuple("met" if total is None else str(total) for total in reached)
        variables.append(Variable(f"total to {variables[variable].name}", states))
        yield Allowed(constraint.name, (*before, variable, len(variables) - 1), table if before else table[0])
        totals, before = reached, (len(variables) - 1,)


class _Bound(NamedTuple):
    scope: tuple[int, ...]
    bits: float


def memory(job: Tabulated) -> float:
    """Bytes at most. A count cannot exceed the number of assignments to the variables summed out below it."""
    buckets: Buckets[int, _Bound] = Buckets(job.plan.order)
    kept, scratch = 0.0, 0.0
    for step, (variable, below) in zip(job.plan.steps, buckets, strict=True):
        size = len(job.variables[variable])
        bits = sum(bound.bits for bound in below) + (math.log2(size) if variable < len(job.problem.variables) else 0)
        buckets.place(_Bound(step.neighbours, bits))
        table = step.cells // size * (8 if bits < _INT64_BITS else 40 + bits / 7)
        kept, scratch = kept + table, max(scratch, 3 * table)
    return kept + scratch


def run(job: Tabulated) -> Counted:
    def line_up(used: Sequence[Counts], scope: tuple[int, ...]) -> list[NDArray[Any]]:
        """Long integers are costly, so their product is formed only one state at a time, as it is summed."""
        return [align(counts.table, counts.scope, (scope[0], *sorted(scope[1:]))) for counts in used]

    def collapse(aligned: list[NDArray[Any]], scope: tuple[int, ...]) -> Counts:
        return Counts(tuple(sorted(scope[1:])), _sum_out(aligned, len(job.variables[scope[0]])))

    with budget.reserve(memory(job), _JOB):
        done = bucket_elimination(job.tables, job.plan, line_up, collapse)
    return Counted(job, done.steps, done.left)


def _sum_out(aligned: Iterable[NDArray[Any]], size: int) -> NDArray[Any]:
    """The product, summed over its first axis. Python's integers take over where 64 bits could overflow."""
    tables = sorted(aligned, key=lambda table: (table.dtype != bool, table.size))
    bound = size * math.prod(max(int(table.max()), 1) for table in tables)
    kind = object if bound >> _INT64_BITS else np.int64
    total = np.zeros((1, *np.broadcast_shapes(*(table.shape[1:] for table in tables))), kind)
    if not tables:
        return (total + size)[0, ...]
    for state in range(size):
        budget.report()
        allowed = reduce(np.logical_and, (t[state : state + 1] for t in tables if t.dtype == bool), np.array(True))
        counts = [t[state : state + 1].astype(kind, copy=False) for t in tables if t.dtype != bool]
        np.add(total, reduce(np.multiply, counts) if counts else 1, out=total, where=allowed)
    return total[0, ...]
