"""Products of matrices that cannot leave the range of a float: scaled where that is enough, else in logarithms.

A stack has four axes: its matrices, their rows, their columns, and the cases of evidence. The last has length 1 where
all cases agree.
"""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.exact.potential import log, log_sum
from inference.factor import Table

Power = int | NDArray[np.int64]
Message = tuple[Table, int, Power]
"""Entries; a bound on |log2| of the positive ones; and the power of two that each case is to be multiplied by."""

SAFE_BITS = 480
"""Two entries within 2 to the ± this, multiplied and summed over any table, stay within a float's range."""
NEAR_BITS = 60
"""Entries within 2 to the ± this are left as they are."""
CHUNK_CELLS = 2**18


class OutOfRange(ArithmeticError):
    """One table's positive entries differ by more than a common scale can hold."""


class Arithmetic(NamedTuple):
    lift: Callable[[Sequence[Table]], list[Message]]
    """The last axis of each table is that of the cases."""
    times: np.ufunc
    multiply: Callable[[Table, Table], Table]
    """Two stacks. The result has the order of a stack's entries, in whatever shape."""
    logs: Callable[[Message], Table]
    weights: Callable[[Table], Table]
    """Columns in proportion to those that a table stands for."""


def _exponents(entries: Table, starts: Sequence[int]) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """The powers of two between which the positive entries lie, from each start to the next. It spoils the entries."""
    highest = np.maximum.reduceat(entries, starts)
    # As integers, floats keep their order, and taking 1 away wraps the zeros round to the top.
    integers = entries.view(np.uint64)
    integers -= 1
    lowest = (np.minimum.reduceat(integers, starts) + 1).view(float)
    return np.frexp(lowest)[1] - 1, np.frexp(highest)[1]


def rescale(table: Table, power: Power = 0) -> Message:
    """Measure each case's entries, and centre their range on 1 if it is far off. Powers of two do not round."""
    cells = table.size // table.shape[-1]
    bottom, top = _exponents(table.reshape(cells, -1).flatten("F"), range(0, table.size, cells))
    if (bits := max(top.tolist() + (-bottom).tolist())) < NEAR_BITS:
        return table, bits, power
    shift = (top + bottom) // 2
    if (bits := max((top - shift).tolist())) > SAFE_BITS:
        raise OutOfRange
    return np.ldexp(table, -shift), bits, power + shift.astype(np.int64)


def _lift(tables: Sequence[Table]) -> list[Message]:
    if not tables:
        return []
    starts = list(accumulate((table.size for table in tables[:-1]), initial=0))
    bottom, top = _exponents(np.concatenate(tables, axis=None), starts)
    measured = zip(tables, np.maximum(top, -bottom).tolist(), strict=True)
    return [(table, bits, 0) if bits < NEAR_BITS else rescale(table) for table, bits in measured]


def _multiply(left: Table, right: Table) -> Table:
    count, _, terms, cases = left.shape
    if terms == 1:
        return left * right
    if cases == 1:
        return left[..., 0] @ right.reshape(count, terms, -1)
    return np.einsum("bikc,bkjc->bijc", left, right)


def _multiply_logs(left: Table, right: Table) -> Table:
    result = np.full((*left.shape[:2], right.shape[2], max(left.shape[3], right.shape[3])), -np.inf)
    chunk = max(1, CHUNK_CELLS // result.size)
    for start in range(0, left.shape[2], chunk):
        if start:
            budget.report()
        terms = left[:, :, start : start + chunk, None] + right[:, None, start : start + chunk]
        np.logaddexp(result, log_sum(terms, 2), out=result)
    return result


SCALED = Arithmetic(
    _lift, np.multiply, _multiply, lambda message: log(message[0]) + message[2] * math.log(2), lambda table: table
)
LOGARITHMS = Arithmetic(
    lambda tables: [(log(table), 0, 0) for table in tables],
    np.add,
    _multiply_logs,
    lambda message: message[0],
    lambda logs: np.exp(logs - np.maximum(logs.max(0), -1e300)),
)
