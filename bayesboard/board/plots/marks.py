"""The layers and axes that the lessons' plots are made of.

Bars, dots and segments are each one path: Vega redraws that far faster than a mark for every one.
"""

import base64
import io
import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from bayesboard.board.palette import EXACT, INK
from bayesboard.board.plots.plot import Axis, Layer, layer
from inference.continuous.density import Density, Integrand, JointDensity, midpoints
from inference.continuous.runs import Array, Histogram

_PATH = {"type": "line", "order": False, "strokeJoin": "round", "invalid": "break-paths-show-domains"}
_SIGMAS = np.array([1, 2, 3])
_TAILS = np.array([1e-6, 1e-4, 1e-3])  # Shares of the area, so that a spike is drawn down to its foot.


def latest(*layers: Layer) -> list[Layer]:
    """Layers of the latest samples. They do not glide, or they would show points that were never drawn."""
    return [one._replace(eased=False) for one in layers]


def area(x: ArrayLike, y: ArrayLike, colour: str = EXACT, label: str = "", opacity: float = 0.4) -> Layer:
    return layer({"type": "area", "color": colour, "fillOpacity": opacity}, "■", label, x=x, y=y, y2=0.0)


def between(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, label: str = "") -> Layer:
    return layer({"type": "area", "color": colour, "opacity": 0.8}, "■", label, x=x, y=upper, y2=lower)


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


def boxes(colour: str, label: str = "", opacity: float = 0.7, **sides: ArrayLike) -> Layer:
    return layer({"type": "rect", "color": colour, "opacity": opacity}, "■", label, **sides)


def bars(
    histogram: Histogram, colour: str, label: str = "", unit: float = 1.0, sideways: bool = False, shift: float = 0
) -> Layer:
    edges = histogram.edges + shift
    gap = (edges[1] - edges[0]) * 0.06
    places = np.repeat(np.column_stack([edges[:-1] + gap, edges[1:] - gap]), 2)
    heights = np.outer(histogram.heights / unit, [0, 1, 1, 0]).ravel()
    x, y = (heights, places) if sideways else (places, heights)
    mark = _PATH | {"color": colour, "fill": colour, "fillOpacity": 0.65, "strokeWidth": 0}
    return layer(mark, "■", label, x=x, y=y)


@lru_cache(maxsize=4)
def shade(target: JointDensity, label: str = "") -> Layer:
    """One image, in bands that hold as much probability as a Gaussian's ellipses at 1, 2 and 3 deviations."""
    bands = sum(target.values >= level for level in target.levels(1 - np.exp(-(_SIGMAS**2) / 2)))
    picture = Image.new("RGBA", target.values.shape, ImageColor.getrgb(EXACT))
    picture.putalpha(Image.fromarray(np.array([0, 45, 105, 175], dtype=np.uint8)[bands].T[::-1].copy()))
    picture.save(file := io.BytesIO(), "PNG")
    url = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    low, high = target.low, target.high
    return layer(
        {"type": "image", "color": EXACT, "aspect": False}, "■", label, x=low, x2=high, y=low, y2=high, url=url
    )


def places(function: Integrand) -> Array:
    """Enough values of x to draw it through: evenly spaced, and again by equal areas, so that no spike is missed."""
    sizes = np.abs(function.values)
    areas = np.cumsum(sizes * function.weights)
    by_area = np.searchsorted(areas, areas[-1] * np.concatenate([_TAILS, midpoints(0, 1, 120), 1 - _TAILS]))
    return np.union1d(midpoints(function.low, function.high, 240), function.nodes[np.append(by_area, sizes.argmax())])


def tallest(function: Integrand, stretch: tuple[float, float] | None = None) -> float:
    """How much of its height to show over a stretch, or the range: all, unless a pole would flatten the rest."""
    sizes, (low, high) = np.abs(function.values), stretch or (function.low, function.high)
    masses = np.histogram(function.nodes, 40, (low, high), weights=sizes * function.weights)[0]
    return float(min(sizes.max(), 3 * masses.max() * 40 / (high - low)))


def across(function: Integrand | JointDensity, title: str = "x") -> Axis:
    return Axis(title, function.low, function.high)


def heights(density: Density, room: float = 1.25, stretch: tuple[float, float] | None = None) -> Axis:
    return Axis("", 0, room * tallest(density, stretch) / density.integral)


def counting(title: str, count: int, usual: int) -> Axis:
    """Logarithmic, and lengthened only once the count passes the usual limit."""
    return Axis(title, 1, usual if count <= usual else 10 ** math.ceil(math.log10(count)), log=True)
