"""A reliability diagram: how often what was given each probability then happened."""

from functools import lru_cache
from typing import Any

import altair as alt

from bayesboard.board import charts
from bayesboard.board.palette import ACCENT, EXACT
from inference.learning.evaluation import Calibration

_HEIGHT, _PROJECTED_HEIGHT = 300, 240
_PADDING = {"left": 2, "right": 12, "top": 12, "bottom": 2}


@lru_cache(maxsize=2)
def spec(scale: float) -> charts.Spec:
    axis: dict[str, Any] = {
        "values": [0, 0.25, 0.5, 0.75, 1],
        "format": "%",
        "grid": True,
        "ticks": False,
        "labelPadding": 4,
    }
    unit: dict[str, Any] = {"scale": {"domain": [0, 1]}, "axis": axis}
    x, y = alt.X("predicted:Q", title="Predicted", **unit), alt.Y("observed:Q", title="Happened", **unit)
    size = alt.Size("share:Q", scale={"domain": [0, 1], "range": [25 * scale**2, 220 * scale**2]}, legend=None)
    tips = [
        alt.Tooltip("predicted:Q", title="Predicted", format=".1%"),
        alt.Tooltip("observed:Q", title="Happened", format=".1%"),
        alt.Tooltip("cases:Q", title="Cases", format=",.8~r"),
    ]
    corners = {"x": alt.XDatum(0), "y": alt.YDatum(0), "x2": alt.X2Datum(1), "y2": alt.Y2Datum(1)}
    diagonal = alt.Chart().mark_rule(color=EXACT, strokeDash=[6, 5], strokeWidth=2 * scale).encode(**corners)
    ranges = (
        alt.Chart()
        .mark_rule(color=ACCENT, strokeWidth=2 * scale, opacity=0.5)
        .encode(x, alt.Y("low:Q"), alt.Y2("high"))
    )
    dots = alt.Chart().mark_circle(color=ACCENT, opacity=1).encode(x, y, size, tooltip=tips)
    return charts.to_spec(
        alt.layer(diagonal, ranges, dots, data=charts.LIVE).properties(
            height=_PROJECTED_HEIGHT if scale > 1 else _HEIGHT, padding=_PADDING
        ),
        scale,
    )


def columns(bins: Calibration) -> dict[str, Any]:
    return bins._asdict() | {"share": bins.cases / bins.cases.max()}
