"""What a page drew, as a tree of plain parts for board/recorded/parts.js.

A part has a `class`, and one of: `parts`, by place; `html`; a `chart`; or a `slot` for something that the reader uses.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from bayesboard.board.player import keyframes
from bayesboard.board.player.keyframes import Json
from bayesboard.runtime import compat
from bayesboard.views.recording import dialect, settings

QUESTION = "question:"
"""Begins the HTML that stands where Predict asks."""

_TEXTS = ("markdown", "caption", "info", "success", "warning", "error")
_LEFT_OUT = ("space", "download_button", "empty", "menu_button", "pagination")
_LIVE_ONLY = ("height", "acknowledged", "question", "preview")
_STYLE = re.compile(r"<style>(.*?)</style>", re.DOTALL)
_CHART_HEIGHT = 220
_ONLY_ERRORS = 1


def group(css_class: str, parts: Iterable[Json | None], style: str = "") -> Json | None:
    """None if there is nothing in it. Each part keeps its place, so that one that comes or goes redraws no other."""
    kept = {str(place): part for place, part in enumerate(parts) if part}
    return {"class": css_class, "style": style, "parts": kept} if kept else None


def leaves(part: Json) -> Iterator[Json]:
    if "parts" not in part:
        yield part
    for inner in part.get("parts", {}).values():
        yield from leaves(inner)


class Page:
    """An element that is not known here is an error, so that nothing goes missing unnoticed."""

    def __init__(self, app: Any, revealed: set[int]) -> None:
        self.revealed = revealed
        """The questions whose answers it may show."""
        self.asked: list[int] = []
        """The others that it asks."""
        self.graph: Json = {}
        self.bar: Json = {}
        """What the transport bar was sent."""
        self.run: Json = {}
        """The source of its stage."""
        self._sheets = [sheet for html in app.get("html") for sheet in _STYLE.findall(html.value)]
        self.tree = group("page", self._parts(app.main)) or {}

    @property
    def steps(self) -> Json:
        return self.bar.get("steps") or {"index": 0, "count": 1}

    @property
    def picture(self) -> Json:
        """The graph, if it has one. Each entry is JSON text, so that no patch has users' names for its keys."""
        kept = {name: value for name, value in self.graph.items() if name not in _LIVE_ONLY}
        still = {"inert": True, "picking": False, "fit": json.dumps(self.graph.get("focus"))}
        return {name: json.dumps(value) for name, value in (kept | still).items()} if self.graph else {}

    @property
    def sheets(self) -> list[str]:
        """Each of compat.css's selectors stands for the class of its name."""
        sheets = self._sheets
        for name, selector in compat.SELECTORS.items():
            sheets = [sheet.replace(selector, f".{name.removeprefix(':--')}") for sheet in sheets]
        return sheets

    def _parts(self, block: Any) -> list[Json | None]:
        return [self._part(child) for _, child in sorted(block.children.items())]

    def _part(self, node: Any) -> Json | None:
        match node.type:
            case "flex_container" | "container" | "column":
                return self._box(node)
            case "popover":
                return group("across wrapping", self._parts(node))
            case "tab" | "tab_container":
                return group("stack gap-xsmall", self._parts(node))
            case "html":
                return self._html(node.value)
            case "bidi_component":
                return self._component(*compat.component_of(node))
            case "vega_lite_chart":
                return _chart(*compat.chart_of(node))
            case "button":
                return {"class": "earlier", "slot": "earlier"} if node.key.endswith("-earlier") else None
            case kind if kind in _TEXTS:
                return {"class": f"markdown {kind}-text", "html": dialect.html(node.value)}
            case kind if kind in settings.WIDGETS:
                return {"class": "setting", "html": html} if (html := settings.statement(node)) else None
            case kind if kind in _LEFT_OUT:
                return None
        raise NotImplementedError(f"A published page cannot show the element “{node.type}”.")

    def _box(self, block: Any) -> Json | None:
        if (block.key or "").startswith("presets-"):
            return None
        box, parts = compat.box_of(block), self._parts(block)
        if block.type == "column":
            return group("column stack gap-xsmall", parts, f"flex-grow:{block.weight:.2f}")
        if any(child.type == "column" for child in block.children.values()):
            return group("columns", parts)
        options = {"across": box.horizontal, "stack": not box.horizontal, "bordered": box.border}
        options |= {"wrapping": box.horizontal and box.wrap, "centred": box.centred, f"st-key-{block.key}": block.key}
        inner = group(" ".join([f"gap-{box.gap}", *(name for name, on in options.items() if on)]), parts)
        return group(f"wrapper {box.width}", [inner])

    def _html(self, html: str) -> Json | None:
        if not html.startswith(QUESTION):
            return {"class": "html", "html": rest} if (rest := _STYLE.sub("", html)) else None
        number = int(html.removeprefix(QUESTION))
        self.asked += [number] * (number not in self.revealed)
        return {"class": "question", "slot": "question", "id": number}

    def _component(self, name: str, data: Json) -> Json:
        match name.removeprefix("bayesboard_"):
            case "canvas":
                self.graph = data
                return {"class": "graph", "slot": "graph"}
            case "transport":
                self.bar = data
                return {"class": "bar", "slot": "bar"}
            case "population":
                shown = {name: data[name] for name in ("picture", "sliders")}
                return {"class": "dots", "slot": "population", "data": json.dumps(shown)}
            case "sensitivity":
                shown = {name: data[name] for name in ("picture", "at", "history", "hint")}
                return {"class": "sweep", "slot": "sensitivity", "data": json.dumps(shown)}
            case "stage":
                self.run = data["source"]
                return {"class": "stage", "slot": "stage"}
        raise NotImplementedError(f"A published page cannot show the component “{name}”.")


def _chart(spec: Json, datasets: dict[str, bytes], description: str) -> Json:
    data = {
        name: keyframes.rows(False, **pa.ipc.open_stream(rows).read_all().to_pydict())
        for name, rows in datasets.items()
    }
    height = spec.get("height", _CHART_HEIGHT)
    spec["autosize"] = {"type": "fit", "contains": "padding"}
    spec["usermeta"] = {"embedOptions": {"logLevel": _ONLY_ERRORS}}  # Vega warns of scales that have no rows yet.
    chart = keyframes.chart(json.dumps(spec), data, description, least_height=height)
    return {"class": "chart", "chart": keyframes.picture("single", {"a": chart}, {})}
