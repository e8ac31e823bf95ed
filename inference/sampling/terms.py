"""Log tables over numbered variables, read for many samples at once, and the draw of one variable from them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce
from typing import cast

import numpy as np
from numpy.typing import NDArray

from inference.axes import align, combine
from inference.exact.potential import FLOOR, log_sum
from inference.factor import Table

States = NDArray[np.int16]
"""A row for each variable and a column for each sample or chain. Keep it contiguous, or each `take` copies it."""
Uniforms = Callable[[int], Table]
"""Supplies that many numbers from [0, 1). It is a sampler's only source of randomness."""
Collapse = Callable[[Table, int], Table]
"""Sums or maximises an axis out of a log table."""

MERGED_CELLS = 2**13  # Tables are multiplied in advance up to this size, which still fits a processor's cache.
MANY_STATES = 24


def generator(seed: int | np.random.SeedSequence) -> Uniforms:
    # Not the bound method, which a deep copy of a run would share with the original.
    return cast(Uniforms, partial(np.random.Generator.random, np.random.Generator(np.random.SFC64(seed))))


def support(table: Table) -> Table:
    return np.where(table > -np.inf, 0.0, -np.inf)


def thresholds(table: Table) -> Table:
    """Where each row of a log table but the last ends on the unit interval. Weight zero gets no room at all."""
    totals = np.exp(table - np.maximum(np.maximum.reduce(table), FLOOR))
    if len(totals) > MANY_STATES:
        totals = totals.cumsum(axis=0)
    else:
        for state in range(1, len(totals)):  # Several times faster than cumsum on a short axis.
            totals[state] += totals[state - 1]
    return totals[:-1] / np.maximum(totals[-1], 1.0)


def widths(ends: Table) -> Table:
    """The probability of each state, from its thresholds."""
    return np.diff(ends, axis=0, prepend=0.0, append=1.0)


def pick(ends: Table, uniform: Table) -> States:
    """The state on whose part of the unit interval each number falls."""
    passed = (ends <= uniform).view(np.int8)
    return passed[0] if len(ends) == 1 else np.add.reduce(passed, 0, np.int8 if len(ends) < 128 else np.int16)


def bisect(ends: Table, columns: NDArray[np.integer], uniform: Table) -> NDArray[np.intp]:
    """As `pick` on those columns, without reading them whole."""
    passed = np.zeros(len(uniform), np.intp)
    for bit in reversed(range(len(ends).bit_length())):
        further = np.minimum(passed + (1 << bit), len(ends))
        passed = np.where(ends[further - 1, columns] <= uniform, further, passed)
    return passed


class Rows:
    """Finds each sample's row in a table over some variables."""

    def __init__(self, scope: Sequence[int], sizes: Sequence[int]) -> None:
        self.scope = np.array(scope, dtype=np.intp)
        self.count = math.prod(sizes)
        strides = [math.prod(sizes[i + 1 :]) for i in range(len(sizes))]
        self.strides: NDArray[np.signedinteger] = np.array(strides, dtype=np.int16 if self.count < 2**15 else np.int32)

    def __call__(self, states: States) -> NDArray[np.integer]:
        if len(self.scope) == 1:
            return states[self.scope[0]]
        return np.einsum("i,ij->j", self.strides, states.take(self.scope, 0))


class Term:
    """The logarithm of a factor."""

    def __init__(self, scope: Iterable[int], table: Table) -> None:
        self.scope, self.table = tuple(scope), np.asarray(table)

    @property
    def sizes(self) -> dict[int, int]:
        return dict(zip(self.scope, self.table.shape, strict=True))

    @cached_property
    def _lookup(self) -> tuple[Table, Rows]:
        return self.table.ravel(), Rows(self.scope, self.table.shape)

    def __call__(self, states: States) -> Table:
        flat, rows = self._lookup
        return flat.take(rows(states))

    def aligned(self, scope: Sequence[int]) -> Table:
        """The table arranged to broadcast over a scope that contains this one."""
        return align(self.table, self.scope, scope)

    def given(self, known: Mapping[int, int]) -> "Term":
        index = tuple(known.get(variable, slice(None)) for variable in self.scope)
        return Term((variable for variable in self.scope if variable not in known), self.table[index])

    def mapped(self, change: Callable[[Table], Table]) -> "Term":
        return Term(self.scope, change(self.table))

    def without(self, variable: int, collapse: Collapse = log_sum) -> "Term":
        return Term((v for v in self.scope if v != variable), collapse(self.table, self.scope.index(variable)))

    def trimmed(self) -> "Term":
        """Without the variables on which it does not depend."""
        term = self
        for variable in self.scope:
            slices = term.table.swapaxes(term.scope.index(variable), 0)
            if ((slices >= slices[0] - 1e-12) & (slices <= slices[0] + 1e-12)).all():
                term = term.given({variable: 0})
        return term


def sizes_of(terms: Iterable[Term]) -> dict[int, int]:
    return {variable: size for term in terms for variable, size in term.sizes.items()}


def terms_by_variable(terms: Iterable[Term]) -> dict[int, list[Term]]:
    touching: dict[int, list[Term]] = {}
    for term in terms:
        for variable in term.scope:
            touching.setdefault(variable, []).append(term)
    return touching


def cells_of(terms: Iterable[Term]) -> int:
    """The size of their product."""
    return math.prod(sizes_of(terms).values())


def product(terms: Sequence[Term]) -> Term:
    if len(terms) == 1:
        return terms[0]
    scope, shape = tuple(sizes := sizes_of(terms)), tuple(sizes.values())
    return Term(scope, combine(np.add, (term.aligned(scope) for term in terms), shape))


def merge(terms: Iterable[Term], cells: int = MERGED_CELLS) -> list[Term]:
    """The same product in fewer tables, none grown past that many cells."""
    merged: list[Term] = []
    for term in sorted(terms, key=lambda term: -term.table.size):
        for i in reversed(range(max(0, len(merged) - 8), len(merged))):
            if cells_of([merged[i], term]) <= max(cells, merged[i].table.size):
                merged[i] = product([merged[i], term])
                break
        else:
            merged.append(term)
    return merged


class Slicer:
    """Cuts a term at each sample's values of all its variables but some, leaving a last axis of samples."""

    def __init__(self, term: Term, keep: Sequence[int]) -> None:
        others = [variable for variable in term.scope if variable not in keep]
        table = np.ascontiguousarray(term.aligned([*keep, *others]))
        self.rows, self.table = Rows(others, table.shape[len(keep) :]), table.reshape(*table.shape[: len(keep)], -1)

    def __call__(self, states: States) -> Table:
        return self.table.take(self.rows(states), -1) if len(self.rows.scope) else self.table


class Conditional:
    """One variable's distribution given the others, in proportion to a product of terms. Merge them first."""

    def __init__(self, variable: int, size: int, terms: Sequence[Term]) -> None:
        self.variable, self.size = variable, size
        parts = [Slicer(term, [variable]) for term in terms or [Term([variable], np.zeros(size))]]
        self.tabled = thresholds(parts[0].table) if len(parts) == 1 else None
        """A single table is kept only as thresholds, with a column for each of the `rows`."""
        self.rows = parts[0].rows
        self.parts = parts if self.tabled is None else []
        self.width = size if self.parts or size <= MANY_STATES else 1
        """The numbers that a draw holds for each sample."""

    def log_total(self, states: States) -> Table:
        """Where there are several `parts`: their product, summed over the variable."""
        return log_sum(joined(self.parts, states), 0)

    def log_total_bound(self) -> float:
        return float(log_sum(reduce(np.add, (part.table.max(axis=1) for part in self.parts)), 0))

    def ends(self, states: States) -> Table:
        """The `thresholds`: a column for each sample, or one for all."""
        if self.tabled is None:
            return thresholds(joined(self.parts, states))
        return self.tabled.take(self.rows(states), 1) if len(self.rows.scope) else self.tabled

    def draw(self, states: States, uniform: Table) -> None:
        if self.tabled is not None and self.size > MANY_STATES:
            states[self.variable] = bisect(self.tabled, self.rows(states), uniform)
        else:
            states[self.variable] = pick(self.ends(states), uniform)


def joined(parts: Iterable[Slicer], states: States) -> Table:
    return reduce(np.add, (part(states) for part in parts))
