"""The tables from which EM starts."""

from collections.abc import Iterable

import numpy as np

from inference.factor import Factor, normalise_rows
from inference.learning.task import Task
from inference.model import Model

SHAKE = 4
"""The shape of the gamma noise that multiplies each entry. Less would leave EM on the plateau for long."""


def symmetric(task: Task) -> list[str]:
    """The hidden variables with two states that no table tells apart. EM would never part them."""
    network, found = task.network, []
    for name in task.hidden:
        below = (network.factors[child] for child in network.children[name])
        size = len(network.variables[name])
        effects = np.hstack([np.moveaxis(f.table, f.scope.index(name), 0).reshape(size, -1) for f in below])
        if len(np.unique(effects.round(12), axis=0)) < size:
            found.append(name)
    return found


def shaken(task: Task) -> list[str]:
    """The tables that must tell those states apart."""
    return sorted({child for name in symmetric(task) for child in task.network.children[name]}.intersection(task.free))


def own_start(task: Task, rng: np.random.Generator) -> Model:
    """The network's tables, shaken where they are symmetric. Zeros stay."""
    tables = {name: task.network.factors[name].table for name in shaken(task)}
    return _with(task.network, ((name, table * rng.gamma(SHAKE, size=table.shape)) for name, table in tables.items()))


def random_start(task: Task, rng: np.random.Generator) -> Model:
    """Each row is drawn uniformly from all distributions, so nothing is ruled out."""
    shapes = ((name, task.network.factors[name].table.shape) for name in sorted(task.free))
    return _with(task.network, ((name, rng.exponential(size=shape)) for name, shape in shapes))


def _with(network: Model, weights: Iterable[tuple[str, np.ndarray]]) -> Model:
    tables = {name: Factor(network.factors[name].scope, normalise_rows(table)) for name, table in weights}
    return network.rebuilt(factors={**network.factors, **tables}) if tables else network
