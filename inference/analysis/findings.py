"""Which finding would tell most: the target's joint with every other variable, from one propagation a state."""

from typing import NamedTuple

import numpy as np

from inference import budget
from inference.analysis.curves import ROUNDING
from inference.analysis.target import Target
from inference.exact.junction_tree import posterior
from inference.exact.potential import log, probabilities
from inference.factor import Table
from inference.information import mutual_information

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
    possible = np.flatnonzero(target.log_weights > -np.inf)
    if len(possible) > 1 and target.connected:
        cells = len(target.log_weights) * sum(target.model.shape(target.connected))
        with budget.reserve(8 * cells, JOB):
            for name, given in _conditionals(target, possible.tolist()).items():
                found[name] = _prospect(target, name, given)
    return dict(sorted(found.items(), key=lambda item: -item[1].bits))


def _conditionals(target: Target, possible: list[int]) -> dict[str, Table]:
    """P(variable | target, evidence), with a row for each of the target's states. An impossible one's is zeros."""
    model, states = target.model, target.model.variables[target.name].states
    found = {name: np.zeros((len(states), len(model.variables[name]))) for name in target.connected}
    for done, index in enumerate(possible):
        budget.report(done / len(possible))
        marginals = posterior(model, {**target.evidence, target.name: states[index]}).marginals
        for name, given in found.items():
            given[index] = list(marginals[name].values())
    return found


def _prospect(target: Target, name: str, given: Table) -> Prospect:
    logs = target.log_weights[:, None] - target.log_weights.max() + log(given)
    bits = mutual_information(probabilities(logs))
    outcomes = probabilities(logs, 0)[target.index]
    lowest, highest = int(np.nanargmin(outcomes)), int(np.nanargmax(outcomes))
    low, high = outcomes[[lowest, highest]].tolist()
    if high - low <= ROUNDING * high:
        return Prospect(bits, Range(target.probability, target.probability))
    states = target.model.variables[name].states
    return Prospect(bits, Range(low, high, states[lowest], states[highest]))
