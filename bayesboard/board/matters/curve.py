"""The target as a curve in one table entry."""

from functools import cache

import numpy as np

from bayesboard.board.ahead import made_ahead
from bayesboard.board.matters import words
from bayesboard.board.palette import ACCENT, INK
from bayesboard.board.player import keyframes
from bayesboard.editor.setups.matters import Cell
from inference.analysis import Sensitivity

_FACTOR_REACH = 4
"""A factor's entry has no upper end, so it is drawn up to this many times what it is."""
_EVEN = np.linspace(0, 1, 61)
_SHARES = np.unique([*_EVEN, *np.geomspace(1e-9, 0.2, 60), *(1 - np.geomspace(1e-9, 0.2, 60))])
"""The curve may turn sharply at either end."""


def picture(found: Sensitivity, cell: Cell, goal: float, scale: float = 1.0) -> keyframes.Json:
    """With a dot where the entry is now, and a line at the `goal` if the curve gets there."""
    value = float(found.model.factors[cell.table].table[cell.place])
    end = 1 if cell.table in found.model.cpts else min(_FACTOR_REACH * value, 1e300) or 1
    xs = np.union1d(end * _SHARES, [value])
    ys = found.curve(*cell)(xs)
    xs, ys = xs[~np.isnan(ys)], ys[~np.isnan(ys)]
    data = {
        "curve": keyframes.rows(False, x=xs, y=ys),
        "now": keyframes.rows(False, x=[value], y=[found.probability], label=[words.level(found.probability)]),
        "frame": keyframes.rows(False, x=[end], y=[ys.max() or 1]),
        "goal": keyframes.rows(False, y=[goal] * bool(ys.min() <= goal <= ys.max())),
    }
    ends = [f"{words.level(ys[i])} with the entry at {words.number(xs[i])}" for i in (0, -1)]
    chart = keyframes.chart(spec(scale), data, f"The target goes from {ends[0]} to {ends[1]}.")
    return keyframes.picture("curve", {"response": chart}, {})


@made_ahead
@cache
def spec(scale: float) -> str:
    import altair as alt

    from bayesboard.board import charts

    def up_to(field: str, nice: int | bool) -> alt.Scale:
        """The chart is made before it has any rows."""
        return alt.Scale(domain=[0, alt.ExprRef(f"length(data('frame')) ? data('frame')[0].{field} : 1")], nice=nice)

    x = alt.X("x:Q", title="The entry", scale=up_to("x", False), axis=alt.Axis(tickCount=5, grid=False))
    y = alt.Y("y:Q", title=None, scale=up_to("y", 3), axis=alt.Axis(format="%", tickCount=3))
    frame, curve, now, goal = (alt.Chart(charts.streamed(name)) for name in ("frame", "curve", "now", "goal"))
    layers = alt.layer(
        frame.mark_point(opacity=0).encode(x=x, y=y),
        goal.mark_rule(color=INK, opacity=0.6, strokeDash=[4, 4]).encode(y=y),
        curve.mark_line(color=ACCENT).encode(x=x, y=y),
        now.mark_circle(color=INK, opacity=1, size=70 * scale).encode(x=x, y=y),
        now.mark_text(dy=-11 * scale, fontWeight=600).encode(x=x, y=y, text="label:N"),
    )
    return charts.fitted(layers, scale, left=48, right=18, top=18, bottom=36)
