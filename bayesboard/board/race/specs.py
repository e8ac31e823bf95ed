"""The race's two charts, as Altair specifies them. They are the same for every model and every field of methods."""

import math
from functools import cache
from typing import Any

from bayesboard.board.ahead import made_ahead
from bayesboard.board.palette import EXACT, INK, METHOD_COLOURS
from inference.sampling.run import SAMPLERS

_DASHES = ((1, 0), (7, 4), (9, 3, 2, 3), (2, 3), (4, 7))
"""With no evidence, several samplers draw the very same samples. So each line shows those under it through its gaps."""
_ABOVE, _BELOW = 20, 33
"""Pixels for a panel's title, and for its states' names and exact values."""


@made_ahead
@cache
def histograms(scale: float) -> str:
    import altair as alt

    from bayesboard.board import charts

    level = charts.panel_levels(_ABOVE, _BELOW, scale)

    def across(field: str) -> Any:
        return charts.across(f"datum.{field}")

    def marks(name: str, **channels: Any) -> Any:
        return alt.Chart(charts.streamed(name)).encode(x=across("x"), **channels)

    def words(name: str, y: Any, size: float, **style: Any) -> Any:
        limit = alt.ExprRef("datum.room * width - 4")
        return marks(name, y=y, text="text:N").mark_text(fontSize=size * scale, limit=limit, **style)

    wide = {"x2": across("x2"), "y2": level("0")}
    paint = {"color": alt.Color("colour:N", scale=None), "opacity": alt.Opacity("opacity:Q", scale=None)}
    stroke: dict[str, Any] = {"color": INK, "strokeWidth": 1.2 * scale}
    chart = alt.layer(
        marks("panels", y=level("1"), **wide).mark_rect(color="#8890a0", opacity=0.08),
        marks("bars", y=level("datum.p"), tooltip="text:N", **wide, **paint).mark_rect(),
        marks("intervals", y=level("datum.lower"), y2=level("datum.upper")).mark_rule(**stroke),
        marks("exact", x2=across("x2"), y=level("datum.p")).mark_rule(opacity=0.55, **stroke),
        words("titles", level("1", -11), 13, fontWeight=600).encode(tooltip="text:N"),
        words("states", level("0", 9), 11.5).encode(tooltip="text:N"),
        words("values", level("0", 22), 11.5, opacity=0.65),
    )
    return charts.fitted(chart, scale, left=2, right=2, top=2, bottom=0)


@made_ahead
@cache
def convergence(decades: int, scale: float) -> str:
    import altair as alt

    from bayesboard.board import charts

    most, least = 10**decades, 10.0 ** -math.ceil(decades / 2 + 0.5)
    ticks = [10**power for power in range(decades + 1)]
    x = alt.X(
        "n:Q",
        title="Samples",
        scale=alt.Scale(type="log", domain=[1, most]),
        axis=alt.Axis(values=ticks, format="~s", labelPadding=3),
    )
    y = alt.Y(
        "error:Q",
        title="Largest error",
        scale=alt.Scale(type="log", domain=[least, 1], clamp=True),
        axis=alt.Axis(
            values=[10.0**-power for power in range(7) if 10.0**-power >= least],
            format="~g",
            labelOverlap="parity",
            labelPadding=3,
        ),
    )
    slope = alt.Chart(alt.Data(values=[{"n": n, "error": n**-0.5} for n in (1, most)]))
    label = alt.Chart(alt.Data(values=[{"n": most, "error": 1}]))
    lines = [
        alt.Chart(charts.streamed(method))
        .mark_line(color=METHOD_COLOURS[method], strokeDash=[scale * part for part in dashes], order=False)
        .encode(x, y)
        for method, dashes in zip(SAMPLERS, _DASHES, strict=True)
    ]
    chart = alt.layer(
        slope.mark_line(color=EXACT, strokeWidth=scale).encode(x, y),
        label.mark_text(text="grey line: 1/√N", align="right", dx=-4 * scale, dy=10 * scale).encode(x, y),
        *lines,
    )
    return charts.fitted(chart, scale, left=54, right=8, top=6, bottom=35)
