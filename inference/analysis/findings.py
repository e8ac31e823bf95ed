"""Which finding would tell most: the target's joint with every other variable, from one propagation a state."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.analysis.target import Target
from inference.errors import ImpossibleEvidence
from inference.evidence import weights
from inference.exact.junction_tree import posterior
from inference.exact.potential import log, probabilities
from inference.exact.problem import ancestral
from inference.factor import Table
from inference.information import entropy, mutual_information

JOB = "Ranking the findings"


class Range(NamedTuple):
    """The least and the most that observing a variable could make the target, and the states that would."""

    low: float
    high: float
    low_state: str | None = None
    """None, like `high_state`, if no state of the variable would move the target."""
    high_state: str | None = None


class Prospect(NamedTuple):
    bits: float
    range: Range


def prospects(target: Target) -> dict[str, Prospect]:
    """For every other variable, the most informative first."""
    nothing = Prospect(0.0, Range(target.probability, target.probability))
    found = {name: nothing for name in target.model.variables if name != target.name}
    if target.connected:
        cells = len(target.model.variables[target.name]) * sum(target.model.shape(target.connected))
        budget.check(8 * cells, JOB)
        found |= {name: _prospect(target, name, logs) or nothing for name, logs in _log_joints(target)}
    return dict(sorted(found.items(), key=lambda item: -item[1].bits))


def uncertainty(target: Target) -> float:
    model = ancestral(target.model, [target.name, *target.evidence])
    return entropy(list(posterior(model, target.evidence).marginals[target.name].values()))


def _log_joints(target: Target) -> Iterator[tuple[str, Table]]:
    """ln P(target, variable | evidence) up to a constant, for each variable that is connected to the target."""
    model = ancestral(target.model, [target.name, *target.connected, *target.evidence])
    variable = model.variables[target.name]
    own = weights(variable, target.evidence[target.name]) if target.name in target.evidence else np.ones(len(variable))
    log_z = np.full(len(variable), -np.inf)
    given = {name: np.zeros((len(variable), len(model.variables[name]))) for name in target.connected}
    for index in np.flatnonzero(own):
        budget.report(index / len(variable))
        with suppress(ImpossibleEvidence):
            answer = posterior(model, {**target.evidence, target.name: variable.states[index]})
            log_z[index] = answer.log_z
            for name, rows in given.items():
                rows[index] = list(answer.marginals[name].values())
    log_z += log(own)
    return ((name, (log_z - log_z.max())[:, None] + log(rows)) for name, rows in given.items())


def _prospect(target: Target, name: str, logs: Table) -> Prospect | None:
    """None if the tables make the two independent, though the graph does not."""
    outcomes = probabilities(logs, 0)
    least, most = np.nanmin(outcomes, axis=1), np.nanmax(outcomes, axis=1)
    moves = most - least > target.rounding * most
    if not moves.any():
        return None
    bits = mutual_information(probabilities(logs))
    if not moves[target.index]:
        return Prospect(bits, Range(target.probability, target.probability))
    own, states = outcomes[target.index], target.model.variables[name].states
    low, high = np.nanargmin(own), np.nanargmax(own)
    return Prospect(bits, Range(float(own[low]), float(own[high]), states[low], states[high]))
