"""Altair builds each chart once; frames then send only its data."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from bayesboard.board.palette import INK

Spec = dict[str, Any]


def streamed(name: str) -> alt.NamedData:
    """A data set that frames replace.

    Vega must not add to its rows, as parsing, stacking and calculating do: it would copy each, and never free its slot.
    """
    return alt.NamedData(name, format={"parse": None})


LIVE = streamed("live")
"""Stands for the data that `show` sends. Build the top-level chart on it."""


def to_spec(chart: Any, scale: float = 1.0) -> Spec:
    """In the app's style, with type and strokes larger by `scale`. Building is slow, so keep the result."""
    spec = chart.to_dict(validate=False)
    small, large = 11 * scale, 12 * scale
    words = {"labelFontSize": small, "titleFontSize": large, "labelColor": INK, "titleColor": INK}
    spec["background"] = "transparent"
    spec["usermeta"] = {"embedOptions": {"actions": False}}
    spec.setdefault("padding", {"left": 2, "right": 6, "top": 4, "bottom": 2})
    spec["config"] = {
        "aria": False,  # A label for every mark costs more than drawing it; `show` describes the whole chart.
        "view": {"stroke": None},
        "axis": {**words, "labelOpacity": 0.75, "titleOpacity": 0.75, "titlePadding": 4, "gridColor": "#8883"},
        "legend": words,
        "title": {"fontSize": 13 * scale, "color": INK, "fontWeight": 600},
        "text": {"fontSize": small, "color": INK},
        "line": {"strokeWidth": 2 * scale},
        "rule": {"strokeWidth": scale},
    }
    return spec


def show(spec: Spec, columns: Mapping[str, Any], description: str, key: str) -> None:
    """Draw a kept spec with these columns, which must have the same names and types in every frame."""
    datasets = {"live": pa.table(dict(columns))}
    st.vega_lite_chart(spec=spec | {"datasets": datasets}, width="stretch", key=key, alt=description)
