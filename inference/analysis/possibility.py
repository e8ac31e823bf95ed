"""Whether some of the findings can hold together, asked many times over."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from inference import budget
from inference.errors import ImpossibleEvidence, TooLarge
from inference.evidence import Do, Evidence, weights
from inference.exact import junction_tree
from inference.exact.batch import Batch, rows_of
from inference.exact.problem import ancestral, reduce
from inference.factor import Factor, normalise_rows
from inference.model import Model

_PLANNING, _VISITING = 20_000, 2_000
"""What it costs to plan for one table, and to pass a message through one, in cells of arithmetic."""


class Possibility:
    """On one tree if a pass over it is cheaper than planning. Otherwise each check slices its own findings away."""

    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.model = _supports(model, evidence)
        self.evidence = {name: f.state if isinstance(f, Do) else f for name, f in evidence.items()}
        self.work = 0
        """Of all the checks so far, in cells."""
        self._pass_work = 0
        with suppress(TooLarge):
            source, tables = junction_tree.compiled(self.model), len(self.model.factors)
            if source.tree.work <= _PLANNING * tables and source.peak_bytes < budget.memory_limit():
                self._pass_work = source.tree.work + _VISITING * (tables + len(evidence))

    def check(self, names: Collection[str]) -> bool:
        evidence = {name: finding for name, finding in self.evidence.items() if name in names}
        if self._pass_work:
            self.work += self._pass_work
            return bool(Batch(self.model, rows_of(self.model, [evidence])).log_z[0] > -np.inf)
        problem = reduce(self.model, evidence, ())
        self.work += _PLANNING * len(problem.tables) + junction_tree.tree_for(problem).work
        try:
            junction_tree.plan(problem)()
        except ImpossibleEvidence:
            return False
        return True

    def suspects(self) -> list[str]:
        """The findings that may be impossible alone. One propagation with no evidence clears the others."""
        try:
            prior = junction_tree.posterior(self.model, {}).marginals
        except TooLarge:
            return list(self.evidence)
        allowed = {name: weights(self.model.variables[name], finding) for name, finding in self.evidence.items()}
        return [name for name, vector in allowed.items() if not (vector > 0) @ np.array([*prior[name].values()])]


def _supports(model: Model, evidence: Evidence) -> Model:
    """Only zeros make evidence impossible, so each table keeps just those, and the variables that they depend on.

    An intervened variable may follow its table or take its forced state. That makes the intervention one more
    observation, and a conflict then stands whether or not the interventions outside it are retracted.
    """
    factors = {}
    for name, factor in model.factors.items():
        allowed, scope = factor.table > 0, list(factor.scope)
        if isinstance(finding := evidence.get(name), Do):
            allowed |= weights(model.variables[name], finding) > 0
        for axis in reversed(range(len(model.inputs(name)))):
            if np.array_equal(first := np.asarray(allowed.all(axis)), allowed.any(axis)):
                allowed = first
                del scope[axis]
        factors[name] = Factor(scope, normalise_rows(allowed.astype(float)) if name in model.cpts else allowed)
    return ancestral(model.rebuilt(factors=factors), evidence)
