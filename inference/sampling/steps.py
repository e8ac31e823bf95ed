"""The facts of single steps of a sampler, for a page to narrate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.factor import Table
from inference.sampling.terms import Term

UNKNOWN = -1

Assignment = NDArray[np.int16]
"""A state for each variable, or UNKNOWN where none has been drawn yet."""


def values_over(term: Term, variables: Sequence[int], states: Assignment) -> Table:
    """The term's logarithms, arranged to broadcast over those variables, with all others in their states."""
    return term.given({v: int(states[v]) for v in term.scope if v not in variables}).aligned(variables)


@dataclass(frozen=True, eq=False)
class SamplerStep:
    sample: int
    """The number, from 0, of the sample being made."""
    states: Assignment
    """After the step."""


@dataclass(frozen=True, eq=False)
class Start(SamplerStep):
    """A chain's first state."""


@dataclass(frozen=True, eq=False)
class Choose(SamplerStep):
    """In random order, `uniform` picks the update at `index`."""

    uniform: float
    index: int


@dataclass(frozen=True, eq=False)
class Draw(SamplerStep):
    """`uniform` is laid against the `probabilities`. It is None where the user gave the state."""

    variable: int
    probabilities: Table
    uniform: float | None
    terms: Sequence[Term]
    """The probabilities are in proportion to their product, raised to `power` and summed over `later`."""
    block: Sequence[int] = ()
    """In a chain, all the variables of this update."""
    later: Sequence[int] = ()
    power: float = 1.0
    proposed: bool = False


@dataclass(frozen=True, eq=False)
class Weigh(SamplerStep):
    """The weight is multiplied by the `terms` just completed, and divided by the `probability` of the last draw."""

    variable: int | None
    terms: Sequence[Term]
    probability: float | None
    log_before: float
    log_after: float


@dataclass(frozen=True, eq=False)
class Abandon(SamplerStep):
    """The sample ends early: `variable` contradicts the evidence or, if it has no state, none was possible."""

    variable: int


@dataclass(frozen=True, eq=False)
class Finish(SamplerStep):
    """A whole sample and its weight. In rejection sampling it is `kept` if `uniform` is below weight / bound."""

    log_weight: float
    uniform: float | None
    kept: bool


@dataclass(frozen=True, eq=False)
class Decide(SamplerStep):
    """Metropolis accepts the `proposal` in place of `current` if `uniform` is below `acceptance`."""

    block: Sequence[int]
    terms: Sequence[Term]
    current: Assignment
    proposal: Assignment
    log_current: float
    log_proposal: float
    power: float
    acceptance: float
    uniform: float
    accepted: bool
