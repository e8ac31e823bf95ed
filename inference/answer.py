"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass

from inference.display import Tabular
from inference.factor import Table
from inference.model import Model

Marginals = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, repr=False)
class Answer(Tabular):
    """`marginals[variable][state]` covers every variable, observed ones too, with states in order."""

    method: str
    marginals: Marginals
    log_z: float | None = None
    """ln P(evidence), or ln Z under the evidence; None if the method does not know it."""
    intervals: Mapping[str, Mapping[str, tuple[float, float]]] | None = None
    """Samplers: a 95% interval for each marginal."""
    samples: int | None = None
    acceptance_rate: float | None = None
    effective_samples: float | None = None
    r_hat: float | None = None
    converged: bool | None = None
    """Belief propagation and mean field: whether the iteration settled."""
    iterations: int | None = None
    log_z_bound: float | None = None
    """Mean field: a lower bound on `log_z`."""
    blocks: tuple[tuple[str, ...], ...] = ()
    """Chains: the groups of variables that moved together; empty for the textbook's sampler."""
    unchecked: tuple[str, ...] = ()
    """Samplers: the variables for which no exact check was possible. A second sampler agreed on those."""
    check: str = ""
    """Samplers: a sentence on what the estimate was held against."""


def by_state(model: Model, vectors: Mapping[str, Table]) -> Marginals:
    """One vector for each variable, as the mappings that an answer holds."""
    return {name: dict(zip(v.states, vectors[name].tolist(), strict=True)) for name, v in model.variables.items()}
