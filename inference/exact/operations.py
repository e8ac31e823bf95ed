"""How many multiplications and additions a sum of products takes, by elimination and by enumeration.

A product of k tables takes k - 1 multiplications for each of its cells, and a sum of n numbers takes n - 1 additions.
Both methods start from the same tables. Neither is charged for the final division, which is the same for both.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from inference.axes import cells_of
from inference.exact.buckets import Buckets
from inference.exact.plan import Plan
from inference.exact.problem import Problem


class Operations(NamedTuple):
    multiplications: int
    additions: int

    @property
    def total(self) -> int:
        return self.multiplications + self.additions


class _Table(NamedTuple):
    scope: tuple[str, ...]


def together(steps: Sequence[Operations]) -> Operations:
    return Operations(sum(step.multiplications for step in steps), sum(step.additions for step in steps))


def _sum_of_products(tables: int, cells: int, cells_left: int) -> Operations:
    return Operations(max(tables - 1, 0) * cells, cells - cells_left)


def _scopes(problem: Problem) -> list[tuple[str, ...]]:
    return [*problem.scopes.values(), *((name,) for name in problem.findings)]


def _cells(problem: Problem, names: Collection[str]) -> int:
    return cells_of(filter(problem.sizes.__contains__, names), problem.sizes)


def by_elimination(problem: Problem, plan: Plan[str], query: Collection[str]) -> list[Operations]:
    """For each step of the plan, and then for the product of the tables that are left."""
    buckets = Buckets(plan.order, map(_Table, [*_scopes(problem), *(step.neighbours for step in plan.steps)]))
    tables = [*(len(bucket) for _, bucket in buckets), len(buckets.left)]
    sizes = [(step.cells, step.cells // problem.sizes[step.variable]) for step in plan.steps]
    sizes.append((_cells(problem, query),) * 2)
    return [_sum_of_products(count, *cells) for count, cells in zip(tables, sizes, strict=True)]


def by_enumeration(problem: Problem, query: Collection[str]) -> Operations:
    """All the tables are multiplied for every assignment, and the products are added up."""
    return _sum_of_products(len(_scopes(problem)), _cells(problem, problem.sizes), _cells(problem, query))
