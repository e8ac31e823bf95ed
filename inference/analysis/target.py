"""The probability that is analysed, and what the graph says can bear on it."""

from dataclasses import dataclass
from functools import cached_property

from inference.evidence import Evidence
from inference.exact.parts import reachable, scopes_by_variable
from inference.exact.potential import probabilities
from inference.exact.problem import Problem, reduce
from inference.exact.queries import log_joint
from inference.factor import Table
from inference.model import Model


@dataclass(frozen=True, eq=False)
class Target:
    """P(name = its state number `index` | evidence)."""

    model: Model
    name: str
    index: int
    evidence: Evidence

    @cached_property
    def log_weights(self) -> Table:
        """ln P(state, evidence), for each state."""
        return log_joint(self.model, [self.name], self.evidence)

    @cached_property
    def probability(self) -> float:
        return float(probabilities(self.log_weights)[self.index])

    @cached_property
    def _problem(self) -> Problem:
        return reduce(self.model, self.evidence, [self.name])

    @cached_property
    def _component(self) -> set[str]:
        """What is still joined to the target once barren variables are pruned and observed ones are sliced away."""
        start = [] if self.name in self._problem.observed else [self.name]
        return set(reachable(start, scopes_by_variable(self._problem.scopes.values())))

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
