"""The way an edge takes from border to border. Points are complex numbers, x + iy."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesboard.editor.metrics import BOW, Size
from inference.document import Node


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
    bow = detour(a, b, centres, sizes)
    via = centres[a] + span * complex(0.5, bow / abs(span))
    start, end = (centres[n] + (via - centres[n]) * _inside(via - centres[n], sizes[n]) for n in (a, b))
    return Route(start, via if bow else (start + end) / 2, end)


def _inside(step: complex, size: Size) -> float:
    """The share of a step from a node's centre that lies within the node."""
    return 0.5 / max(abs(step.real) / size[0], abs(step.imag) / size[1], 1e-9)


def detour(a: Node, b: Node, centres: Mapping[Node, complex], sizes: Mapping[Node, Size]) -> float:
    """How far the control point must stand aside, so that the edge does not seem to stop at a node on the way.

    The canvas has this rule too, in links.js, since it bows edges while a node is dragged. A test compares the two.
    """
    if len(sizes) > BOW.most:
        return 0
    span = centres[b] - centres[a]
    for node, (width, height) in sizes.items():
        offset = (centres[node] - centres[a]) / span
        along, aside = offset.real, offset.imag * abs(span)
        reach = (abs(span.imag) * width + abs(span.real) * height) / (2 * abs(span))
        if BOW.ends < along < 1 - BOW.ends and abs(aside) < BOW.overlap * reach:
            return (-1 if aside > 0 else 1) * (reach + BOW.clearance - abs(aside)) / (2 * along * (1 - along))
    return 0
