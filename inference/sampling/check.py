"""An estimate is held against exact inference before it is an answer. The check withholds; it never alters."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from inference.answer import Answer
from inference.evidence import Evidence
from inference.exact.parts import affordable_part
from inference.model import Model
from inference.numbers import format_exp
from inference.sampling.estimate import Z_95, Estimate, student
from inference.sampling.second_route import REPLICATES, Route, floors, second_opinion
from inference.sampling.target import Target, listed

FALSE_ALARMS = 0.002
"""The share of sound runs that would be withheld if errors were normal. It leaves room for heavier tails."""
SLACK = 0.1
"""Error bars cannot know of a rare state never drawn. Past them, a variable may be off by this over √(effective)."""


class Check:
    """For one question. `exact` gives as much of the exact answer as is affordable. Nothing is done until needed."""

    def __init__(self, model: Model, evidence: Evidence, exact: Callable[[], Answer] | None = None) -> None:
        self.target = Target(model, evidence)
        self._answer = exact or partial(affordable_part, model, evidence)
        self._second = cache(partial(second_opinion, self.target))
        self._floors = cache(partial(floors, self.target))

    @cached_property
    def _exact(self) -> Estimate:
        """With NaN where exact inference is out of reach."""
        answer, variables = self._answer(), self.target.model.variables
        rows = [answer.marginals.get(name) or dict.fromkeys(v.states, np.nan) for name, v in variables.items()]
        p = np.array([p for row in rows for p in row.values()])
        return Estimate(p, p, p, log_z=answer.log_z)

    @cached_property
    def _reached(self) -> NDArray[np.bool_]:
        return ~np.isnan(self._exact.arrays[0])

    @cached_property
    def unchecked(self) -> tuple[str, ...]:
        """The variables for which no exact check is possible."""
        return self.target.named(np.flatnonzero(~self._reached[self.target.starts[:-1]]))

    @property
    def _no_exact(self) -> str:
        every = len(self.unchecked) == len(self.target.order)
        return "No exact check was possible" + ("" if every else f" for {listed(self.unchecked)}")

    def description(self, found: Estimate) -> str:
        """Of an estimate that has passed."""
        if self.unchecked:
            return f"{self._no_exact}; a second, independent sampler agrees."
        error = np.abs(found.arrays[0] - self._exact.arrays[0]).max(initial=0)
        return f"Held against exact inference, its largest error is {round(error, 12):.2g}."

    def objection(self, found: Estimate, samples: int, routes: Sequence[Route]) -> str:
        """Why the estimate must be withheld; empty if it passes. The first of the `routes` with an opinion is heard."""
        if miss := self._miss(found, self._exact, self._reached) or self._miss_of_z(found, samples):
            return f"The run disagrees with exact inference: it is off {miss}, which its error bars cannot explain."
        if not self.unchecked:
            return ""
        if not (second := next(filter(None, map(self._second, routes)), None)):
            return f"{self._no_exact}, and a second sampler could not confirm the estimate."
        if miss := self._miss(found, second, ~self._reached):
            return f"{self._no_exact}, and the run disagrees with a second sampler: they differ {miss}."
        least = self._floors()
        if miss := self._miss(found, least, ~self._reached & (found.arrays[0] < least.arrays[0])):
            return f"{self._no_exact}, and a search found a mode that the run has missed: it is off {miss}, or more."
        return ""

    def _miss(self, found: Estimate, reference: Estimate, where: NDArray[np.bool_]) -> str:
        """The largest difference that the two error bars cannot explain, in words."""
        (p, p_lower, p_upper), (q, q_lower, q_upper) = found.arrays, reference.arrays
        reach = np.where(p < q, np.hypot(p_upper - p, q - q_lower), np.hypot(p - p_lower, q_upper - q))
        excess = np.where(where, np.maximum(np.abs(p - q) - self._stretch * reach, 0), 0)
        if not excess.any():
            return ""
        missed = np.add.reduceat(excess, self.target.starts[:-1]) > max(_slack(found), _slack(reference))
        if not (misses := np.where(missed.repeat(self.target.sizes) & (excess > 0), np.abs(p - q), 0)).any():
            return ""
        name, state = self.target.state_at(int(misses.round(9).argmax()))
        return f"by {misses.max():.3g} for “{name} = {state}”"

    def _miss_of_z(self, found: Estimate, samples: int) -> str:
        """The mean weight is an estimate too. It shows a miss that is spread thinly over many states."""
        if found.log_z is None or self._exact.log_z is None:
            return ""
        error = math.sqrt(max(1 / (found.effective_samples or 1) - 1 / samples, 0))  # Relative to the mean.
        room = Z_95 / (found.effective_samples or 1)  # As in an interval, for weights not seen yet.
        if (gap := abs(found.log_z - self._exact.log_z)) <= self._stretch * Z_95 * (error + room) + _slack(found):
            return ""
        return f"by a factor of {format_exp(gap, 5 if gap < 0.01 else 3)} for Z"

    @cached_property
    def _stretch(self) -> float:
        """From a 95% interval for one state to one that holds for all states at once, by Bonferroni's bound."""
        comparisons = 1 + sum(size - 1 for size in self.target.sizes)
        every = -NormalDist().inv_cdf(FALSE_ALARMS / comparisons / 2)
        return student(every, REPLICATES - 1) / student(Z_95, REPLICATES - 1)


def _slack(found: Estimate) -> float:
    return SLACK / math.sqrt(found.effective_samples or math.inf)
