"""A network's arcs, without its tables."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from inference import limits
from inference.model import Variable

Arc = tuple[str, str]
Parents = Mapping[str, tuple[str, ...]]
Matrix = NDArray[np.bool_]
"""Arcs between numbered variables: a row for each child, and a column for each parent."""


def parents_of(names: Iterable[str], arcs: Iterable[Arc]) -> dict[str, tuple[str, ...]]:
    parents: dict[str, tuple[str, ...]] = dict.fromkeys(names, ())
    for parent, child in sorted(arcs):
        parents[child] += (parent,)
    return parents


def matrix_of(names: Iterable[str], arcs: Iterable[Arc]) -> Matrix:
    number = {name: i for i, name in enumerate(names)}
    matrix = np.zeros((len(number), len(number)), bool)
    for parent, child in arcs:
        matrix[number[child], number[parent]] = True
    return matrix


def check_tables(variables: Mapping[str, Variable], arcs: Iterable[Arc]) -> int:
    """The cells of the tables that these arcs need."""
    cells = sum(
        limits.check_table((len(variables[member]) for member in (*parents, name)), f"The table of “{name}”")
        for name, parents in parents_of(variables, arcs).items()
    )
    limits.check_model_cells(cells)
    return cells
