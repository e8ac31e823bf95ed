"""The probability that is analysed: what the graph says can bear on it, and the propagation that gives it.

It is A / (A + B), where A is the weight of the evidence with the target's state, and B its weight with any other.
An array of `weights` has their logarithms on its first axis, so nothing underflows and a share near 1 keeps its digits.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inference.analysis.logs import ROUNDING, share
from inference.evidence import Evidence, weights
from inference.exact.batch import Batch
from inference.exact.parts import reachable, scopes_by_variable
from inference.exact.problem import Problem, impossible, reduce
from inference.factor import Factor, Table
from inference.model import FactorGraph, Model


@dataclass(frozen=True, eq=False)
class Target:
    """P(name = its state number `index` | evidence)."""

    model: Model
    name: str
    index: int
    evidence: Evidence

    @cached_property
    def probability(self) -> float:
        if self.weights.max() == -np.inf:
            raise impossible(self.evidence)
        return float(share(self.weights))

    @cached_property
    def weights(self) -> Table:
        return self._propagate().log_z

    @cached_property
    def rounding(self) -> float:
        """The logarithm of a tiny or huge weight has fewer digits after its point."""
        return ROUNDING * (1 + abs(float(self.weights.max())) / 100)

    def log_derivatives(self) -> dict[str, Table]:
        """Of A and B by each entry, as (2, entries). Tables that are barren or intervened on are left out."""
        problem, factors = self._problem, self.model.factors
        sliced = self._propagate().log_derivatives
        found = {}
        for name, scope in problem.scopes.items():
            # An entry that disagrees with the evidence weighs nothing.
            found[name] = np.full((2, factors[name].table.size), -np.inf)
            agreeing = tuple(slice(None) if v in scope else problem.observed.get(v, 0) for v in factors[name].scope)
            for whole, part in zip(found[name], sliced[name], strict=True):
                whole.reshape(factors[name].table.shape)[agreeing] = part
        return found

    @cached_property
    def requisite(self) -> set[str]:
        """The tables whose numbers can move the target."""
        return {table for table, scope in self._problem.scopes.items() if not self._component.isdisjoint(scope)}

    @cached_property
    def connected(self) -> list[str]:
        """The other variables that are not d-separated from the target, in the model's order."""
        model, found = self.model, set(self._component)
        for name in model.order:
            is_barren = name not in self._problem.sizes and name not in self._problem.observed
            if is_barren and len(model.variables[name]) > 1 and not found.isdisjoint(model.parents(name)):
                found.add(name)
        return [name for name in model.variables if name in found and name != self.name]

    @cached_property
    def _problem(self) -> Problem:
        """Barren variables are pruned and observed ones sliced away, which gives a smaller tree than the model's."""
        return reduce(self.model, self.evidence, [self.name])

    @cached_property
    def _component(self) -> set[str]:
        start = [] if self.name in self._problem.observed else [self.name]
        return set(reachable(start, scopes_by_variable(self._problem.scopes.values())))

    @cached_property
    def _sliced(self) -> Model:
        problem, factors = self._problem, self.model.factors
        return FactorGraph(
            (self.model.variables[name] for name in {**problem.sizes, self.name: None}),
            {
                name: factors[name] if table is factors[name].table else Factor(problem.scopes[name], table)
                for name, table in problem.tables.items()
            },
        )

    def _propagate(self) -> Batch:
        """A row for A and a row for B."""
        variable = self.model.variables[self.name]
        chosen = np.arange(len(variable)) == self.index
        own = weights(variable, self.evidence[self.name]) if self.name in self.evidence else 1.0
        rows = {name: np.array([vector, vector]) for name, vector in self._problem.findings.items()}
        return Batch(self._sliced, rows | {self.name: own * np.array([chosen, ~chosen], float)})
