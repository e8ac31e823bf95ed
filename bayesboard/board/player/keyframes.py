"""What a keyframe shows, as plain data for the browser. keyframes.js reads it."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def rows(eased: bool = True, /, **columns: ArrayLike) -> Json:
    """One of a chart's data sets. Words come as lists of text, and all other columns are numbers.

    If it is `eased`, each row glides from where the same row stood in the keyframe before.
    """
    return {"eased": eased, "columns": {name: _column(values) for name, values in columns.items()}}


def _column(values: Any) -> str | list[str]:
    if isinstance(values, list) and values and isinstance(values[0], str):
        return values
    return b64encode(np.asarray(values, "<f8").tobytes()).decode()


def chart(spec: str, data: Mapping[str, Json], description: str, caption: str = "", least_height: int = 0) -> Json:
    """`spec` is Vega-Lite as JSON, and takes the size of its box. `caption` is HTML."""
    return {"spec": spec, "data": data, "description": description, "caption": caption, "leastHeight": least_height}


def picture(layout: str, charts: Mapping[str, Json], texts: Mapping[str, str], grid: str = "") -> Json:
    """`layout` and the parts' names are classes in stage.css, and `grid` a template for the charts. Texts are HTML."""
    return {"layout": layout, "grid": grid, "charts": charts, "texts": texts}


def patch(old: Json, new: Json) -> Json:
    """What has changed, as a JSON merge patch (RFC 7386). Most of a picture stands still."""
    changes: Json = dict.fromkeys(old.keys() - new.keys())
    for name, value in new.items():
        if value != (before := old.get(name)):
            changes[name] = patch(before, value) if isinstance(before, dict) and isinstance(value, dict) else value
    return changes
