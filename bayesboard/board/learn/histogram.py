"""A column's numbers, and the edges of its bins, for `bins.js` to draw."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesboard.text import plain
from inference.factor import Table
from inference.learning.dataset import Indices
from inference.numbers import round_step

_BARS = 40
_OUTLYING = 0.005
"""This share at each end goes into the outermost bar, so that one wild value does not squeeze the rest."""


def histogram(values: Table, uses: Indices, edges: Sequence[float]) -> dict[str, Any] | None:
    """None if the numbers are all one."""
    low, high = np.quantile(values, [_OUTLYING, 1 - _OUTLYING], weights=uses, method="inverted_cdf")
    low, high = (float(low), float(high)) if low < high else (float(values.min()), float(values.max()))
    low, high = min([low, *edges]), max([high, *edges])
    if not 1e-9 * max(abs(low), abs(high)) < high - low < math.inf:
        return None
    least = 1 if (values == np.round(values)).all() else 0
    width, step = (round_step(max((high - low) / parts, least)) for parts in (_BARS, 5 * _BARS))
    first, last = math.floor(low / width), math.floor(high / width) + 1
    places = np.clip(np.floor(values / width + 1e-9), first, last - 1) - first
    heights = np.bincount(places.astype(np.intp), uses, last - first)
    ends = [float(f"{end * width:.12g}") for end in (first, last)]
    return {
        "bars": np.round(heights / heights.max(), 3).tolist(),
        "ends": ends,
        "labels": [plain(end) for end in ends],
        "step": step,
        "edges": list(edges),
    }
