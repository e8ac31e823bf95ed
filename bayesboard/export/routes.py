"""The way an edge takes from border to border. Points are complex numbers, x + iy."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesboard.editor.layout import Size
from inference.document import Node

MOST_BOWED = 150
"""Nodes. As on the canvas, a larger graph has straight edges only."""
_CLEARANCE = 14


class Route(NamedTuple):
    """A quadratic Bézier curve."""

    start: complex
    via: complex
    end: complex

    def at(self, t: float) -> complex:
        return (1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.via + t**2 * self.end

    def cubic(self) -> list[complex]:
        return [self.start, (self.start + 2 * self.via) / 3, (self.end + 2 * self.via) / 3, self.end]


def route(a: Node, b: Node, centres: Mapping[Node, complex], sizes: Mapping[Node, Size]) -> Route | None:
    """None if the two nodes overlap."""
    span = centres[b] - centres[a]
    if _inside(span, sizes[a]) + _inside(span, sizes[b]) >= 1:
        return None
    bow = _detour(a, b, centres, sizes) if len(sizes) <= MOST_BOWED else 0
    via = centres[a] + span * complex(0.5, bow / abs(span))
    start, end = (centres[n] + (via - centres[n]) * _inside(via - centres[n], sizes[n]) for n in (a, b))
    return Route(start, via if bow else (start + end) / 2, end)


def _inside(step: complex, size: Size) -> float:
    """The share of a step from a node's centre that lies within the node."""
    return 0.5 / max(abs(step.real) / size[0], abs(step.imag) / size[1], 1e-9)


def _detour(a: Node, b: Node, centres: Mapping[Node, complex], sizes: Mapping[Node, Size]) -> float:
    """How far the control point must stand aside, so that the edge does not seem to stop at a node on the way."""
    span = centres[b] - centres[a]
    for node, (width, height) in sizes.items():
        offset = (centres[node] - centres[a]) / span
        along, aside = offset.real, offset.imag * abs(span)
        reach = (abs(span.imag) * width + abs(span.real) * height) / (2 * abs(span))
        if 0.15 < along < 0.85 and abs(aside) < 0.6 * reach:
            return (-1 if aside > 0 else 1) * (reach + _CLEARANCE - abs(aside)) / (2 * along * (1 - along))
    return 0
