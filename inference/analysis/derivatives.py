"""One pass, with a row for the target's state and a row for its others, differentiates both by every table entry."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from inference.analysis.target import Target
from inference.errors import ImpossibleEvidence
from inference.evidence import Evidence, Likelihood, intervene, weights
from inference.exact.problem import reduce
from inference.exact.queries import log_joint
from inference.factor import Table
from inference.model import FactorGraph


class Derivatives(NamedTuple):
    log_z: Table
    """The two rows' weights."""
    logs: Mapping[str, Table]
    """ln dZ/d(entry), with the two rows first. Tables that are barren or intervened on are left out."""


def differentiate(target: Target) -> Derivatives:
    model, evidence = intervene(target.model, target.evidence)
    variable = model.variables[target.name]
    own = weights(variable, evidence.pop(target.name)) if target.name in evidence else np.ones(len(variable))
    chosen = np.arange(len(variable)) == target.index
    kept = reduce(model, evidence, [target.name]).tables
    variables = [model.variables[name] for name in (kept if model.cpts else model.variables)]
    rows = [{**evidence, target.name: Likelihood(tuple(own * side))} for side in (chosen, ~chosen)]

    def weigh(without: str | None, row: Evidence) -> Table:
        graph = FactorGraph(variables, {name: model.factors[name] for name in kept if name != without})
        scope = model.factors[without].scope if without else ()
        try:
            return log_joint(graph, scope, row)
        except ImpossibleEvidence:
            return np.full(model.shape(scope), -np.inf)

    live = [name for name in kept if model.factors[name] is target.model.factors[name]]
    return Derivatives(
        np.array([weigh(None, row) for row in rows]), {n: np.array([weigh(n, row) for row in rows]) for n in live}
    )
