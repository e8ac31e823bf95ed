"""The Tables tab's two charts: an entry's posterior, and the log-likelihood under EM."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np

from bayesboard.board import charts
from bayesboard.board.palette import ACCENT, EXACT, INK
from inference.learning import dirichlet

Columns = dict[str, Any]
_POINTS = 161


@cache
def posterior_spec(scale: float) -> charts.Spec:
    x = alt.X("x:Q", title=None, scale={"nice": False, "zero": False}, axis={"tickCount": 6, "grid": False})
    base = alt.Chart().encode(x, alt.Y("y:Q", axis=None, stack=None))
    whole = base.transform_filter("datum.part == 'all'")
    layers = [
        whole.mark_area(color=ACCENT, opacity=0.12),
        base.transform_filter("datum.part == 'interval'").mark_area(color=ACCENT, opacity=0.35),
        whole.mark_line(color=ACCENT),
        base.transform_filter("datum.part == 'mean'").mark_rule(color=INK).encode(y2=alt.datum(0)),
    ]
    return charts.to_spec(alt.layer(*layers, data=charts.LIVE).properties(height=150), scale)


def posterior(a: float, b: float, low: float, high: float) -> Columns:
    """Of Beta(a, b) and its interval. A narrow one is seen from closer."""
    reach, mean = 3 * (high - low), a / (a + b)
    start, end = max(0, min(low, mean) - reach), min(1, max(high, mean) + reach)
    grid = np.linspace(start, end, _POINTS)
    tallest = dirichlet.density(a, b, grid[1:-1]).max()  # With a parameter below 1, an end is infinite.
    parts = {"all": grid, "interval": np.linspace(low, high, _POINTS), "mean": np.array([mean])}
    x = np.concatenate(list(parts.values()))
    y = np.minimum(dirichlet.density(a, b, x), 1.1 * tallest)
    return {"x": x, "y": y, "part": [name for name, points in parts.items() for _ in points]}


@cache
def ascent_spec(title: str, scale: float) -> charts.Spec:
    x = alt.X("iteration:Q", title="Iteration", axis={"tickMinStep": 1, "tickCount": 8, "grid": False})
    y = alt.Y("value:Q", title=title, scale={"zero": False}, axis={"tickCount": 4})
    base = alt.Chart().encode(x, y)
    layers = [
        base.transform_filter("datum.part == 'all'").mark_line(color=EXACT, strokeWidth=scale).encode(detail="start:N"),
        base.transform_filter("datum.part == 'past'").mark_line(color=ACCENT, strokeWidth=2.5 * scale),
        base.transform_filter("datum.part == 'now'").mark_circle(color=ACCENT, size=70 * scale**2, opacity=1),
        # Keeps the axis at least 1 long, so that a gain of a millionth looks like none.
        base.transform_filter("datum.part == 'now'").transform_calculate(value="datum.value - 1").mark_point(opacity=0),
    ]
    return charts.to_spec(alt.layer(*layers, data=charts.LIVE).properties(height=190 if scale == 1 else 150), scale)


def ascents(curves: Sequence[Sequence[float]], shown: int, index: int) -> Columns:
    """Every start's curve, and the one that is `shown` up to `index`. Zeros in a start give it no first point."""
    points = [("all", start, i) for start, curve in enumerate(curves) for i in range(len(curve))]
    points += [*(("past", shown, i) for i in range(index + 1)), ("now", shown, index)]
    parts, starts, iterations = zip(*points, strict=True)
    values = np.array([curves[start][i] for _, start, i in points])
    values[~np.isfinite(values)] = np.nan
    return {"part": parts, "start": starts, "iteration": iterations, "value": values}
