"""A junction tree compiled from scopes into pairwise contractions: each message is one product of stacks of matrices.

A large clique's own table is never formed: only the separators take memory.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from inference.axes import Scope, cells_of
from inference.exact.pairing import Node, pair_up
from inference.exact.reading import Reader

Shape = tuple[int, ...]

MERGED_CELLS = 4096
"""Up to this size, a product costs little more than the call to NumPy that makes it."""


class Transposition(NamedTuple):
    shape: Shape
    axes: Shape


class Join(NamedTuple):
    """The messages on edges `left` and `right`, multiplied and summed over what nothing else mentions, go to `out`."""

    left: int
    right: int
    out: int
    stack: Shape
    """The shape of their product."""
    inward: Transposition | None
    """From the product's order of axes to that of `out`. `outward` goes back."""
    outward: Transposition | None
    work: int


@dataclass(frozen=True, eq=False)
class ContractionTree:
    """Its leaves are `groups` of tables, and `ports`: where findings go in and marginals come out.

    A message has its axes in the order of its edge's scope, and the shape of its stack. Joins run from the roots down.
    """

    sizes: Mapping[str, int]
    scopes: Sequence[Scope]
    stacks: Sequence[Shape]
    roots: range
    joins: Sequence[Join]
    groups: Mapping[int, Sequence[str]]
    ports: Sequence[int]
    message_bytes: int
    peak_bytes: int
    """One message on each edge, and the copies made while the largest is worked on."""

    def shape(self, edge: int) -> Shape:
        return tuple([self.sizes[name] for name in self.scopes[edge]])

    @cached_property
    def leaves(self) -> set[int]:
        return {*self.groups, *self.ports}

    @cached_property
    def port(self) -> dict[str, int]:
        return {name: edge for edge in self.ports for name in self.scopes[edge]}

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.sizes, [self.scopes[edge] for edge in self.ports])

    @cached_property
    def above(self) -> dict[int, int]:
        return {edge: join.out for join in self.joins for edge in join[:2]}

    def paths(self, edges: Iterable[int]) -> set[int]:
        """These edges, and all between them and their roots."""
        found, above = set[int](), self.above
        for edge in edges:
            while edge not in found:
                found.add(edge)
                edge = above.get(edge, edge)
        return found

    @cached_property
    def paths_of_ports(self) -> set[int]:
        return self.paths(self.ports)

    @cached_property
    def work(self) -> int:
        return sum(join.work for join in self.joins)


def compile_tree(
    sizes: Mapping[str, int], scopes: Mapping[str, Scope], merged_cells: int = MERGED_CELLS, keep: Scope = ()
) -> ContractionTree:
    """The variables in `keep` are never summed out: they are the scope of the first root.

    Axes are ordered from the roots down, so that each product comes nearly in the order that the next needs.
    """
    nodes = pair_up(sizes, scopes, merged_cells, keep)
    roots, size = range(len(nodes)), sizes.__getitem__
    orders = [keep if node.scope else () for node in nodes]
    stacks: list[Shape] = [(node.cells, 1, 1, -1) for node in nodes]
    joins, groups, ports = [], {}, []
    waiting = list(roots)
    while waiting:
        node, wanted = nodes[edge := waiting.pop()], orders[edge]
        if node.tables is not None:
            groups[edge] = node.tables
        elif not node.parts:
            ports.append(edge)
        else:
            left, right = node.parts if not wanted or wanted[-1] in node.parts[1].scope else node.parts[::-1]
            shared, rows, columns = _split(wanted, left, right)
            summed = sorted(left.scope - node.scope)
            k = cells_of(summed, sizes)
            m, n = node.cells * k // right.cells, node.cells * k // left.cells
            b = node.cells // (m * n)
            inward = outward = None
            if (formed := (*shared, *rows, *columns)) != wanted:
                inward = Transposition((*map(size, formed), -1), (*map(formed.index, wanted), -1))
                outward = Transposition((*map(size, wanted), -1), (*map(wanted.index, formed), -1))
            first = len(nodes)
            joins.append(Join(first, first + 1, edge, (b, m, n, -1), inward, outward, node.cells * k))
            waiting += first, first + 1
            nodes += left, right
            orders += (*shared, *rows, *summed), (*shared, *summed, *columns)
            stacks += (b, m, k, -1), (b, k, n, -1)
    held = [8 * node.cells for node in nodes]
    peak = sum(held) + 4 * max(held, default=0)
    return ContractionTree(sizes, orders, stacks, roots, joins, groups, ports, sum(held), peak)


def _split(scope: Scope, left: Node, right: Node) -> tuple[list[str], list[str], list[str]]:
    """The variables that both have, those that only the left has, and those that only the right has."""
    shared: list[str] = []
    rows: list[str] = []
    columns: list[str] = []
    for name in scope:
        (columns if name not in left.scope else shared if name in right.scope else rows).append(name)
    return shared, rows, columns
