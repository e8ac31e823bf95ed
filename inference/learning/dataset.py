"""Cases as numbers: each variable's state in each case, or a gap."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inference.factor import Table
from inference.formats.text import some
from inference.model import Variable

GAP = -1

Codes = NDArray[np.int16]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable, and compared by identity. Every array has an entry for each row."""

    variables: Mapping[str, Variable]
    codes: Mapping[str, Codes]
    """By variable: the index of its state, or GAP."""
    rows: Indices
    """The rows' numbers, as their file has them."""
    weights: Table | None = None
    """How many cases each row stands for, if not one."""
    notes: tuple[str, ...] = ()
    """What the reader changed or left out."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def total(self) -> float:
        """The number of cases."""
        return len(self) if self.weights is None else float(self.weights.sum())

    @property
    def row_weights(self) -> Table:
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def gaps(self) -> dict[str, int]:
        """For each variable that has any, in how many rows."""
        return {name: count for name, codes in self.codes.items() if (count := int(np.count_nonzero(codes == GAP)))}

    def take(self, chosen: Indices | NDArray[np.bool_] | slice) -> Self:
        codes = {name: column[chosen] for name, column in self.codes.items()}
        weights = None if self.weights is None else self.weights[chosen]
        return replace(self, codes=codes, rows=self.rows[chosen], weights=weights)

    def without_empty_rows(self) -> Self:
        """Those whose count is 0."""
        return self if self.weights is None or self.weights.all() else self.take(self.weights > 0)

    def only(self, names: Iterable[str]) -> Self:
        variables = {name: self.variables[name] for name in names}
        return replace(self, variables=variables, codes={name: self.codes[name] for name in variables})

    def cells(self, scope: Sequence[str]) -> Indices:
        """Each row's place in a flat table over `scope`. With a gap there, it is the table's size."""
        places = np.zeros(len(self), np.intp)
        for name in scope:
            places *= len(self.variables[name])
            places += self.codes[name]
        for name in filter(self.gaps.__contains__, scope):
            places[self.codes[name] == GAP] = math.prod(len(self.variables[other]) for other in scope)
        return places

    def counts(self, scope: Sequence[str]) -> Table:
        """With an axis for each variable of `scope`. Rows with a gap there are not counted."""
        shape = [len(self.variables[name]) for name in scope]
        counts = np.bincount(self.cells(scope), self.weights, math.prod(shape) + 1)
        return counts[:-1].astype(float).reshape(shape)


def rows_are(numbers: Sequence[int] | Indices) -> str:
    """To begin a sentence with."""
    return f"Row {numbers[0]} is" if len(numbers) == 1 else f"Rows {some(list(map(str, numbers)))} are"
