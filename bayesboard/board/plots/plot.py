"""Plots as layers of marks over two axes.

Altair builds a spec once for each arrangement of layers. Every layer's numbers travel as a data set of their own.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from bayesboard.board import charts
from bayesboard.board.palette import ACCENT
from bayesboard.board.player import keyframes

_POWER_LABEL = (
    "datum.value >= 0.001 && datum.value <= 1000 ? format(datum.value, '~g')"
    " : replace(format(datum.value, '.0e'), '+', '')"
)
_WORDS = ("url", "text")
_SCALED = {"strokeWidth": 1, "size": 2}  # The power of the projector's scale by which each grows.


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    numbered: bool = True
    ticks: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    """For the ticks, in place of their numbers."""
    lanes: bool = False
    """Whether each label names a lane, so that there is no grid and none may be left out."""
    hidden: bool = False

    def near(self, values: ArrayLike) -> np.ndarray:
        """Far-off values are brought to where a canvas can still draw towards them, out of sight."""
        span = self.high - self.low
        ends = (self.low / 1e6, self.high * 1e6) if self.log else (self.low - 20 * span, self.high + 20 * span)
        return np.clip(np.asarray(values, dtype=float), *ends)

    def pin(self, values: ArrayLike) -> np.ndarray:
        """For marks that should stay in sight at the edge."""
        return np.clip(np.asarray(values, dtype=float), self.low, self.high)

    def encoding(self, channel: Any, field: str, scale: float) -> Any:
        axis: dict[str, Any] = {"title": self.title or None, "grid": field == "y" and self.numbered and not self.lanes}
        axis |= {"labels": self.numbered, "ticks": False, "labelPadding": 4, "labelOverlap": "parity"}
        axis |= {"labelOverlap": False, "labelLimit": 0} if self.lanes else {}
        axis |= {"domain": field == "x", "domainColor": "#8888", "labelSeparation": 4, "labelFlush": True}
        ticks = self.ticks
        if self.log and not ticks:
            first, last = int(np.ceil(np.log10(self.low))), int(np.floor(np.log10(self.high)))
            ticks = tuple(10.0**power for power in range(first, last + 1, 1 + (last - first) // 7))
        axis |= {"values": ticks} if ticks else {"tickCount": 4 if field == "y" else 6}
        axis |= {"labelExpr": _POWER_LABEL if self.log else "format(datum.value, '~g')"}
        if self.labels:
            axis["labelExpr"] = f"{json.dumps(self.labels)}[indexof({json.dumps(ticks)}, datum.value)]"
        if field == "y":
            axis |= {"titleX": -34 * scale}
        domain = {"domain": [self.low, self.high], "nice": False} | ({"type": "log"} if self.log else {"zero": False})
        return channel(field, type="quantitative", scale=domain, axis=None if self.hidden else axis)


class Style(NamedTuple):
    """Everything about a layer but its numbers."""

    mark: tuple[tuple[str, Any], ...]
    channels: tuple[str, ...]


class Layer(NamedTuple):
    style: Style
    columns: Mapping[str, Any]
    legend: str
    eased: bool = True


def layer(mark: Mapping[str, Any], glyph: str, label: str, **columns: Any) -> Layer:
    """`columns` are named after Vega-Lite's channels, but for `nudge`: pixels to the right.

    With a label, the layer is listed above its plot.
    """
    look = f"color:{mark['color']};opacity:{mark.get('strokeOpacity', 1)}"
    legend = f'<span><i style="{look}">{glyph}</i>{escape(label)}</span>' if label else ""
    return Layer(Style(tuple(mark.items()), tuple(columns)), columns, legend)


@lru_cache(maxsize=128)
def _spec(x: Axis, y: Axis, styles: tuple[Style, ...], drag: str, scale: float) -> str:
    channels = {"x": x.encoding(alt.X, "x", scale), "y": y.encoding(alt.Y, "y", scale)}
    channels |= {"x2": alt.X2("x2"), "y2": alt.Y2("y2"), "url": alt.Url("url", type="nominal")}
    channels |= {"text": alt.Text("text", type="nominal")}
    channels |= {"size": alt.Size("size", type="quantitative", scale={"domain": [0, 1], "range": [0, 70 * scale**2]})}
    layers = []
    for number, style in enumerate(styles):
        mark = {name: value * scale ** _SCALED[name] if name in _SCALED else value for name, value in style.mark}
        mark |= {"xOffset": alt.ExprRef("datum.nudge")} if "nudge" in style.channels else {}
        encoding = alt.FacetedEncoding(**{name: channels[name] for name in style.channels if name != "nudge"})
        layers.append(alt.Chart(charts.streamed(f"layer{number}"), encoding, alt.MarkDef(clip=True, **mark)))
    if drag:
        brush = alt.BrushConfig(fill=ACCENT, fillOpacity=0.2, stroke=ACCENT)
        along: list[Any] = list(drag)
        select = alt.selection_interval("drag", encodings=along, translate=False, zoom=False, mark=brush)
        layers[0] = layers[0].add_params(select)
    if x.hidden:
        return charts.fitted(alt.layer(*layers), scale, left=0, right=0, top=0, bottom=0)
    left, bottom = 48 if y.title else 34, 34 if x.title else 18
    left = max([left, *(8 + 6 * len(label) + sum(map(str.isupper, label)) for label in y.labels)])
    return charts.fitted(alt.layer(*layers), scale, left=left, right=8, top=7, bottom=bottom)


class Plot:
    def __init__(self, title: str, x: Axis, y: Axis, *layers: Layer, drag: str = "", shows: str = "") -> None:
        """Later layers lie on top. `drag` is "x" or "xy" if the user can drag over a stretch of those axes.

        A title that only invites that drag needs `shows`, for those who cannot drag.
        """
        self.shows = shows or title
        self.title, self.x, self.y, self.layers, self.drag = title, x, y, layers, drag

    def chart(self, scale: float) -> keyframes.Json:
        spec = _spec(self.x, self.y, tuple(one.style for one in self.layers), self.drag, scale)
        data = {f"layer{number}": self._rows(one) for number, one in enumerate(self.layers)}
        caption = f"<b>{escape(self.title)}</b>{''.join(one.legend for one in self.layers)}"
        return keyframes.chart(spec, data, self.shows, caption)

    def _rows(self, layer: Layer) -> keyframes.Json:
        axes = {"x": self.x, "x2": self.x, "y": self.y, "y2": self.y}
        arrays = (axes[name].near(values) if name in axes else values for name, values in layer.columns.items())
        columns = zip(layer.columns, np.broadcast_arrays(*map(np.atleast_1d, arrays)), strict=True)
        return keyframes.rows(layer.eased, **{name: a.tolist() if name in _WORDS else a for name, a in columns})
