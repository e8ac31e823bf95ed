"""A joint draw of several variables given all the others, by elimination: sum them out, then draw them back."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from inference import budget
from inference.axes import align
from inference.exact.buckets import Buckets
from inference.exact.potential import log_sum
from inference.factor import Table
from inference.sampling.terms import (
    MERGED_CELLS,
    Collapse,
    Conditional,
    Rows,
    Slicer,
    States,
    Term,
    Uniforms,
    cells_of,
    merge,
    pick,
    product,
    thresholds,
)

CHAINS = -1
"""Names the last axis of a table that is formed for each chain."""


class _Bucket:
    """A product that depends on too much outside the block to be tabled, and so is formed anew for each chain."""

    def __init__(self, scope: Sequence[int], sizes: Sequence[int], terms: list[Term], earlier: list["_Bucket"]) -> None:
        self.variable, self.earlier, self.axes = scope[0], earlier, (*scope, CHAINS)
        self.scope = scope[1:]
        """That of its message."""
        self.parts = [Slicer(term, scope) for term in merge(terms)]
        self.rows = Rows(self.scope, [sizes[v] for v in self.scope])
        self.width = sizes[self.variable] * self.rows.count

    def product(self, states: States, products: dict["_Bucket", Table]) -> Table:
        heard = (align(log_sum(products[bucket], 0), bucket.axes[1:], self.axes) for bucket in self.earlier)
        return reduce(np.add, [*(part(states) for part in self.parts), *heard])

    def ends(self, states: States, table: Table) -> Table:
        """The thresholds from its product, once the later variables are drawn."""
        chains = table.shape[-1]
        columns = self.rows(states).astype(np.intp) * chains + np.arange(chains)
        return thresholds(table.reshape(len(table), -1).take(columns, 1))


class Block:
    """Variables drawn together in proportion to some terms."""

    def __init__(
        self, order: Sequence[int], sizes: Sequence[int], terms: Iterable[Term], collapse: Collapse = log_sum
    ) -> None:
        """`order` is that of elimination. Every term mentions one of its variables."""
        self.variables, self.order = sorted(order), list(reversed(order))
        self.steps: list[Conditional | _Bucket] = []
        buckets: Buckets[int, Term | _Bucket] = Buckets(order, terms)
        for variable, waiting in buckets:
            budget.report()
            own = [table for table in waiting if isinstance(table, Term)]
            earlier = [table for table in waiting if isinstance(table, _Bucket)]
            mentioned = {variable}.union(*(table.scope for table in waiting))
            scope = buckets.in_order(mentioned & buckets.rank.keys())
            closed = len(scope) == len(mentioned)  # It depends on nothing outside the block.
            if not earlier and (closed or cells_of(own) <= MERGED_CELLS):
                table = product(own) if own else Term([variable], np.zeros(sizes[variable]))
                self.steps.append(Conditional(variable, sizes[variable], [table]))
                if closed or len(scope) > 1:
                    buckets.place(table.without(variable, collapse))
            elif not earlier and len(scope) == 1:
                self.steps.append(Conditional(variable, sizes[variable], merge(own)))
            else:
                self.steps.append(bucket := _Bucket(scope, sizes, own, earlier))
                buckets.place(bucket)
        self.possible = all(left.table.max() > -np.inf for left in buckets.left if isinstance(left, Term))
        self._buckets = [step for step in self.steps if isinstance(step, _Bucket)]
        self.steps.reverse()
        self.width = sum(bucket.width for bucket in self._buckets) + max((s.width for s in self.steps), default=0)
        """The numbers that a draw holds for each chain."""

    def _products(self, states: States) -> dict[_Bucket, Table]:
        products: dict[_Bucket, Table] = {}
        for bucket in self._buckets:
            products[bucket] = bucket.product(states, products)
        return products

    def choices(self, states: States) -> Iterator[tuple[int, Table]]:
        """Each variable in the order of drawing, with its thresholds. Set it before asking for the next."""
        products = self._products(states)
        for step in self.steps:
            yield step.variable, step.ends(states, products[step]) if isinstance(step, _Bucket) else step.ends(states)

    def draw(self, states: States, uniforms: Uniforms) -> bool:
        products = self._products(states)
        for step in self.steps:
            uniform = uniforms(states.shape[1])
            if isinstance(step, _Bucket):
                states[step.variable] = pick(step.ends(states, products[step]), uniform)
            else:
                step.draw(states, uniform)
        return True
