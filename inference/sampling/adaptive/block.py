"""A joint draw of several variables given all the others, by elimination: sum them out, then draw them back."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from inference import budget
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
    log_sum,
    merge,
    pick,
    product,
    thresholds,
)


class _Bucket:
    """A product that depends on too much outside the block to be tabled, and so is formed anew for each chain."""

    def __init__(self, scope: list[int], sizes: Sequence[int], terms: list[Term], earlier: list["_Bucket"]) -> None:
        self.variable, self.scope, self.earlier = scope[0], scope, earlier
        self.parts = [Slicer(term, scope) for term in merge(terms)]
        self.shapes = [[*(sizes[v] if v in bucket.scope else 1 for v in scope), -1] for bucket in earlier]
        self.rows = Rows(scope[1:], [sizes[v] for v in scope[1:]])
        self.width = sizes[self.variable] * self.rows.count

    def product(self, states: States, messages: dict["_Bucket", Table]) -> Table:
        heard = (messages.pop(bucket).reshape(shape) for bucket, shape in zip(self.earlier, self.shapes, strict=True))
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
        self.possible = True
        rank = {variable: i for i, variable in enumerate(order)}
        tabled: dict[int, list[Term]] = {variable: [] for variable in order}
        formed: dict[int, list[_Bucket]] = {variable: [] for variable in order}

        def inside(scope: Iterable[int]) -> list[int]:
            return sorted(rank.keys() & set(scope), key=rank.__getitem__)

        def place(term: Term) -> None:
            if scope := inside(term.scope):
                tabled[scope[0]].append(term)
            elif not term.scope and term.table == -np.inf:
                self.possible = False

        for term in terms:
            place(term)
        for variable in order:
            budget.report()
            own, earlier = tabled.pop(variable), formed.pop(variable)
            mentioned = {variable}.union(*(term.scope for term in own))
            scope = inside(mentioned.union(*(bucket.scope[1:] for bucket in earlier)))
            closed = len(scope) == len(mentioned)  # It depends on nothing outside the block.
            if not earlier and (closed or cells_of(own) <= MERGED_CELLS):
                table = product(own) if own else Term([variable], np.zeros(sizes[variable]))
                self.steps.append(Conditional(variable, sizes[variable], [table]))
                if closed or len(scope) > 1:
                    place(table.without(variable, collapse))
            elif not earlier and len(scope) == 1:
                self.steps.append(Conditional(variable, sizes[variable], merge(own)))
            else:
                self.steps.append(bucket := _Bucket(scope, sizes, own, earlier))
                if len(scope) > 1:
                    formed[scope[1]].append(bucket)
        self._buckets = [step for step in self.steps if isinstance(step, _Bucket)]
        self.steps.reverse()
        self.width = sum(bucket.width for bucket in self._buckets) + max((s.width for s in self.steps), default=0)
        """The numbers that a draw holds for each chain."""

    def _products(self, states: States) -> dict[_Bucket, Table]:
        products: dict[_Bucket, Table] = {}
        messages: dict[_Bucket, Table] = {}
        for bucket in self._buckets:
            products[bucket] = bucket.product(states, messages)
            if len(bucket.scope) > 1:
                messages[bucket] = log_sum(products[bucket])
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
