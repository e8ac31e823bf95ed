"""Error against samples, on logarithmic axes."""

import math
from functools import cache

import altair as alt

from bayesboard.board import charts
from bayesboard.board.palette import EXACT, METHOD_COLOURS
from bayesboard.board.race.race import Race

_HEIGHT = 140


def _floor(decades: int) -> float:
    return 10.0 ** -math.ceil(decades / 2 + 0.5)


@cache
def _spec(decades: int, scale: float) -> charts.Spec:
    most, least = 10**decades, _floor(decades)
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
            labelOverlap=False,
            labelPadding=3,
        ),
    )
    lines = alt.Chart().mark_line().encode(x, y, color=alt.Color("colour:N", scale=None))
    slope = alt.Chart(alt.Data(values=[{"n": n, "error": n**-0.5} for n in (1, most)]))
    label = alt.Chart(alt.Data(values=[{"n": most**0.93, "error": most**-0.465}]))
    chart = alt.layer(
        slope.mark_line(color=EXACT, strokeDash=[5, 4], strokeWidth=1.3 * scale).encode(x, y),
        label.mark_text(text="1/√N", dy=-11 * scale).encode(x, y),
        lines,
        data=charts.LIVE,
    )
    return charts.to_spec(chart.properties(height=round(_HEIGHT * (1 + (scale - 1) / 4))), scale)


def show(race: Race, limit: int, scale: float) -> None:
    points = [(1, 1.0, "transparent")]  # Never empty, so the columns keep their types.
    for entrant in race.standings():
        error = race.error(entrant)
        line = [*entrant.errors, (race.samples, error)] if entrant.run and error else entrant.errors
        points += [(n, error, METHOD_COLOURS[entrant.method]) for n, error in line]
    columns = dict(zip(("n", "error", "colour"), zip(*points, strict=True), strict=True))
    decades = max(2, math.ceil(math.log10(max(limit, race.samples))))
    charts.show(_spec(decades, scale), columns, "Each sampler's error against the number of samples", "convergence")
