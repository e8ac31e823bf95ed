"""The layers and axes that plots are made of.

Bars, dots and segments are each one path: Vega redraws that far faster than a mark for every one.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesboard.board.palette import EXACT, INK
from bayesboard.board.plots.plot import Axis, Layer, layer
from inference.runs import Array, Histogram

_PATH = {"type": "line", "order": False, "strokeJoin": "round", "invalid": "break-paths-show-domains"}


def latest(*layers: Layer) -> list[Layer]:
    """Layers of the latest samples. They do not glide, or they would show points that were never drawn."""
    return [one._replace(eased=False) for one in layers]


def area(x: ArrayLike, y: ArrayLike, colour: str = EXACT, label: str = "", opacity: float = 0.4) -> Layer:
    return layer({"type": "area", "color": colour, "fillOpacity": opacity}, "■", label, x=x, y=y, y2=0.0)


def between(
    x: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, label: str = "", opacity: float = 0.8
) -> Layer:
    return layer({"type": "area", "color": colour, "opacity": opacity}, "■", label, x=x, y=upper, y2=lower)


def line(x: ArrayLike, y: ArrayLike, colour: str, label: str = "", dashed: bool = False, width: float = 2) -> Layer:
    """Through the points in the order given."""
    mark = _PATH | {"color": colour, "strokeWidth": width}
    return layer(mark | _dashes(dashed), "╍" if dashed else "━", label, x=x, y=y)


def rules(colour: str, label: str = "", dashed: bool = False, width: float = 1.5, **ends: ArrayLike) -> Layer:
    """Straight across the plot at each x, or at each y."""
    mark = {"type": "rule", "color": colour, "strokeWidth": width}
    return layer(mark | _dashes(dashed), "╍" if dashed else "━", label, **ends)


def _dashes(dashed: bool) -> dict[str, Any]:
    return {"strokeDash": (6, 5)} if dashed else {}


def _broken(*points: ArrayLike) -> Array:
    """One coordinate of many separate strokes, each through these points and ended by a gap."""
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, (*points, np.nan)))).ravel()


def segments(
    x: ArrayLike, y: ArrayLike, x2: ArrayLike, y2: ArrayLike, colour: str, label: str = "", width: float = 1
) -> Layer:
    x, y, x2, y2 = np.broadcast_arrays(x, y, x2, y2)
    return line(_broken(x, x2), _broken(y, y2), colour, label, width=width)


def dots(x: ArrayLike, y: ArrayLike, colour: str, label: str = "", size: float = 5, opacity: float = 1) -> Layer:
    """Each is the round caps of a very short stroke. Browsers leave out one that has no length at all."""
    mark = _PATH | {"color": colour, "strokeWidth": size, "strokeOpacity": opacity, "strokeCap": "round"}
    return layer(mark, "●", label, x=_broken(x, x), y=_broken(y, y), nudge=np.tile([0, 0.01, 0], np.size(x)))


def weighted(x: ArrayLike, y: ArrayLike, shares: ArrayLike, colour: str, label: str = "") -> Layer:
    """Dots whose areas are these shares of the largest."""
    return layer(
        {"type": "circle", "color": colour, "opacity": 1, "fillOpacity": 0.7}, "●", label, x=x, y=y, size=shares
    )


def rings(x: ArrayLike, y: ArrayLike, colour: str = INK, label: str = "", size: float = 130) -> Layer:
    mark = {"type": "point", "color": colour, "size": size, "opacity": 1, "filled": False, "strokeWidth": 2}
    return layer(mark, "○", label, x=x, y=y)


def words(x: ArrayLike, y: ArrayLike, texts: list[str], align: str = "right", bold: bool = False) -> Layer:
    mark = {"type": "text", "color": INK, "align": align, "opacity": 0.85, "fontWeight": 600 if bold else 400}
    return layer(mark, "", "", x=x, y=y, text=texts)


def boxes(colour: str, label: str = "", opacity: float = 0.7, **sides: ArrayLike) -> Layer:
    return layer({"type": "rect", "color": colour, "opacity": opacity}, "■", label, **sides)


def bars(
    histogram: Histogram, colour: str, label: str = "", unit: float = 1.0, sideways: bool = False, shift: float = 0
) -> Layer:
    edges = histogram.edges + shift
    gap = (edges[1] - edges[0]) * 0.06
    sides = np.column_stack([edges[:-1] + gap, edges[1:] - gap])
    return columns(sides, histogram.heights / unit, colour, label, sideways=sideways)


def columns(
    sides: Array, heights: Array, colour: str, label: str = "", opacity: float = 0.65, sideways: bool = False
) -> Layer:
    """Bars anywhere: `sides` has a row for each."""
    places, tops = np.repeat(sides, 2), np.outer(heights, [0, 1, 1, 0]).ravel()
    x, y = (tops, places) if sideways else (places, tops)
    return filled(x, y, colour, label, opacity)


def filled(x: ArrayLike, y: ArrayLike, colour: str, label: str = "", opacity: float = 0.65) -> Layer:
    """What lies inside the outline through these points. A gap begins another outline."""
    mark = _PATH | {"color": colour, "fill": colour, "fillOpacity": opacity, "strokeWidth": 0}
    return layer(mark, "■", label, x=x, y=y)


def _rings(outlines: Iterable[Array]) -> Array:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for outline in outlines for part in (outline, outline[:1], gap))]).T


def polygons(outlines: Iterable[Array], colour: str, label: str = "", opacity: float = 0.65) -> Layer:
    """Each is rows of x and y. One that runs the other way round makes a hole."""
    x, y = _rings(outlines)
    return filled(x, y, colour, label, opacity)


def outlines(shapes: Iterable[Array], colour: str, label: str = "", width: float = 1) -> Layer:
    x, y = _rings(shapes)
    return line(x, y, colour, label, width=width)


def counting(title: str, count: int, usual: int) -> Axis:
    """Logarithmic, and lengthened only once the count passes the usual limit."""
    return Axis(title, 1, usual if count <= usual else 10 ** math.ceil(math.log10(count)), log=True)
