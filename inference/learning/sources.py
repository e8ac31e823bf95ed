"""The rows of cases that stand behind one cell's count."""

from collections.abc import Mapping

import numpy as np

from inference.exact.queries import joint
from inference.learning.dataset import GAP, Dataset, Indices
from inference.model import Model

Cell = Mapping[str, int]
"""A state for each variable of a family."""


def agreeing(data: Dataset, cell: Cell) -> Indices:
    """The places of the rows that have those states, or gaps where they might be."""
    marks = np.ones(len(data), bool)
    for name in cell.keys() & data.codes.keys():
        marks &= (data.codes[name] == cell[name]) | (data.codes[name] == GAP)
    return np.flatnonzero(marks)


def share(network: Model, data: Dataset, place: int, cell: Cell) -> float:
    """P(cell | that row's values), for a row that agrees with it."""
    seen = {name: data.variables[name].states[code] for name in data.codes if (code := data.codes[name][place]) != GAP}
    unseen = [name for name in cell if name not in seen]
    return float(joint(network, unseen, seen)[tuple(cell[name] for name in unseen)]) if unseen else 1.0
