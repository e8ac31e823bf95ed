"""The target as a curve in one table entry."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayesboard.board.ahead import made_ahead
from bayesboard.board.matters import words
from bayesboard.board.palette import ACCENT, INK, SKY
from bayesboard.board.player import keyframes
from bayesboard.editor.setups.matters import Cell
from bayesboard.text import plain
from inference.analysis import Sensitivity
from inference.analysis.curves import from_odds
from inference.analysis.parameters import SPAN
from inference.factor import Table

_REACH = 4
"""An even axis goes this many times as far from 0, or from 1, as what it must show."""
_SHORTEST_BAR = 0.08
"""As a share of an even axis. A shorter one needs a logarithmic axis."""
_MOST_TICKS = 6
_EVEN = np.linspace(0, 1, 61)
_SHARES = np.unique([*_EVEN, *np.geomspace(1e-9, 0.2, 60), *(1 - np.geomspace(1e-9, 0.2, 60))])
"""The curve may turn sharply at either end."""


class Axis(NamedTuple):
    title: str
    values: Table
    """Of the entry, at which to draw the curve."""
    ticks: Sequence[float]
    place: Callable[[ArrayLike], Table]
    """From values of the entry to shares of the width."""


def _log_odds(values: ArrayLike, in_row: bool) -> Table:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(values) - (np.log1p(-np.asarray(values)) if in_row else 0))


def _even(shown: Sequence[float], in_row: bool) -> Axis:
    end = min(_REACH * max(shown), 1 if in_row else 1e300) or 1
    start = max(1 - (_REACH * (1 - min(shown)) or 1), 0) if in_row else 0
    least = max((end - start) / (_MOST_TICKS - 1), 1e-300)
    step = next(step for m in (1, 2, 5, 10, 20) if (step := m * 10.0 ** math.floor(math.log10(least))) >= least)
    ticks = [i * step for i in range(math.ceil(start / step), math.floor(end / step) + 1)]
    return Axis("The entry", start + (end - start) * _SHARES, ticks, lambda x: (np.asarray(x) - start) / (end - start))


def _logarithmic(shown: Sequence[float], in_row: bool) -> Axis:
    """In the odds, which stretches both ends of a probability."""
    logs = _log_odds(shown, in_row)
    start, end = logs.min() - 1, logs.max() + 1
    powers = range(math.ceil(start / math.log(10)), min(math.floor(end / math.log(10)), 308) + 1)
    ticks = [10.0**n if n < 0 or not in_row else 1 - 10.0**-n if n else 0.5 for n in powers]
    return Axis(
        f"The entry, on a log{'-odds' * in_row} scale",
        from_odds(start + (end - start) * _EVEN, in_row),
        ticks[:: len(ticks) // _MOST_TICKS + 1],
        lambda x: (_log_odds(x, in_row) - start) / (end - start),
    )


def picture(found: Sensitivity, cell: Cell, goal: float, scale: float = 1.0) -> keyframes.Json:
    """With a dot where the entry is now, its bar of the tornado, and a ring where the curve meets the `goal`."""
    curve, value = found.curve(*cell), float(found.model.factors[cell.table].table[cell.place])
    bar = from_odds(_log_odds(value, curve.in_row) + math.log(SPAN) * np.linspace(-1, 1, 21), curve.in_row)
    crossings = [] if (crossing := curve.crossing(goal)) is None else [crossing]
    shown = [value, *bar[np.isfinite(bar)], *crossings]
    axis = _even(shown, curve.in_row)
    if np.ptp(axis.place(bar)) < _SHORTEST_BAR and np.isfinite(_log_odds(shown, curve.in_row)).all():
        axis = _logarithmic(shown, curve.in_row)

    def points(values: ArrayLike) -> keyframes.Json:
        x, y = axis.place(values), curve(values)
        return keyframes.rows(False, x=x[np.isfinite(x + y)], y=y[np.isfinite(x + y)])

    xs = np.union1d(axis.values, shown)
    xs = xs[~np.isnan(curve(xs))]
    ys = curve(xs)
    bottom = max(2 * ys.min() - 1, 0) if np.ptp(ys) > 1e-6 else 0  # A target near 100% would look flat from 0.
    data = {
        "curve": points(xs),
        "lowered": points(bar[bar <= bar[10]]),
        "raised": points(bar[bar >= bar[10]]),
        "now": points([value]),
        "goal": points(crossings),
        "ticks": keyframes.rows(False, x=axis.place(axis.ticks), label=[plain(x, 12) for x in axis.ticks]),
        "frame": keyframes.rows(False, bottom=[bottom], y=[ys.max() or 1], title=[axis.title]),
    }
    now, new = words.numbers(value, value if crossing is None else crossing)
    key = f"<span>● {now} now</span>" + f"<span>○ {new} makes it {plain(100 * goal)}%</span>" * (new != now)
    ends = [f"{words.level(ys[i])} with the entry at {words.number(xs[i])}" for i in (0, -1)]
    chart = keyframes.chart(spec(scale), data, f"The target goes from {ends[0]} to {ends[1]}.", key)
    return keyframes.picture("curve", {"response": chart}, {})


@made_ahead
@cache
def spec(scale: float) -> str:
    import altair as alt

    from bayesboard.board import charts

    # The chart is made before it has any rows.
    ends = [
        alt.ExprRef(f"length(data('frame')) ? data('frame')[0].{end} : {i}") for i, end in enumerate(("bottom", "y"))
    ]
    x = alt.X("x:Q", scale=alt.Scale(domain=[-0.03, 1.03], nice=False), axis=None)
    y = alt.Y(
        "y:Q", title=None, scale=alt.Scale(domain=ends, nice=3, zero=False), axis=alt.Axis(format="%", tickCount=3)
    )
    names = "frame", "ticks", "curve", "lowered", "raised", "now", "goal"
    frame, ticks, curve, lowered, raised, now, goal = (alt.Chart(charts.streamed(name)) for name in names)
    foot = alt.value(alt.ExprRef("height"))
    layers = alt.layer(
        frame.mark_text(dy=29 * scale, opacity=0.75).encode(x=charts.across("0.5"), y=foot, text="title:N"),
        ticks.mark_rule(color=INK, opacity=0.1).encode(x=x),
        ticks.mark_text(dy=12 * scale, opacity=0.75).encode(x=x, y=foot, text="label:N"),
        goal.mark_rule(color=INK, opacity=0.6, strokeDash=[4, 4]).encode(y=y),
        curve.mark_line(color=INK, opacity=0.55, strokeWidth=1.5 * scale).encode(x=x, y=y),
        lowered.mark_line(color=SKY, strokeWidth=6 * scale).encode(x=x, y=y),
        raised.mark_line(color=ACCENT, strokeWidth=6 * scale).encode(x=x, y=y),
        now.mark_circle(color=INK, opacity=1, size=80 * scale).encode(x=x, y=y),
        goal.mark_point(color=INK, opacity=1, filled=False, size=110 * scale).encode(x=x, y=y),
    )
    return charts.fitted(layers, scale, left=54, right=22, top=10, bottom=38)
