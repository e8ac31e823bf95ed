"""A junction tree compiled from scopes into pairwise contractions: each message is one batched matrix product.

A clique's own table is never formed: only the separators take memory.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from inference import budget
from inference.exact.plan import plan_elimination
from inference.factor import Table

Scope = tuple[str, ...]
Shape = tuple[int, ...]


class Layout(NamedTuple):
    """How a table over one edge's scope becomes the stack of matrices that its join multiplies."""

    shape: Shape
    axes: Shape | None
    matrices: Shape

    def arrange(self, table: Table) -> Table:
        if self.axes:
            table = table.reshape(self.shape).transpose(self.axes)
        return table.reshape(self.matrices)

    def restore(self, matrices: Table) -> Table:
        """The reverse; the result has the scope's order, in whatever shape."""
        if not self.axes:
            return matrices
        table = matrices.reshape([self.shape[axis] for axis in self.axes])
        return table.transpose(sorted(range(len(self.axes)), key=self.axes.__getitem__))


class Join(NamedTuple):
    """The messages on edges `left` and `right`, multiplied and summed over what nothing else mentions, go to `out`."""

    left: int
    right: int
    out: int
    shape: Shape
    work: int


@dataclass(frozen=True, eq=False)
class ContractionTree:
    """Edges are numbered: the variables' findings, the factors, a table of ones for each loose variable, the joins."""

    sizes: Mapping[str, int]
    scopes: Sequence[Scope]
    layouts: Sequence[Layout]
    joins: Sequence[Join]
    parent: Mapping[int, Join]

    @cached_property
    def roots(self) -> list[int]:
        return [edge for edge in range(len(self.scopes)) if edge not in self.parent]

    @cached_property
    def message_bytes(self) -> int:
        return sum(8 * math.prod(layout.matrices) for layout in self.layouts)

    @cached_property
    def peak_bytes(self) -> int:
        """One message on each edge, and the copies made while the largest is worked on."""
        return self.message_bytes + 4 * 8 * max((math.prod(layout.matrices) for layout in self.layouts), default=0)

    @cached_property
    def work(self) -> int:
        return sum(join.work for join in self.joins)


def compile_tree(sizes: Mapping[str, int], scopes: Sequence[Scope]) -> ContractionTree:
    order = plan_elimination(scopes, sizes).order
    builder = _Builder(sizes, scopes)
    rank = {name: i for i, name in enumerate(order)}
    buckets: list[list[int]] = [[] for _ in order]

    def place(edge: int) -> None:
        if scope := builder.scopes[edge]:
            buckets[min(map(rank.__getitem__, scope))].append(edge)

    for edge in builder.attach_findings():
        place(edge)
    for bucket in buckets:
        if bucket:
            place(builder.join_all(bucket))
    layouts = [builder.layouts.get(edge, Layout((), None, (1, 1, 1))) for edge in range(len(builder.scopes))]
    parent = {edge: join for join in builder.joins for edge in (join.left, join.right)}
    return ContractionTree(sizes, builder.scopes, layouts, builder.joins, parent)


class _Builder:
    def __init__(self, sizes: Mapping[str, int], scopes: Sequence[Scope]) -> None:
        self.sizes = sizes
        used = {name for scope in scopes for name in scope}
        self.scopes = [*((name,) for name in sizes), *scopes, *((name,) for name in sizes if name not in used)]
        self.cells = [self.count(scope) for scope in self.scopes]
        self.mentions = dict(Counter(name for scope in self.scopes for name in scope))
        self.layouts: dict[int, Layout] = {}
        self.joins: list[Join] = []

    def count(self, names: Iterable[str]) -> int:
        return math.prod(map(self.sizes.__getitem__, names))

    def attach_findings(self) -> list[int]:
        """Join each variable's finding to the smallest table that mentions it. The edges that result."""
        waiting = {name: edge for edge, name in enumerate(self.sizes)}
        edges = []
        for edge in sorted(range(len(self.sizes), len(self.scopes)), key=self.cells.__getitem__):
            for name in self.scopes[edge]:
                if name in waiting:
                    edge = self.join(edge, waiting.pop(name))
            edges.append(edge)
        return edges

    def join_all(self, edges: list[int]) -> int:
        """The smallest table joins the partner that it enlarges least, until one is left."""
        heap = [(self.cells[edge], edge) for edge in edges]
        heapify(heap)
        while len(heap) > 2:
            smallest = heappop(heap)[1]
            scope = set(self.scopes[smallest])
            rivals = [heappop(heap)]
            if self.cells[heap[-1][1]] > 256:
                rivals += [heappop(heap) for _ in range(min(len(heap), 12))]
                rivals.sort(key=lambda rival: self.count(scope.union(self.scopes[rival[1]])))
            out = self.join(smallest, rivals[0][1])
            for entry in (*rivals[1:], (self.cells[out], out)):
                heappush(heap, entry)
        return self.join(heap[0][1], heap[1][1]) if len(heap) == 2 else heap[0][1]

    def join(self, left: int, right: int) -> int:
        if self.cells[left] < self.cells[right]:
            left, right = right, left  # The larger table keeps its order of axes where it can.
        mine, theirs = self.scopes[left], self.scopes[right]
        shared, rows, summed = [], [], []
        b = m = k = 1
        for name in mine:
            if name not in theirs:
                rows.append(name)
                m *= self.sizes[name]
            elif self.mentions[name] == 2:
                summed.append(name)
                k *= self.sizes[name]
            else:
                shared.append(name)
                b *= self.sizes[name]
                self.mentions[name] -= 1
        columns = [name for name in theirs if name not in mine]
        n = self.cells[right] // (b * k)
        self.layouts[left] = self.layout(mine, (*shared, *rows, *summed), (b, m, k))
        self.layouts[right] = self.layout(theirs, (*shared, *summed, *columns), (b, k, n))
        out = len(self.scopes)
        if not out % 4096:
            budget.report()
        self.scopes.append((*shared, *rows, *columns))
        self.cells.append(b * m * n)
        self.joins.append(Join(left, right, out, (b, m, n), b * m * k * n))
        return out

    def layout(self, scope: Scope, wanted: Scope, matrices: Shape) -> Layout:
        if scope == wanted:
            return Layout((), None, matrices)
        return Layout(tuple(map(self.sizes.__getitem__, scope)), tuple(map(scope.index, wanted)), matrices)
