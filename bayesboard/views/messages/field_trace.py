"""The engine's sweeps of mean field, kept so that any update can be shown again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bayesboard.views.messages.timeline import Timeline
from inference.evidence import Evidence
from inference.exact.potential import log
from inference.factor import Table
from inference.model import Model
from inference.variational.mean_field import MeanField, Sweep, Update

KEPT_VECTORS = 30_000
"""Later sweeps are run but, except for the last, not kept."""


@dataclass(frozen=True, eq=False)
class Moment:
    """`q` and its bound on ln Z, after `update` or, with none, after the whole sweep."""

    sweep: Sweep
    q: Mapping[str, Table]
    bound: float
    update: Update | None = None


class FieldTrace:
    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.field = field = MeanField(model, evidence)
        self.sweeps: list[Sweep] = []
        with field.reserve():
            for latest in field.sweeps():
                if len(self.sweeps) > 2 and len(self.sweeps) * len(latest.q) > KEPT_VECTORS:
                    self.sweeps.pop()
                self.sweeps.append(latest)
            self.answer = field.answer(latest)
            self.sweep_bounds = [field.bound(sweep.q) for sweep in self.sweeps]
        self.timeline = Timeline([len(sweep.updates) for sweep in self.sweeps], latest.number)
        followed = range(1, len(self.sweeps) - bool(self.timeline.skipped))
        within = (bound for index in followed for bound in self._bounds_within(index))
        self.update_bounds = [self.sweep_bounds[0], *within, self.sweep_bounds[-1]]

    def _bounds_within(self, index: int) -> list[float]:
        """An update raises a finite bound by exactly KL(old q ‖ new q)."""
        before, updates = self.sweeps[index - 1].q, self.sweeps[index].updates
        bounds = [self.sweep_bounds[index - 1]]
        for name, _, new in updates[:-1]:
            old = before[name]
            # A state too improbable for a float adds nothing that could be seen.
            held = (old > 0) & (new > 0)
            gain = float(old[held] @ (log(old[held]) - log(new[held])))
            bounds.append(bounds[-1] + gain if bounds[-1] > -math.inf else -math.inf)
        return [*bounds[1:], self.sweep_bounds[index]] if updates else []

    def last_updates(self, step: int) -> dict[str, int]:
        """By variable, the latest step before this one that changed its q."""
        updates = (update for sweep in self.sweeps for update in sweep.updates)
        return {update.variable: earlier for earlier, update in zip(range(1, step), updates, strict=False)}

    def after_sweep(self, index: int) -> Moment:
        return Moment(self.sweeps[index], self.sweeps[index].q, self.sweep_bounds[index])

    def after_update(self, step: int) -> Moment:
        index, done = self.timeline.locate(step)
        if not done:
            return self.after_sweep(index)
        before, now = self.sweeps[index - 1 : index + 1]
        updates = now.updates[:done]
        q = {**before.q, **{update.variable: update.q for update in updates}}
        return Moment(now, q, self.update_bounds[step], updates[-1])
