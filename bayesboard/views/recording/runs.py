"""The recording of a run: its keyframes from no samples to its limit, thinned and rounded to fit a page."""

import json
import math
import zlib
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np

from bayesboard.board.player.keyframes import Json, patch
from bayesboard.board.player.playback import Playback
from bayesboard.editor.speeds import SINGLE_SAMPLES, SPEEDS
from bayesboard.views.recording.page import Page, group, leaves
from inference.errors import TooLarge

MOST_SAMPLES = 1_000_000
_SPEEDS = {"One by one": "Slow", "Slow": "Slow", "Normal": "Normal", "Fast": "Fast", "Flat out": "Fast"}
"""The nearest that recorded keyframes can do."""
_SECONDS = 1 / 12
"""Between keyframes at the normal speed, before any thinning."""
_BYTES = 100_000
"""Compressed. A run that is larger keeps fewer keyframes, though no fewer than one in `_THINNEST`."""
_THINNEST = 4
_PLACES = 1000
"""Along an axis: about one a pixel."""


def check(playback: Playback[Any], page: Page) -> None:
    if (samples := max(playback.limit, page.run["count"])) > MOST_SAMPLES:
        raise TooLarge(f"It runs to {samples:,} samples; the limit is {MOST_SAMPLES:,}. Lower that under Settings.")


def record(playback: Playback[Any], page: Page, report: Callable[[float], object]) -> Json:
    """Each frame is a patch on the one before. `seconds` says, for each speed, how long the way to it takes."""
    keyframes, counts = [], sorted({*_counts(playback.limit), page.run["count"]})
    for number, count in enumerate(counts):
        report(number / len(counts))
        keyframes.append(_packed(playback.keyframe_at(count)))
        if keyframes[-1].pop("final"):
            break
    start = min(page.run["count"], keyframes[-1]["count"])
    keyframes = _thinned(keyframes, start)
    counts = [keyframe["count"] for keyframe in keyframes]
    rest = [part for part in leaves(page.tree) if "slot" not in part]
    graph = {"class": "graph", "slot": "graph"} if page.graph else None
    aside = group("aside", [*sorted(rest, key=lambda part: part["class"] == "setting"), graph])
    return {
        "kind": "run",
        "tree": group("page playing", [*({"class": slot, "slot": slot} for slot in ("bar", "stage")), aside]),
        "bar": {"speeds": list(dict.fromkeys(_SPEEDS.values())), "speed": _SPEEDS[page.bar["speed"]]},
        "graph": page.picture,
        "start": start,
        "seconds": {speed: _seconds(counts, speed, playback.limit) for speed in _SPEEDS.values()},
        "frames": _patches(keyframes),
    }


def _counts(limit: int) -> Iterator[int]:
    yield (count := 0)
    while count < limit:
        yield (count := count + (1 if count < SINGLE_SAMPLES else SPEEDS["Normal"].stride(count, limit, _SECONDS)[0]))


def _seconds(counts: Sequence[int], speed: str, limit: int) -> list[float]:
    """As the app paces it, at the rate that it has halfway."""

    def between(low: int, high: int) -> float:
        _, seconds_a_sample = SPEEDS[speed].stride((low + high) // 2, limit, 0)
        return round((high - low) * seconds_a_sample, 3)

    return [0, *(between(low, high) for low, high in pairwise(counts))]


def _patches(keyframes: Sequence[Json]) -> list[Json]:
    return [keyframes[0], *(patch(old, new) for old, new in pairwise(keyframes))]


def _thinned(keyframes: list[Json], start: int) -> list[Json]:
    size = len(zlib.compress(json.dumps(_patches(keyframes), separators=(",", ":")).encode()))
    every, last = min(math.ceil(size / _BYTES), _THINNEST), keyframes[-1]["count"]
    kept = {start, last, *range(SINGLE_SAMPLES + 1), *(keyframe["count"] for keyframe in keyframes[::every])}
    return [keyframe for keyframe in keyframes if keyframe["count"] in kept]


def _packed(keyframe: Json) -> Json:
    charts = {}
    for name, chart in keyframe["charts"].items():
        spec, scales = _read(chart["spec"])
        data = {
            layer: rows
            | {
                "columns": {
                    field: _rounded(column, scales.get((layer, field))) for field, column in rows["columns"].items()
                }
            }
            for layer, rows in chart["data"].items()
        }
        charts[name] = chart | {"spec": spec, "data": data, "caption": _without_invitation(chart)}
        charts[name].pop("handles", None)
    return {name: value for name, value in keyframe.items() if name not in ("seconds", "finished")} | {"charts": charts}


def _without_invitation(chart: Json) -> str:
    """A title may say to drag, but the description always says what is shown."""
    _, titled, legend = chart["caption"].partition("</b>")
    return f"<b>{escape(chart['description'])}</b>{legend}" if titled else chart["caption"]


@lru_cache(maxsize=16)
def _read(text: str) -> tuple[str, dict[tuple[str, str], Json]]:
    """The spec without its brush, which would have nothing to set, and the scale of each data set's each column."""
    spec = json.loads(text)
    spec.pop("params", None)
    layers = [spec | layer for layer in spec.get("layer", ())]  # Altair lifts the data of a lone layer to the top.
    scales = {
        (layer["data"]["name"], channel["field"]): layer["encoding"].get(name.removesuffix("2"), {}).get("scale")
        for layer in layers
        for name, channel in layer["encoding"].items()
    }
    return json.dumps(spec), scales


def _rounded(column: str | list[str], scale: Json | None) -> str | list[str] | Json:
    """As whole `steps` of a `unit` from one number to the next, which compress well. run.js reads them."""
    if not isinstance(column, str) or not scale:
        return column
    log = scale.get("type") == "log"
    values, (low, high) = (
        (np.log if log else np.asarray)(v) for v in (np.frombuffer(b64decode(column)), scale["domain"])
    )
    unit, known = float(high - low) / _PLACES, np.isfinite(values)
    steps = np.full(len(values), None)
    steps[known] = np.diff(np.rint(values[known] / unit).astype(int), prepend=0).tolist()
    return {"unit": unit, "log": log, "steps": steps.tolist()}
