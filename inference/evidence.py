"""The four kinds of finding: a state, a set of states, a likelihood for each state, an intervention."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

import numpy as np

from inference.errors import InvalidModel
from inference.factor import Factor, Table
from inference.model import Model, Variable


@dataclass(frozen=True)
class OneOf:
    """The variable is in one of these states."""

    states: tuple[str, ...]


@dataclass(frozen=True)
class Likelihood:
    """P(what was seen | state) for each state in order, up to a constant."""

    weights: tuple[float, ...]


@dataclass(frozen=True)
class Do:
    """The variable is set to this state from outside, which cuts the arcs into it."""

    state: str


Finding = str | OneOf | Likelihood | Do
Evidence = Mapping[str, Finding]


def check_evidence(model: Model, evidence: Mapping[str, object] | None) -> dict[str, Finding]:
    """Findings checked against the model. A collection of states means `OneOf`, a mapping `Likelihood`."""
    return {name: _finding(model, model.variable(name), given) for name, given in (evidence or {}).items()}


def can_intervene(model: Model, name: str) -> bool:
    """An intervention takes the place of the variable's CPT."""
    return name in model.cpts


def _finding(model: Model, variable: Variable, given: object) -> Finding:
    match given:
        case str():
            variable.index(given)
            return given
        case Do(state):
            if not can_intervene(model, variable.name):
                raise InvalidModel("An intervention needs a Bayes net: a factor graph has no arcs to cut.")
            variable.index(state)
            return given
        case Likelihood(values):
            if len(values) != len(variable) or not all(isinstance(v, Real) and 0 <= v < math.inf for v in values):
                raise InvalidModel(f"A likelihood for “{variable.name}” needs a finite number ≥ 0 for each state.")
            return Likelihood(tuple(map(float, values)))
        case Mapping():
            for state in given:
                variable.index(state)
            return _finding(model, variable, Likelihood(tuple(given.get(s, math.nan) for s in variable.states)))
        case OneOf(states):
            chosen = tuple(variable.states[i] for i in sorted({variable.index(state) for state in states}))
            return chosen[0] if len(chosen) == 1 else OneOf(chosen)
        case Iterable():
            return _finding(model, variable, OneOf(tuple(given)))
    raise InvalidModel(f"Evidence for “{variable.name}” must name a state as text, not {given!r}.")


def weights(variable: Variable, finding: Finding) -> Table:
    """The one-variable factor by which a finding multiplies the model."""
    if isinstance(finding, Likelihood):
        return np.array(finding.weights)
    states = finding.states if isinstance(finding, OneOf) else [finding.state if isinstance(finding, Do) else finding]
    vector = np.zeros(len(variable))
    vector[[variable.index(state) for state in states]] = 1.0
    return vector


def intervene(model: Model, evidence: Evidence) -> tuple[Model, dict[str, Finding]]:
    """The model with each intervention's arcs cut, and the evidence with each as an observation that is sure."""
    forced = {name: finding for name, finding in evidence.items() if isinstance(finding, Do)}
    if forced:
        sure = {name: Factor([name], weights(model.variables[name], do)) for name, do in forced.items()}
        model = model.rebuilt(factors={**model.factors, **sure})
    return model, {**evidence, **{name: do.state for name, do in forced.items()}}


def describe(name: str, finding: Finding) -> str:
    match finding:
        case OneOf(states):
            return f"{name} = {' or '.join(states) or 'no state'}"
        case Likelihood(values):
            return f"{name} ∝ {' : '.join(f'{value:g}' for value in values)}"
        case Do(state):
            return f"do({name} = {state})"
    return f"{name} = {finding}"
