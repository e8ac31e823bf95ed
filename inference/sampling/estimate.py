"""What samplers hand to a run, and what the run makes of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inference.errors import NoEstimate
from inference.factor import Table
from inference.sampling.terms import States

Z_95 = 1.959964
COMMON = 0.01
"""The least p (1 - p) of a state whose R-hat and effective sample size count. A rarer one's are mostly noise."""


class Batch(NamedTuple):
    """Samples as columns. A rejected one has the log weight -inf; an unweighted one has 0."""

    states: States
    log_weights: Table
    acceptance: Table | None = None
    """Metropolis: the share of the moves proposed on the way to each sample that were accepted."""

    def head(self, count: int) -> "Batch":
        acceptance = None if self.acceptance is None else self.acceptance[:count]
        return Batch(self.states[:, :count], self.log_weights[:count], acceptance)


@dataclass(frozen=True, eq=False)
class Estimate:
    """The arrays run over every state of every variable, in the model's order. They are None until a sample counts."""

    probabilities: Table | None = None
    lower: Table | None = None
    upper: Table | None = None
    acceptance_rate: float | None = None
    effective_samples: float | None = None
    r_hat: float | None = None
    log_z: float | None = None
    problem: str = ""
    """Why this must not be presented as an answer; empty if it may."""

    @property
    def arrays(self) -> tuple[Table, Table, Table]:
        if self.probabilities is None or self.lower is None or self.upper is None:
            raise NoEstimate(self.problem)
        return self.probabilities, self.lower, self.upper


NO_SAMPLES = Estimate(problem="No sample has been drawn yet.")


def student(z: float, degrees: int) -> float:
    """The quantile of Student's t that stands for z in the normal distribution, by Fisher's expansion."""
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)


def effective_samples(p: Table, variance: Table, samples: int) -> float:
    """As many independent samples as would give that variance, for the state with fewest."""
    common = p * (1 - p) >= COMMON
    return float(((p * (1 - p))[common] / variance[common]).min(initial=samples))


def interval(p: Table, variance: Table, effective: float | Table, z: float = Z_95) -> tuple[Table, Table]:
    """Wilson's interval, for as many independent samples as would give that variance.

    A state seen seldom or never says little about its own variance, so the interval always leaves room
    for z² more of the run's `effective` samples to have fallen the other way.
    """
    spread = p * (1 - p)
    pull = z * z * np.divide(variance, spread, out=np.zeros_like(p), where=spread > 1e-12)
    centre, half = p + pull / 2, np.sqrt(pull * spread + pull * pull / 4)
    room = z * z / (effective + z * z)
    lower = np.minimum((centre - half) / (1 + pull), p * (1 - room))
    upper = np.maximum((centre + half) / (1 + pull), p + (1 - p) * room)
    return lower.clip(0, 1), upper.clip(0, 1)
