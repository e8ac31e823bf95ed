"""One keyframe of tables closing in on the true ones. It is drawn outside any script."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesboard.board.learn import converge_figures, ridges
from bayesboard.board.palette import ACCENT, EXACT, VERMILION
from bayesboard.board.player import keyframes
from bayesboard.board.plots import marks
from bayesboard.board.plots.plot import Axis, Plot
from inference.learning.convergence import Checked, Counting
from inference.structure import free_parameters

_FEW_ENTRIES = 60
"""The intervals of more would hide one another."""
_PLACES = 200
"""Along an axis. Dots that fall on one place are drawn once."""
_TICKS = (0, 0.5, 1)


@dataclass(frozen=True)
class Picture:
    lanes: ridges.Lanes
    pseudocount: float
    limit: int

    def __call__(self, run: Counting, lit: bool) -> keyframes.Json:
        checked = run.check(self.pseudocount)
        plots = {"a": ridges.plot(self.lanes, run, self.pseudocount), "b": _entries(checked), "c": self._curve(run)}
        charts = {name: plot.chart(self.lanes.scale) for name, plot in plots.items()}
        figures = converge_figures.figures(run, self.lanes.name, self.pseudocount, checked)
        grid = '"a b" 1fr "a c" 1.1fr / 1.35fr 1fr'
        picture = keyframes.picture("lesson converge", charts, {"outcome": figures.html()}, grid)
        if lit and 0 < run.samples <= ridges.FOLLOWED_CASES:
            case = {"colour": ACCENT, "title": f"Case {run.samples}", "forward": True, "states": run.latest, "note": ""}
            picture["sample"] = {"order": list(run.truth.model.order), "draws": [case]}
        return picture

    @cached_property
    def _free(self) -> int:
        return free_parameters(self.lanes.truth.model)

    @cached_property
    def _upward(self) -> Axis:
        """From above the divergence of uniform tables, to below where the asymptote ends."""
        truth = self.lanes.truth
        start = truth.divergences(truth.learned(np.zeros(len(truth.entries)), 1)).sum()
        return Axis("", min(max(self._free, 1) / 2 / self.limit, start or 1, 1) / 8, 5 * max(start, 0.5), log=True)

    def _curve(self, run: Counting) -> Plot:
        cases, divergences = run.history(self.pseudocount)
        across, upward = marks.counting("Cases, N", run.samples, max(self.limit, 10)), self._upward
        ends, infinite = np.geomspace(across.low, across.high, 2), np.isinf(divergences)
        heights = np.where(infinite, np.nan, upward.pin(divergences))
        layers = [
            marks.line(ends, self._free / 2 / ends, EXACT, f"{self._free:,} parameters / 2N", dashed=True),
            marks.line(cases, heights, ACCENT),
            marks.dots(cases[-1:], heights[-1:], ACCENT, size=8),
        ]
        if not self.pseudocount:
            top = np.where(infinite, upward.high / math.sqrt(2), np.nan)
            layers.append(marks.line(cases, top, VERMILION, "infinite", width=4))
        return Plot("KL(true ‖ learned)", across, upward, *layers)


def _entries(checked: Checked) -> Plot:
    """Every table at once: the entries close in on the diagonal."""
    true, learned, low, high = checked
    layers, few = [marks.line([0, 1], [0, 1], EXACT, width=2)], len(true) <= _FEW_ENTRIES
    if few:
        layers.append(marks.segments(true, low, true, high, f"{ACCENT}70", width=2))
    for chosen, colour, label in ((checked.inside, ACCENT, "inside"), (~checked.inside, VERMILION, "outside")):
        if few:
            layers.append(marks.dots(true, np.where(chosen, learned, np.nan), colour, label, 7))
        else:  # Gliding a thousand dots would halve the frame rate.
            places = np.unique(np.round(np.array([true, learned])[:, chosen] * _PLACES), axis=1) / _PLACES
            layers += marks.latest(marks.dots(places[0], places[1], colour, label, 3.5, 0.7))
    across, upward = Axis("True", -0.03, 1.03, ticks=_TICKS), Axis("Learned", -0.04, 1.04, ticks=_TICKS)
    return Plot("All tables", across, upward, *layers)
