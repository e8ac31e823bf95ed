"""A table has one axis for each variable of its scope. Tables of any kind are lined up and combined here."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

A = TypeVar("A", bound=NDArray[Any])
V = TypeVar("V", bound=Hashable)
Scope = tuple[str, ...]


def cells_of(scope: Iterable[V], sizes: Mapping[V, int]) -> int:
    cells = 1
    for variable in scope:  # Quicker than `math.prod` on a few, and planning asks often.
        cells *= sizes[variable]
    return cells


def align(table: A, scope: Sequence[Hashable], onto: Sequence[Hashable]) -> A:
    """A view that broadcasts over `onto`, which contains `scope`."""
    axes, shape = [], []
    for variable in onto:
        if variable in scope:
            axes.append(axis := scope.index(variable))
            shape.append(table.shape[axis])
        else:
            shape.append(1)
    return table.transpose(axes).reshape(shape)  # type: ignore[return-value]


def combine(operation: np.ufunc, aligned: Iterable[NDArray[Any]], shape: tuple[int, ...]) -> NDArray[np.float64]:
    """A new array of that shape: with `np.multiply` the tables' product, and with `np.add` that of logarithms."""
    total = np.array(operation.identity, float)
    # Small tables first, so that few of the operations are at full size.
    for table in sorted(aligned, key=attrgetter("size")):
        total = operation(total, table, out=total if shape and total.shape == shape else None, order="C")
    return np.asarray(total) if total.shape == shape else np.broadcast_to(total, shape).copy()
