"""Error against samples, on logarithmic axes."""

import math
from functools import cache

import altair as alt
import numpy as np

from bayesboard.board import charts
from bayesboard.board.palette import EXACT, METHOD_COLOURS
from bayesboard.board.player import keyframes
from bayesboard.board.race.race import Race
from inference.query import METHODS

_DASHES = ((1, 0), (7, 4), (2, 3), (9, 3, 2, 3), (4, 7))
"""With no evidence, several samplers draw the very same samples. So each line shows those under it through its gaps."""


@cache
def _spec(methods: tuple[str, ...], decades: int, scale: float) -> str:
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
    label = alt.Chart(alt.Data(values=[{"n": most**0.93, "error": most**-0.465}]))
    lines = [
        alt.Chart(charts.streamed(method))
        .mark_line(color=METHOD_COLOURS[method], strokeDash=[scale * part for part in dashes], order=False)
        .encode(x, y)
        for method, dashes in zip(methods, _DASHES, strict=False)
    ]
    chart = alt.layer(
        slope.mark_line(color=EXACT, strokeWidth=scale).encode(x, y),
        label.mark_text(text="1/√N", dy=-11 * scale).encode(x, y),
        *lines,
    )
    return charts.fitted(chart, scale, left=54, right=8, top=6, bottom=35)


def chart(race: Race, limit: int, scale: float) -> keyframes.Json:
    lines = {}
    for entrant in race.standings():
        if METHODS[entrant.method].is_sampler:
            error = race.error(entrant)
            points = np.reshape([*entrant.errors, (race.samples, error)] if error else entrant.errors, (-1, 2))
            lines[entrant.method] = keyframes.rows(n=points[:, 0], error=points[:, 1])
    decades = max(2, math.ceil(math.log10(max(limit, race.samples))))
    spec = _spec(tuple(lines), decades, scale)
    return keyframes.chart(spec, lines, "Each sampler's error against the number of samples")
