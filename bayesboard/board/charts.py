"""Altair builds each chart once; after that only its data is sent."""

import json
from collections.abc import Callable
from typing import Any

import altair as alt

from bayesboard.board.palette import INK

Spec = dict[str, Any]


def streamed(name: str) -> alt.NamedData:
    """A data set that frames replace.

    Vega must not add to its rows, as parsing, stacking and calculating do: it would copy each, and never free its slot.
    """
    return alt.NamedData(name, format={"parse": None})


LIVE = streamed("live")
"""For a chart with only one data set. Build the top-level chart on it."""


def to_spec(chart: Any, scale: float = 1.0) -> Spec:
    """In the app's style, with type and strokes larger by `scale`. Building is slow, so keep the result."""
    spec = chart.to_dict(validate=False)
    small, large = 11 * scale, 12 * scale
    words = {"labelFontSize": small, "titleFontSize": large, "labelColor": INK, "titleColor": INK}
    words["titleFontWeight"] = 400
    spec["background"] = "transparent"
    spec["usermeta"] = {"embedOptions": {"actions": False}}
    spec.setdefault("padding", {"left": 2, "right": 6, "top": 4, "bottom": 2})
    spec["config"] = {
        "aria": False,  # A label for every mark costs more than drawing it, so the whole chart is described instead.
        "mark": {"aria": False},
        "view": {"stroke": None},
        "axis": {**words, "labelOpacity": 0.75, "titleOpacity": 0.75, "titlePadding": 4, "gridColor": "#8883"},
        "legend": words,
        "title": {"fontSize": 13 * scale, "color": INK, "fontWeight": 600},
        "text": {"fontSize": small, "color": INK},
        "line": {"strokeWidth": 2 * scale},
        "rule": {"strokeWidth": scale},
    }
    return spec


def fitted(chart: Any, scale: float, **margins: float) -> str:
    """As JSON, for keyframes. Fixed margins keep neighbours aligned, and spare Vega a layout for every frame."""
    padding = {side: size * scale for side, size in margins.items()}
    spec = to_spec(chart.properties(padding=padding, autosize={"type": "none", "contains": "padding"}), scale)
    spec["config"]["legend"] = {"disable": True}
    return json.dumps(spec)


def across(share: str) -> Any:
    """That share of the chart's width."""
    return alt.value(alt.ExprRef(f"({share}) * width"))


def panel_levels(above: float, below: float, scale: float) -> Callable[..., Any]:
    """For the panels of panels.py, with these pixels for words `above` and `below` their bars."""

    def level(share: str, lower: float = 0) -> Any:
        """That share of the way up the panel."""
        room = f"((datum.bottom - datum.top) * height - {(above + below) * scale})"
        return alt.value(alt.ExprRef(f"datum.bottom * height - {(below - lower) * scale} - {share} * {room}"))

    return level
