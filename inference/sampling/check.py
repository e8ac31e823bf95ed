"""An estimate is held against exact inference before it is an answer. The check withholds; it never alters."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from inference.answer import Marginals
from inference.evidence import Evidence
from inference.exact.parts import affordable_marginals
from inference.factor import Table
from inference.model import Model
from inference.sampling.estimate import Estimate, student
from inference.sampling.second_route import REPLICATES, Route, second_opinion
from inference.sampling.target import Target, listed

FALSE_ALARMS = 0.002
"""The share of sound runs that would be withheld if errors were normal. It leaves room for heavier tails."""
SLACK = 0.25
"""Error bars cannot know of a rare state never drawn. An error below this over √(effective samples) is let pass."""


class Check:
    """For one question. `exact` gives the exact marginals that are affordable; nothing is worked out until needed."""

    def __init__(self, model: Model, evidence: Evidence, exact: Callable[[], Marginals] | None = None) -> None:
        self.target = Target(model, evidence)
        self._marginals = exact or partial(affordable_marginals, model, evidence)
        self._second = cache(partial(second_opinion, self.target))

    @cached_property
    def _exact(self) -> Table:
        """Over all states; NaN where exact inference is out of reach."""
        found, variables = self._marginals(), self.target.model.variables
        return np.array([found[n][state] if n in found else np.nan for n, v in variables.items() for state in v.states])

    @cached_property
    def unchecked(self) -> tuple[str, ...]:
        """The variables for which no exact check is possible."""
        return self.target.named(np.flatnonzero(np.isnan(self._exact[self.target.starts[:-1]])))

    @property
    def description(self) -> str:
        """Of an estimate that has passed."""
        if not self.unchecked:
            return "It agrees with exact inference."
        return f"{self._no_exact}; a second, independent sampler agrees."

    @property
    def _no_exact(self) -> str:
        every = len(self.unchecked) == len(self.target.order)
        return "No exact check was possible" + ("" if every else f" for {listed(self.unchecked)}")

    def objection(self, found: Estimate, routes: Sequence[Route]) -> str:
        """Why the estimate must be withheld; empty if it passes. The first of the `routes` with an opinion is heard."""
        exact = self._exact
        if miss := self._miss(found, Estimate(exact, exact, exact), ~np.isnan(exact)):
            return f"The run disagrees with exact inference: it is off {miss}."
        if not self.unchecked:
            return ""
        if not (second := next(filter(None, map(self._second, routes)), None)):
            return f"{self._no_exact}, and a second sampler could not confirm the estimate."
        if miss := self._miss(found, second, np.isnan(exact)):
            return f"{self._no_exact}, and the run disagrees with a second sampler: they differ {miss}."
        return ""

    def _miss(self, found: Estimate, reference: Estimate, where: NDArray[np.bool_]) -> str:
        """The largest difference that the two error bars cannot explain, in words."""
        (p, p_lower, p_upper), (q, q_lower, q_upper) = found.arrays, reference.arrays
        reach = np.where(p < q, np.hypot(p_upper - p, q - q_lower), np.hypot(p - p_lower, q_upper - q))
        allowed = np.maximum(self._stretch * reach, SLACK / math.sqrt(found.effective_samples or 1))
        if not (misses := np.where(where & (np.abs(p - q) > allowed), np.abs(p - q), 0.0)).any():
            return ""
        name, state = self.target.state_at(int(misses.round(9).argmax()))
        return f"by {misses.max():.3g} for “{name} = {state}”, which its error bars cannot explain"

    @cached_property
    def _stretch(self) -> float:
        """From a 95% interval for one state to one that holds for all states at once, by Bonferroni's bound."""
        comparisons = max(sum(size - 1 for size in self.target.sizes), 1)
        every, one = (-NormalDist().inv_cdf(share / 2) for share in (FALSE_ALARMS / comparisons, 0.05))
        return student(every, REPLICATES - 1) / student(one, REPLICATES - 1)
