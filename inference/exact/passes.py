"""Shafer-Shenoy message passing: in to the roots of a tree, then out again. Nothing is divided, so zeros are safe."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from inference import budget
from inference.axes import align
from inference.exact.arithmetic import LOGARITHMS, SAFE_BITS, SCALED, Arithmetic, Message, OutOfRange, Power, rescale
from inference.exact.contraction_tree import ContractionTree
from inference.exact.grouping import Scope
from inference.exact.problem import Problem
from inference.factor import Table

R = TypeVar("R")
Findings = Mapping[str, Table]
"""A weight for each state or, in a batch, a column of them for each case."""

JOB = "Exact inference"
LONG_WORK = 100_000
CASES = None
"""Stands for the last axis in a scope."""


@dataclass(frozen=True, eq=False)
class Compiled:
    """A tree with its numbers. `unaffected` keeps the inward messages that have no evidence behind them."""

    tree: ContractionTree
    problem: Problem
    unaffected: dict[int, Message] | None = None

    def read(self, findings: Findings, reader: Callable[["Passes"], R], cases: int = 1, extra_bytes: int = 0) -> R:
        """What `reader` makes of the passes: with scaled numbers, or else in logarithms."""
        with budget.reserve(cases * self.tree.peak_bytes + extra_bytes, JOB):
            with suppress(OutOfRange):
                return reader(Passes(self, findings, SCALED))
            return reader(Passes(Compiled(self.tree, self.problem), findings, LOGARITHMS))


class Passes:
    """It starts with the inward pass made. The outward pass uses the inward messages up, so it can be made once."""

    def __init__(self, source: Compiled, findings: Findings, arithmetic: Arithmetic) -> None:
        tree, problem, known = source.tree, source.problem, source.unaffected
        self.tree, self.arithmetic = tree, arithmetic
        leaves: dict[int, list[tuple[Scope, Table]]] = {}
        for name, weights in findings.items():
            leaves.setdefault(tree.port[name], []).append(((name,), weights.reshape(len(weights), -1)))
        self.entered, affected = set(leaves), tree.paths(leaves)
        self.inward = dict(known or {})
        if not self.inward:
            for edge, tables in tree.groups.items():
                # A table is listed before those within it, and is best multiplied after them.
                leaves[edge] = [(problem.scopes[name], problem.tables[name][..., None]) for name in reversed(tables)]
        for edge in affected:
            self.inward.pop(edge, None)
        self._fill({port: [] for port in tree.ports if port not in self.inward} | leaves)
        self._collect()
        if known is not None and len(known) < len(self.inward):
            known.update({edge: self.inward[edge] for edge in self.inward.keys() - affected - known.keys()})

    def _fill(self, leaves: Mapping[int, Sequence[tuple[Scope, Table]]]) -> None:
        """The message from each of these leaves is the product of its tables."""
        tree, times = self.tree, self.arithmetic.times
        lifted = iter(self.arithmetic.lift([table for tables in leaves.values() for _, table in tables]))
        for edge, tables in leaves.items():
            onto, shape = (*tree.scopes[edge], CASES), tree.shape(edge)
            product, bits = None, 0
            power: Power = 0
            for (scope, _), (table, more_bits, more_power) in zip(tables, lifted, strict=False):
                table = align(table, (*scope, CASES), onto)
                product = table if product is None else times(product, table, order="C")
                bits, power = bits + more_bits, power + more_power
                if bits > SAFE_BITS:
                    product, bits, power = rescale(product, power)
            if product is None or product.shape[:-1] != shape:
                given, product = product, np.empty((*shape, 1 if product is None else product.shape[-1]))
                product[...] = times.identity if given is None else given
            self.inward[edge] = product.reshape(tree.stacks[edge]), bits, power

    def _collect(self) -> None:
        tree, inward, multiply = self.tree, self.inward, self.arithmetic.multiply
        done = 0
        for left, right, out, _, turn, _, growth, work in reversed(tree.joins):
            if out not in inward:
                if work > LONG_WORK or not out % 1024:
                    budget.report(done / tree.work / 3)
                (a, a_bits, a_power), (b, b_bits, b_power) = inward[left], inward[right]
                table, bits, power = multiply(a, b), a_bits + b_bits + growth, a_power + b_power
                if turn:
                    table = table.reshape(turn.shape).transpose(turn.axes)
                table = table.reshape(tree.stacks[out])
                inward[out] = rescale(table, power) if bits > SAFE_BITS else (table, bits, power)
            done += work

    def distribute(self, paths: Container[int], keep: Container[int] = ()) -> dict[int, Message]:
        """The outward message to each leaf that `paths` lead to, and on the edges in `keep`."""
        tree, inward, multiply = self.tree, self.inward, self.arithmetic.multiply
        one: Message = np.full(1, self.arithmetic.times.identity, float), 0, 0
        outward, done = dict.fromkeys(tree.roots, one), tree.work
        for left, right, out, stack, _, turn, growth, work in tree.joins:
            if out in paths:
                if work > LONG_WORK or not out % 1024:
                    budget.report(done / tree.work / 3)
                table, bits, power = outward[out] if out in keep else outward.pop(out)
                if turn:
                    table = table.reshape(turn.shape).transpose(turn.axes)
                table = table.reshape(stack)
                (a, a_bits, a_power), (b, b_bits, b_power) = inward.pop(left), inward.pop(right)
                if bits + a_bits > 2 * SAFE_BITS or bits + b_bits > 2 * SAFE_BITS:
                    table, bits, power = rescale(table, power)
                if left in paths:
                    outward[left] = multiply(table, b.swapaxes(1, 2)), bits + b_bits + growth, power + b_power
                if right in paths:
                    outward[right] = multiply(a.swapaxes(1, 2), table), bits + a_bits + growth, power + a_power
            done += 2 * work
        return outward

    def logs(self, edge: int, message: Message) -> Table:
        """With an axis for each variable of the edge's scope, and one for the cases."""
        return self.arithmetic.logs((message[0].reshape(*self.tree.shape(edge), -1), *message[1:]))

    def log_totals(self) -> list[Table]:
        """For each root, and so for each connected part of the model, ln Z in each case."""
        return [self.arithmetic.logs(self.inward[root]).ravel() for root in self.tree.roots]

    def beliefs(self, leaves: Sequence[int], paths: Container[int], weighted: Container[int]) -> Iterator[Table]:
        """Joint weights at each leaf, with a row for each cell. Those not `weighted` send only ones."""
        own = {edge: self.inward[edge] for edge in leaves if edge in weighted}
        outward, stacks = self.distribute(paths), self.tree.stacks
        for edge in leaves:
            table, bits, _ = outward.pop(edge)
            count, rows, columns, _ = stacks[edge]
            table = table.reshape(count * rows * columns, -1)
            if edge in own:
                sent, sent_bits, _ = own.pop(edge)
                table = rescale(table)[0] if bits + sent_bits > 2 * SAFE_BITS else table
                table = self.arithmetic.times(table, sent.reshape(len(table), -1))
            yield self.arithmetic.weights(table)

    def marginals(self) -> Table:
        """A row for each state of each variable, and a column for each case."""
        return self.tree.reader(self.beliefs(self.tree.ports, self.tree.paths_of_ports, self.entered))
