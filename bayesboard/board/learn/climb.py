"""The score after each move of a search."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np

from bayesboard.board import charts
from bayesboard.board.palette import ACCENT, EXACT

_HEIGHT = 230


@lru_cache(maxsize=4)
def spec(title: str, scale: float) -> charts.Spec:
    plain: dict[str, Any] = {"ticks": False, "labelPadding": 4}
    x = alt.X("moves:Q", title="Moves", scale={"nice": False}, axis={"tickMinStep": 1, "format": ",d", **plain})
    y = alt.Y("score:Q", title=title, scale={"zero": False}, axis={"tickCount": 5, **plain})
    whole = alt.Chart().mark_line(color=EXACT, opacity=0.45).encode(x, y)
    made = alt.Chart().mark_line(color=ACCENT).encode(x, y).transform_filter("datum.ahead <= 0")
    now = alt.Chart().mark_circle(color=ACCENT, opacity=1, size=90 * scale**2).encode(x, y)
    layers = alt.layer(whole, made, now.transform_filter("datum.ahead == 0"), data=charts.LIVE)
    return charts.to_spec(layers.properties(height=_HEIGHT if scale == 1 else _HEIGHT - 40), scale)


def columns(heights: Sequence[float], made: int) -> dict[str, Any]:
    moves = np.arange(len(heights), dtype=float)
    return {"moves": moves, "score": np.array(heights), "ahead": moves - made}
